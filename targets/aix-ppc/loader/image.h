// Lays one XCOFF object out in memory. Each function returns NULL or what went wrong, in a string
// that lasts until the thread's next call.
#ifndef STAND_IN_IMAGE_H
#define STAND_IN_IMAGE_H

#include "module.h"

// Maps the module's object, writable and not yet relocated.
const char *image_map(struct module *module, uintptr_t preferred_address);

// Binds imports and relocates, then makes text read-only and executable.
const char *image_bind(struct module *module);

#endif
