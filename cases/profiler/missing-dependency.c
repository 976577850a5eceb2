// A module fails to load while a library that it needs is off the path, and dlerror names that.
// NEEDS: profiler/load-by-name.c
// RUN: mkdir -p built lib && case %{os} in aix) ;; *) name=-Wl,-soname,libsupport%so ;; esac
// RUN: %cc %shared $name %S/Inputs/support.c -o built/libsupport%so
// RUN: %cc %shared %S/Inputs/client.c -Lbuilt -lsupport -o libprofiler-client%so
// RUN: mv built/libsupport%so lib && %cc %s -o %t
// RUN: %run %t %so absent && %run -e %{library-path}=lib %t %so present
#include "Inputs/loader.h"

int main(int argc, char **argv)
{
    check(argc == 3, "the module suffix and the library's state are given");
    if (strcmp(argv[2], "absent") == 0) {
        check(!open_profiler("./", "client", argv[1]), "the module is refused without its library");
        const char *reason = dlerror();
        check(reason && strstr(reason, "libsupport"), "dlerror names the library");
        return 0;
    }
    struct profiler profiler = start_profiler("./", "client", argv[1], "");
    check_equal(profiler.method_entered("Main"), 41, "the module calls its library");
    return 0;
}
