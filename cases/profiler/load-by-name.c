// A module that is known only by name is found along the library path.
// NEEDS: profiler/module-init.c
// RUN: mkdir -p lib && %cc %shared %S/Inputs/count.c -o lib/libprofiler-count%so
// RUN: %cc %s -o %t && %run -e %{library-path}=lib %t %so
#include "Inputs/loader.h"

int main(int argc, char **argv)
{
    check(argc == 2, "the module suffix is given");
    struct profiler profiler = start_profiler("", "count", argv[1], "");
    check_equal(profiler.method_entered("Main"), 1, "the module counts a call");
    return 0;
}
