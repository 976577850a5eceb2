// What %compile and %exec mean: a runtime's own commands, filled in from their arguments.
#ifndef RUN_RUNTIME_H
#define RUN_RUNTIME_H

#include "route/route.h"

// Moves the leading `-e NAME=VALUE` pairs of `arguments` to `environment`.
bool take_environment(Strings *arguments, Strings *environment, Error *error);

// %compile [SOURCE...] [-o OUTPUT] [FLAG...]: by default, %s into %t. Returns a shell command,
// which is empty for a runtime that runs its source as it is.
const char *runtime_compile_command(Arena *arena, const Workspace *workspace, Strings arguments,
                                    const char **output, Error *error);

// %exec [-e NAME=VALUE]... [RUNTIME-OPTION...] [PROGRAM] [--] [ARGUMENT...]
const char *runtime_exec_command(Arena *arena, const Workspace *workspace, Strings arguments,
                                 Error *error);

// Makes a launch of a program into that of the runtime, as %exec would. A source is compiled first,
// and `built` says how that ended. One for a program that needs no runtime stays as it is.
bool runtime_take_launch(Arena *arena, const Workspace *workspace, Launch *launch, Outcome *built,
                         Error *error);

// Any command of the runtime's, with the runtime's environment and `environment` given to %run.
const char *runtime_command(Arena *arena, const Workspace *workspace, const char *command,
                            const Strings *environment, Bindings *more, Error *error);

#endif
