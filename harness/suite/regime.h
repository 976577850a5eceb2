// The [regime NAME] sections of a target and a runtime: other conditions under which a program must
// give the same answers, such as a flag of the optimiser or a model of CPU. A lane keeps its regimes
// among its settings, so that any case can ask for one. An [event NAME] is a regime under which
// something lands on each instruction, and only --interrupt asks for those.
#ifndef SUITE_REGIME_H
#define SUITE_REGIME_H

#include "suite/lane.h"

#include <stdint.h>

#define NO_REGIME "none" // for --regime

typedef struct {
    const char *name;
    Strings kinds; // of the checks that a sweep tries under it; none: those of `codegen`
    size_t share;  // it tries one in so many of them
    const Setting *kinds_setting; // or NULL
    bool is_event;
    bool is_optional; // a program need not be ready for the event
    size_t programs;  // how many a sweep tries under the event
} Regime;

typedef struct {
    Regime *items;
    size_t count;
} Regimes;

// Checks one entry of such a section, its heading included.
bool regime_check_entry(Arena *arena, const IniEntry *entry, Error *error);

// Adds those that apply to the lane to its settings. A later section replaces one of the same name.
void regimes_define(Arena *arena, Lane *lane);

// False, with file and line, for one that has a misspelt feature or would change nothing. Adds the
// names of all to `names`, whether or not they apply to the lane.
bool regimes_check(Arena *arena, const Lane *lane, Strings *names, Error *error);

Regimes regimes_of(Arena *arena, const Settings *settings); // the target's first

Regimes events_of(Arena *arena, const Settings *settings, const char *name); // NULL: all

bool regime_is_event(const Settings *settings, const char *name); // `name` may be NULL

// What --interrupt-at asks for.
typedef struct {
    const char *name; // NULL for every event
    bool has_key;
    uint64_t key; // of one instruction
} EventChoice;

// `text` may be NULL. False if it is not EVENT or EVENT:KEY.
bool event_choice_read(Arena *arena, const char *text, EventChoice *choice);

// Changes the settings as the regime says, unless that has been done. False if they have none such.
bool regime_enter(Arena *arena, Settings *settings, const char *name);

#endif
