#include "module.h"

#include "image.h"
#include "notes.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PROGRAM_ADDRESS = 0x20000000 };

// The compiler driver writes this variable: a list of strings, ended by an empty one. The first
// is "export" or "private"; the others are the paths of the libraries that the module needs.
static const char link_record[] = "__stand_in_link";

static struct module *modules;
static _Thread_local char last_problem[PATH_MAX + 512];

__attribute__((noinline)) void stand_in_module_loaded(void)
{
    __asm__ volatile("" ::: "memory");
}

const char *module_problem(void)
{
    return last_problem;
}

static struct module *refuse(const char *path, const char *problem, int error)
{
    // The problem may be the message of a library that this one needs.
    char message[sizeof last_problem];
    snprintf(message, sizeof message, "Could not load module %.2000s: %.2000s", path, problem);
    memcpy(last_problem, message, sizeof message);
    errno = error;
    return NULL;
}

static const void *find_own(const struct module *module, const char *name)
{
    struct xcoff_symbol symbol;
    for (uint32_t index = 0; !xcoff_symbol(&module->object, index, &symbol); index = symbol.next)
        if (symbol.external && symbol.defined && strcmp(symbol.name, name) == 0)
            return module->image + symbol.value;
    return NULL;
}

const void *module_find(const struct module *module, const char *name)
{
    const void *found = find_own(module, name);
    for (size_t index = 0; !found && index < MODULE_MOST_NEEDED && module->needed[index]; index++)
        found = find_own(module->needed[index], name);
    return found;
}

const void *module_find_global(const char *name)
{
    for (const struct module *module = modules; module; module = module->next) {
        const void *found = module->global ? find_own(module, name) : NULL;
        if (found)
            return found;
    }
    return bridge_find(name);
}

// The name of a constructor or destructor holds its priority, so names give the order.
static void run_in_order(const struct module *module, const char *prefix, int direction)
{
    for (const char *previous = NULL;;) {
        const char *chosen = NULL;
        struct xcoff_symbol symbol;
        for (uint32_t index = 0; !xcoff_symbol(&module->object, index, &symbol);
             index = symbol.next) {
            if (!symbol.external || !symbol.defined || symbol.name == symbol.short_name ||
                strncmp(symbol.name, prefix, strlen(prefix)) != 0)
                continue;
            int after_previous = previous ? strcmp(symbol.name, previous) : direction;
            int after_chosen = chosen ? strcmp(symbol.name, chosen) : -direction;
            if (direction * after_previous > 0 && direction * after_chosen < 0)
                chosen = symbol.name;
        }
        if (!chosen)
            return;
        call_aix(0, 0, 0, find_own(module, chosen));
        previous = chosen;
    }
}

static const char *read_object(struct module *module, const char *path)
{
    size_t size = module->file.st_size;
    FILE *file = fopen(path, "rb");
    if (!file)
        return strerror(errno);
    module->bytes = malloc(size + 1);
    bool whole = module->bytes && fread(module->bytes, 1, size, file) == size;
    fclose(file);
    return whole ? xcoff_read(&module->object, module->bytes, size) : "cannot be read";
}

static bool search_libpath(const char *name, char path[PATH_MAX])
{
    for (const char *folder = getenv("LIBPATH"); folder && *folder;) {
        int length = (int)strcspn(folder, ":");
        snprintf(path, PATH_MAX, "%.*s/%s", length ? length : 1, length ? folder : ".", name);
        if (access(path, F_OK) == 0)
            return true;
        folder += length + (folder[length] == ':');
    }
    return false;
}

static const char *load_needed(struct module *module)
{
    const char *entry = find_own(module, link_record);
    if (!entry)
        return "not linked by the stand-in's compiler";
    module->global = strcmp(entry, "export") == 0;
    for (size_t index = 0; *(entry += strlen(entry) + 1); index++) {
        if (index == MODULE_MOST_NEEDED)
            return "needs too many libraries";
        char path[PATH_MAX];
        const char *slash = strrchr(entry, '/');
        module->needed[index] =
            module_load_library(search_libpath(slash ? slash + 1 : entry, path) ? path : entry);
        if (!module->needed[index])
            return last_problem;
        module->needed[index]->global = true;
    }
    return NULL;
}

static void discard(struct module *module)
{
    struct module **link = &modules;
    while (*link != module)
        link = &(*link)->next;
    *link = module->next;
    for (size_t index = 0; index < MODULE_MOST_NEEDED && module->needed[index]; index++)
        module_release(module->needed[index]);
    if (module->mapping)
        munmap(module->mapping, module->mapping_size);
    free(module->bytes);
    free(module);
}

static void announce(const struct module *module, const char *path)
{
    char *absolute = realpath(path, NULL);
    note("module 0x%x 0x%x %s", (unsigned)(uintptr_t)module->image, (unsigned)module->object.size,
         absolute ? absolute : path);
    free(absolute);
    stand_in_module_loaded();
}

static struct module *set_up(struct module *module, const char *path, uintptr_t address)
{
    const char *problem = read_object(module, path);
    if (!problem)
        problem = image_map(module, address);
    if (!problem)
        problem = load_needed(module);
    if (!problem)
        problem = image_bind(module);
    if (problem) {
        discard(module);
        return refuse(path, problem, ENOEXEC);
    }
    announce(module, path);
    run_in_order(module, "__sinit", 1);
    return module;
}

static struct module *load(const char *path, uintptr_t address)
{
    struct stat file;
    if (stat(path, &file) != 0)
        return refuse(path, strerror(errno), errno);
    struct module **link = &modules;
    for (; *link; link = &(*link)->next) {
        if ((*link)->file.st_dev == file.st_dev && (*link)->file.st_ino == file.st_ino) {
            (*link)->references++;
            return *link;
        }
    }
    *link = calloc(1, sizeof **link);
    if (!*link)
        return refuse(path, strerror(ENOMEM), ENOMEM);
    (*link)->file = file;
    (*link)->references = 1;
    return set_up(*link, path, address);
}

// A library is loaded after the program that uses it, and so is finished after it.
static void finish_modules(void)
{
    for (const struct module *module = modules; module; module = module->next)
        run_in_order(module, "__sterm", -1);
}

struct module *module_load_program(const char *path)
{
    atexit(finish_modules);
    return load(path, PROGRAM_ADDRESS);
}

struct module *module_load_library(const char *name)
{
    char path[PATH_MAX];
    if (strchr(name, '/'))
        return load(name, 0);
    return search_libpath(name, path) ? load(path, 0) : refuse(name, strerror(ENOENT), ENOENT);
}

void module_release(struct module *module)
{
    if (--module->references > 0)
        return;
    run_in_order(module, "__sterm", -1);
    discard(module);
}

bool module_is_loaded(const struct module *module)
{
    for (const struct module *loaded = modules; loaded; loaded = loaded->next)
        if (loaded == module)
            return true;
    return false;
}
