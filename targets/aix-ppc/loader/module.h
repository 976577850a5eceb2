// Maps XCOFF objects and binds their imports. The caller keeps threads apart.
#ifndef STAND_IN_MODULE_H
#define STAND_IN_MODULE_H

#include "bridge.h"
#include "xcoff.h"

#include <stdbool.h>
#include <sys/stat.h>

enum { MODULE_MOST_NEEDED = 16 };

struct module {
    struct module *next;
    struct stat file;
    uint8_t *bytes;
    struct xcoff object;
    uint8_t *mapping; // the stubs for calls to other modules, then the image
    size_t mapping_size;
    uint8_t *image; // a symbol is at image + its XCOFF value
    struct module *needed[MODULE_MOST_NEEDED];
    unsigned references;
    bool global; // other modules may bind to its symbols
};

// Loads the program, and the libraries that it was linked with. NULL on failure.
struct module *module_load_program(const char *path);

// Loads a library, or takes another reference to it. A name with no slash is looked for along
// LIBPATH. NULL on failure, with errno set.
struct module *module_load_library(const char *name);

// Drops a reference; the last one runs the destructors and unmaps the module.
void module_release(struct module *module);

bool module_is_loaded(const struct module *module);

// Why this thread's last load failed.
const char *module_problem(void);

// The address of a descriptor or variable in the module or in what it needs, or NULL.
const void *module_find(const struct module *module, const char *name);

// The same, among the exporting program, the global modules and libc.
const void *module_find_global(const char *name);

// Does nothing. A debugger stops here to learn that a `module` note has been written.
void stand_in_module_loaded(void);

#endif
