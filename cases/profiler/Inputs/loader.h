// The runtime's side: finding a profiler module by name and starting it.
#ifndef LOADER_H
#define LOADER_H

#include "profiler.h"
#include <dlfcn.h>

static inline void check_loaded(const void *result, const char *step)
{
    if (result)
        return;
    const char *reason = dlerror();
    fprintf(stderr, "failed: %s: %s\n", step, reason ? reason : "dlerror gives no reason");
    exit(1);
}

// An empty `folder` leaves the search to the dynamic loader. Returns NULL as dlopen does.
static inline void *open_profiler(const char *folder, const char *name, const char *suffix)
{
    char file[128];
    snprintf(file, sizeof file, "%slibprofiler-%s%s", folder, name, suffix);
    return dlopen(file, RTLD_NOW);
}

// Returns NULL as dlsym does.
static inline profiler_init find_init(void *module, const char *name)
{
    char symbol[64];
    snprintf(symbol, sizeof symbol, "profiler_init_%s", name);
    return (profiler_init)(uintptr_t)dlsym(module, symbol);
}

static inline struct profiler start_profiler(const char *folder, const char *name,
                                             const char *suffix, const char *options)
{
    struct profiler profiler = {NULL, NULL};
    void *module = open_profiler(folder, name, suffix);
    check_loaded(module, "dlopen");
    profiler_init init = find_init(module, name);
    check_loaded((void *)(uintptr_t)init, "dlsym of the init function");
    init(&profiler, options);
    check(profiler.method_entered != NULL, "the init function sets its callback");
    return profiler;
}

#endif
