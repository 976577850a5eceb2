// A module's callbacks fire in order, and the file that it writes at shutdown holds them all.
// NEEDS: profiler/module-init.c
// RUN: %cc %shared %S/Inputs/log.c -o libprofiler-log%so
// RUN: rm -f output.log && %cc %s -o %t && %run %t %so
// RUN: FileCheck %s --input-file output.log
// CHECK: enter Main
// CHECK-NEXT: enter Fibonacci
// CHECK-NEXT: {{^}}2 calls
#include "Inputs/loader.h"

int main(int argc, char **argv)
{
    check(argc == 2, "the module suffix is given");
    struct profiler profiler = start_profiler("./", "log", argv[1], "output.log");
    profiler.method_entered("Main");
    profiler.method_entered("Fibonacci");
    check(profiler.shutdown != NULL, "the module asks to hear of shutdown");
    profiler.shutdown();
    return 0;
}
