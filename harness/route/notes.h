// The side channel of a cell: a file of lines, "KIND TEXT", that its helper commands and its
// programs append to. It says what an exit status cannot.
#ifndef ROUTE_NOTES_H
#define ROUTE_NOTES_H

#include "base/text.h"

// Names the file to the programs that a cell runs.
#define NOTES_VARIABLE "BRINGUP_NOTES"

typedef enum { OVERRIDE_NONE, OVERRIDE_UNSUPPORTED, OVERRIDE_TROUBLE, OVERRIDE_BUILT } Override;

typedef struct {
    Override override; // the first of "unsupported", "trouble" and "built"
    const char *reason;
    const char *excess;    // the limit that it overstepped, from "over-limit"; or NULL
    const char *leak;      // how it used a file of this machine's, from "leak"; or NULL
    const char *unchecked; // why it could not be checked for that, from "unchecked"; or NULL
    bool started_child;    // under qemu-user, which leaves a child to this machine
    Strings witnessed;     // the lines of platform/experiments/witness.c
    Strings modules;       // what the stand-in's loader placed: "ADDRESS SIZE PATH"
    // Of the last "step N" that the script began; NULL where that step noted none.
    int step;
    const char *signal, *pc;
    const char *wrong, *expected; // what the step itself says of its failure: a fault, a known one
    bool build_failed;
    int last_run; // the last step that ran a program, or -1
} Notes;

void notes_add(const char *path, const char *kind, const char *text);
Notes notes_read(Arena *arena, const char *path);

#endif
