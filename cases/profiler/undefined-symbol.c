// A module that calls a function which nothing defines is refused at once, not at its first call.
// NEEDS: profiler/host-symbols.c
// RUN: %cc %shared %S/Inputs/client.c -o libprofiler-client%so
// RUN: %cc %{export} %s -o %t && %run %t ./libprofiler-client%so
#include "Inputs/loader.h"

// The module also wants runtime_count_call, as if it were built for a newer runtime.
int runtime_calls;

int main(int argc, char **argv)
{
    check(argc == 2, "the module's path is given");
    check(!dlopen(argv[1], RTLD_NOW), "dlopen refuses the module");
    const char *reason = dlerror();
    check(reason && strstr(reason, "runtime_count_call"), "dlerror names the function");
    return 0;
}
