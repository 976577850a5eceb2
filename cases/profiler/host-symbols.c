// A module calls a function, and reads a variable, that the program which loads it exports.
// NEEDS: profiler/module-init.c
// RUN: %cc %shared %S/Inputs/client.c -o libprofiler-client%so
// RUN: %cc %{export} %s -o %t && %run %t %so
#include "Inputs/loader.h"

int runtime_calls = 40;

void runtime_count_call(void)
{
    runtime_calls++;
}

int main(int argc, char **argv)
{
    check(argc == 2, "the module suffix is given");
    struct profiler profiler = start_profiler("./", "client", argv[1], "");
    check_equal(profiler.method_entered("Main"), 41, "the module reads the program's variable");
    check_equal(runtime_calls, 41, "the module calls the program's function");
    return 0;
}
