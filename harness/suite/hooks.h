// A target's platform files, and the functions that they define for the C cases.
#ifndef SUITE_HOOKS_H
#define SUITE_HOOKS_H

#include "suite/settings.h"

// Turns each platform file's setting into an absolute path, and adds hook=NAME to `features` for
// each function in it. False if a file that is named outright does not exist.
bool hooks_resolve(Arena *arena, Settings *settings, Strings *features, Error *error);

// The compiler flags that lead <bringup/...> to the resolved platform files.
Strings hooks_compiler_flags(Arena *arena, const Settings *settings);

// The folders that a compiler needs to see for those flags to work.
Strings hooks_folders(Arena *arena, const Settings *settings);

// What to write, and where, so that the target has `hook`.
const char *hooks_advice(Arena *arena, const Settings *settings, const char *target_file,
                         const char *hook);

#endif
