// A module is loaded by its path, its init function is called, and its callback reaches its data.
// NEEDS: boot/output.c
// RUN: %cc %shared %S/Inputs/count.c -o libprofiler-count%so
// RUN: %cc %s -o %t && %run %t %so
#include "Inputs/loader.h"

int main(int argc, char **argv)
{
    check(argc == 2, "the module suffix is given");
    struct profiler profiler = start_profiler("./", "count", argv[1], "");
    check_equal(profiler.method_entered("Main"), 1, "the module counts a call");
    check_equal(profiler.method_entered("Main"), 2, "the module keeps its count");
    return 0;
}
