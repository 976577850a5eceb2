// The [experiment NAME] sections of a target and a runtime: one change that may cure a failure, and
// what such a cure proves. docs/reference.md gives their keys.
#ifndef SUITE_EXPERIMENT_H
#define SUITE_EXPERIMENT_H

#include "suite/lane.h"

typedef struct {
    const char *name;
    const char *change; // "built with -O0"
    const char *cflags, *libs, *options, *environment;
    double stack_size; // in MiB; 0 leaves it as it is
    // The first id, unless the evidence points at another of them. With none, a cure shows that the
    // program itself is at fault.
    Strings causes;
    const char *summary, *fix;
    Strings imports; // it is tried only on a program that imports one of these, if there are any
    const char *refines;  // the experiment after whose cure alone this one is tried; or NULL
    bool mends_build;     // it is for a failed build, and not a failed run
    bool is_on_suspicion; // it is tried only if the evidence has pointed at one of its causes
    bool is_broad;        // it cures many things, so it comes last
    bool is_universal;    // it is tried even if the case fails alike on every target
} Remedy;

typedef struct {
    Remedy *items;
    size_t count;
} Remedies;

// Those that apply to the lane, the target's first. A later section replaces one of the same name.
Remedies lane_remedies(Arena *arena, const Lane *lane);

// A copy that shares no settings, with the change made. The stack's size is left to the caller.
Lane lane_with_remedy(Arena *arena, const Lane *lane, const Remedy *remedy);

// Checks one entry of such a section, its heading included.
bool remedy_check_entry(Arena *arena, const IniEntry *entry, Error *error);

#endif
