// A module that is closed is really unloaded, so it starts afresh when it is loaded again.
// NEEDS: profiler/module-init.c
// UNSUPPORTED: route=stand-in
// REASON: needs an AIX host: when a module is unloaded is up to the system's loader
// TRAIT: dlclose does nothing
// REASON: have the init function reset the module's state
// FAILS-WITH: failed: the module starts with fresh data: got 0x2,
// RUN: %cc %shared %S/Inputs/count.c -o libprofiler-count%so
// RUN: %cc %s -o %t && %run %t %so
#include "Inputs/loader.h"

int main(int argc, char **argv)
{
    check(argc == 2, "the module suffix is given");
    for (int round = 0; round < 2; round++) {
        struct profiler profiler = {NULL, NULL};
        void *module = open_profiler("./", "count", argv[1]);
        check_loaded(module, "dlopen");
        profiler_init init = find_init(module, "count");
        check_loaded((void *)(uintptr_t)init, "dlsym of the init function");
        init(&profiler, "");
        check_equal(profiler.method_entered("Main"), 1, "the module starts with fresh data");
        check(dlclose(module) == 0, "dlclose");
    }
    return 0;
}
