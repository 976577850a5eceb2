// The [experiment NAME] sections of a target and a runtime: one change that may cure a failure, and
// what such a cure proves. docs/reference.md gives their keys.
#ifndef SUITE_EXPERIMENT_H
#define SUITE_EXPERIMENT_H

#include "suite/lane.h"

typedef struct {
    const char *name;
    const char *change; // "built with -O0"
    const char *cflags, *libs, *options, *environment, *emulator;
    const char *variant; // of the runtime, in place of the lane's own; or NULL
    double stack_size;   // in MiB; 0 leaves it as it is
    // The first id, unless the evidence points at another of them. With none, a cure shows that the
    // program itself is at fault.
    Strings causes;
    const char *summary, *fix;
    Strings imports;    // it is tried only on a program that imports one of these, if there are any
    Strings refines;    // it is tried only after one of these experiments has cured the case
    bool proves;        // its cure is proof alone, and not only where a rule or a checker agrees
    bool refutes;       // it should cure the case too; if it does not, its cause is suspected
    const char *settle; // what would decide a cause that it only suggests
    bool mends_build;   // it is for a failed build, and not a failed run
    bool is_on_suspicion; // it is tried only if the evidence has pointed at one of its causes
    bool is_broad;        // it cures many things, so it comes last
    bool is_universal;    // it is tried even if the case fails alike on every target

    // Of a checker, which cures nothing but reports the program's own bugs. Both are patterns.
    const char *reports;   // for the line that opens a report; NULL if this is no checker
    const char *decisive;  // for a kind of report that makes targets differ; or NULL
    bool finds_corruption; // it is asked even where a cause has been found that could be its effect
    bool is_portable;      // it works on other targets than this machine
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
