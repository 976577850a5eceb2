// A profiler that is linked into the program is found through dlopen(NULL), at its usual address.
// NEEDS: boot/output.c
// RUN: %cc %{export} %s -o %t && %run %t
#include "Inputs/loader.h"

void profiler_init_built_in(struct profiler *profiler, const char *options)
{
    (void)profiler;
    (void)options;
}

int main(void)
{
    void *program = dlopen(NULL, RTLD_NOW);
    check_loaded(program, "dlopen of the program");
    profiler_init init = find_init(program, "built_in");
    check_loaded((void *)(uintptr_t)init, "dlsym of the program's own function");
    check(init == profiler_init_built_in, "dlsym gives the same pointer as C does");
    return 0;
}
