// A module that is installed without its unversioned link fails to load, and dlerror names it.
// NEEDS: profiler/module-init.c
// RUN: %cc %shared %S/Inputs/count.c -o libprofiler-count%so.0
// RUN: rm -f libprofiler-count%so && %cc %s -o %t && %run %t %so | FileCheck %s
// RUN: ln -s libprofiler-count%so.0 libprofiler-count%so
// RUN: %run %t %so | FileCheck %s --check-prefix=LINKED
// CHECK: not loaded:
// CHECK: libprofiler-count
// LINKED: counted 1 call
#include "Inputs/loader.h"

int main(int argc, char **argv)
{
    check(argc == 2, "the module suffix is given");
    if (!open_profiler("./", "count", argv[1])) {
        const char *reason = dlerror();
        check(reason != NULL, "dlerror says why dlopen failed");
        printf("not loaded: %s\n", reason);
        return 0;
    }
    struct profiler profiler = start_profiler("./", "count", argv[1], "");
    printf("counted %d call\n", profiler.method_entered("Main"));
    return 0;
}
