#include "aix-constants.h"
#include "module.h"
#include "notes.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

// Constructors run under the lock, and may themselves call dlopen.
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static char global_handle, libc_handle;
static _Thread_local char message[PATH_MAX];
static _Thread_local bool has_message;

static void *complain(const char *problem, const char *detail)
{
    snprintf(message, sizeof message, "%s%s", problem, detail);
    has_message = true;
    return NULL;
}

static bool names_libc(const char *name)
{
    const char *slash = strrchr(name, '/');
    const char *file = slash ? slash + 1 : name;
    return strcmp(file, "libc.a(shr.o)") == 0 || strcmp(file, "libpthreads.a(shr_xpg5.o)") == 0;
}

static void *aix_dlopen(const char *name, int flags)
{
    if (!name)
        return &global_handle;
    if ((flags & AIX_RTLD_MEMBER) && strchr(name, '(')) {
        if (names_libc(name))
            return &libc_handle;
        needs_aix_host("loading of archive members");
    }
    pthread_mutex_lock(&lock);
    struct module *module = module_load_library(name);
    if (module && (flags & AIX_RTLD_GLOBAL))
        module->global = true;
    pthread_mutex_unlock(&lock);
    return module ? module : complain(module_problem(), "");
}

static const void *aix_dlsym(void *handle, const char *name)
{
    const void *found = NULL;
    bool global = handle == &global_handle || (intptr_t)handle == -1;
    pthread_mutex_lock(&lock);
    if (global)
        found = module_find_global(name);
    else if (handle == &libc_handle)
        found = bridge_find(name);
    else if (module_is_loaded(handle))
        found = module_find(handle, name);
    pthread_mutex_unlock(&lock);
    if (!found && (global || handle == &libc_handle))
        stop_if_aix_only(name);
    return found ? found : complain("undefined symbol ", name);
}

static int aix_dlclose(void *handle)
{
    if (handle == &global_handle || handle == &libc_handle)
        return 0;
    pthread_mutex_lock(&lock);
    bool loaded = module_is_loaded(handle);
    if (loaded)
        module_release(handle);
    else
        complain("not the handle of a loaded module", "");
    pthread_mutex_unlock(&lock);
    return loaded ? 0 : fail_with(EINVAL);
}

static char *aix_dlerror(void)
{
    char *result = has_message ? message : NULL;
    has_message = false;
    return result;
}

const struct import dlfcn_imports[] = {
    BRIDGED(dlopen), BRIDGED(dlsym), BRIDGED(dlclose), BRIDGED(dlerror), {0},
};
