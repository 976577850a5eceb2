// Looking up a misspelt init function fails, and dlerror reports that once.
// NEEDS: profiler/module-init.c
// RUN: %cc %shared %S/Inputs/count.c -o libprofiler-count%so
// RUN: %cc %s -o %t && %run %t %so
#include "Inputs/loader.h"

int main(int argc, char **argv)
{
    check(argc == 2, "the module suffix is given");
    void *module = open_profiler("./", "count", argv[1]);
    check_loaded(module, "dlopen");
    check(find_init(module, "cuont") == NULL, "dlsym finds no misspelt function");
    check(dlerror() != NULL, "dlerror says why dlsym failed");
    check(dlerror() == NULL, "reading the error clears it");
    check(find_init(module, "count") != NULL, "the right name is still found");
    return 0;
}
