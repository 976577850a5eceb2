// A case's steps as commands that anyone can type: the real compiler, emulator and runtime in place
// of bringup's helper, and the files that they name in the bundle.
#ifndef EXPORT_COMMANDS_H
#define EXPORT_COMMANDS_H

#include "export/bundle.h"
#include "suite/case.h"
#include "suite/lane.h"

typedef struct {
    const Lane *lane;
    const Case *subject; // the bundle has it already
    const char *name;    // and calls it this
    const char *program; // what %t is to be called
    const char *work;    // the folder in which the case has run
} Original;

typedef struct {
    Strings settings; // lines of shell code that come first
    Strings steps;
} Commands;

// False, with the reason, if the steps cannot do without bringup.
bool commands_make(Bundle *bundle, const Original *original, Commands *commands, Error *error);

// For bash. It stops at the first step that fails, or else after `count` of them.
const char *commands_script(Arena *arena, const Commands *commands, size_t count);

#endif
