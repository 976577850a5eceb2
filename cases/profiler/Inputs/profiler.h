// What a runtime and its profiler modules agree on. The module for NAME is the file
// libprofiler-NAME plus the target's suffix, and it defines profiler_init_NAME.
#ifndef PROFILER_H
#define PROFILER_H

#include <bringup/case.h>

// The module's init function fills in the callbacks that it wants.
struct profiler {
    // Returns how many calls the module has counted, this one included.
    int (*method_entered)(const char *method);
    void (*shutdown)(void);
};

typedef void (*profiler_init)(struct profiler *profiler, const char *options);

#endif
