// The program with which `bringup doctor` tries a target. It uses no file of bringup's.
#include <pthread.h>
#include <stdio.h>

static void *work(void *argument)
{
    return argument;
}

int main(int argc, char **argv)
{
    pthread_t thread;
    if (argc > 1 && (pthread_create(&thread, NULL, work, argv) || pthread_join(thread, NULL)))
        return 1;
    puts("the probe ran");
    return 0;
}
