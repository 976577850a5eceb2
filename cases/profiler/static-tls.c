// A module whose thread-local variable has the fast initial-exec model can still be loaded late.
// NEEDS: profiler/module-tls.c
// REQUIRES: tls
// REASON: the target has no __thread; profiler/module-key.c tests the alternative
// TRAIT: libc keeps no spare static TLS for dlopen
// REASON: use the default TLS model, or link the module in
// FAILS-WITH: failed: dlopen: .*initial-exec TLS
// RUN: %cc %shared %S/Inputs/fast-tls.c -o libprofiler-fast%so
// RUN: %cc %s -o %t && %run %t %so
#include "Inputs/loader.h"

int main(int argc, char **argv)
{
    check(argc == 2, "the module suffix is given");
    struct profiler profiler = start_profiler("./", "fast", argv[1], "");
    check_equal(profiler.method_entered("Main"), 1, "the variable starts at zero");
    check_equal(profiler.method_entered("Main"), 2, "the variable keeps its value");
    return 0;
}
