// Two modules that define the same global name each keep their own, when loaded with RTLD_LOCAL.
// NEEDS: profiler/module-init.c
// RUN: %cc %shared %S/Inputs/support.c -o first%so && cp first%so second%so
// RUN: %cc %s -o %t && %run %t ./first%so ./second%so
#include "Inputs/loader.h"

static int *load_and_count(const char *path)
{
    void *module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    check_loaded(module, "dlopen");
    void *count_call = dlsym(module, "runtime_count_call");
    check_loaded(count_call, "dlsym of a function");
    int *calls = dlsym(module, "runtime_calls");
    check_loaded(calls, "dlsym of a variable");
    ((any_function)(uintptr_t)count_call)();
    return calls;
}

int main(int argc, char **argv)
{
    check(argc == 3, "the modules' paths are given");
    int *first = load_and_count(argv[1]);
    int *second = load_and_count(argv[2]);
    check_equal(*first, 41, "the second module leaves the first one's variable alone");
    check_equal(*second, 41, "the second module counts in its own variable");
    return 0;
}
