// A library that gives client.c what it needs, where the program does not.
int runtime_calls = 40;

void runtime_count_call(void)
{
    runtime_calls++;
}
