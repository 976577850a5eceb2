// The C library loads under the name that an FFI makes for it: libc, and the module suffix.
// NEEDS: boot/output.c
// UNSUPPORTED: route=stand-in
// REASON: needs an AIX host: the stand-in has none of the system's libraries
// TRAIT: dlopen does not find libc as libc.so
// REASON: map that name to the one that `bringup facts` gives
// FAILS-WITH: failed: dlopen:
// RUN: %cc %s -o %t && %run %t libc%so
#include "Inputs/loader.h"

int main(int argc, char **argv)
{
    check(argc == 2, "the library's name is given");
    void *library = dlopen(argv[1], RTLD_NOW);
    check_loaded(library, "dlopen");
    void *function = dlsym(library, "atoi");
    check_loaded(function, "dlsym");
    check_equal(((int (*)(const char *))(uintptr_t)function)("42"), 42, "the function runs");
    return 0;
}
