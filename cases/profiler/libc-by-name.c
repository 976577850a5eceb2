// The C library loads under the name that an FFI makes for it: libc, and the module suffix.
// NEEDS: boot/output.c
// UNSUPPORTED: route=stand-in
// REASON: needs an AIX host: the stand-in has none of the system's libraries
// XFAIL: os=linux && !musl
// REASON: glibc's libc.so is a linker script, where it is installed at all; map it to libc.so.6
// FAILS-WITH: failed: dlopen: .*libc\.so: (invalid ELF header|cannot open shared object file)
// XFAIL: os=aix
// REASON: libc is a member of an archive; load libc.a(shr.o), or shr_64.o, with RTLD_MEMBER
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
