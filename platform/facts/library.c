// UNSUPPORTED: route=build-only
// RUN: %cc %shared -DMODULE %s -o module && %cc %s -o %t && %run %t
// RUN: mkdir lib && for variable in LD_LIBRARY_PATH LIBPATH DYLD_LIBRARY_PATH SHLIB_PATH; do \
// RUN:   cp module lib/found && %run -e $variable=%T/lib %t $variable; done
// RUN: for suffix in .so .a .dylib .sl; do mkdir "$suffix" && \
// RUN:   if %cc %shared -DMODULE %s -o $suffix/libfact$suffix && \
// RUN:     %cc -DUSER %s -L$suffix -lfact -o user 2>/dev/null && \
// RUN:     %run -e %{library-path}=%T/$suffix ./user; \
// RUN:   then echo fact library-name libNAME$suffix; break; fi; done
#include "fact.h"

#include <dlfcn.h>

int fact_module(void);

#if defined MODULE
int fact_module(void)
{
    return 0;
}
#elif defined USER
int main(void)
{
    return fact_module();
}
#else
static int loads(const char *name)
{
#ifdef RTLD_MEMBER
    return dlopen(name, RTLD_NOW | RTLD_MEMBER) != NULL;
#else
    return dlopen(name, RTLD_NOW) != NULL;
#endif
}

int main(int count, char **words)
{
    static const char *const names[] = {"libc.so",          "libc.so.6",        "libc.so.12",
                                        "libc.so.7",        "libc.so.1",        "libc.a(shr.o)",
                                        "libc.a(shr_64.o)", "libSystem.B.dylib"};
    if (count == 2 && loads("found"))
        fact("library-path", words[1]);
    for (size_t i = 0; count == 1 && i < sizeof names / sizeof *names; i++)
        if (loads(names[i]))
            fact("libc-name", names[i]);
    return 0;
}
#endif
