// Linked into a failed C case, with the linker's --wrap, to act as if every library that is
// installed only under a versioned name had its link.
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

void *__real_dlopen(const char *path, int flags);

void *__wrap_dlopen(const char *path, int flags)
{
    void *library = __real_dlopen(path, flags);
    const char *suffix = path ? strrchr(path, '.') : NULL;
    if (library || !suffix || strcmp(suffix, ".so") != 0)
        return library;
    for (int version = 0; version < 20 && !library; version++) {
        char versioned[4096];
        snprintf(versioned, sizeof versioned, "%s.%d", path, version);
        library = __real_dlopen(versioned, flags);
    }
    // The program is to see its own error.
    return library ? library : __real_dlopen(path, flags);
}
