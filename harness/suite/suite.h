// Every target and runtime in reach: the user's, from the current folder upward, then the
// installed ones.
#ifndef SUITE_SUITE_H
#define SUITE_SUITE_H

#include "suite/definition.h"

typedef struct {
    Definition *items; // sorted by name
    size_t count;
} Definitions;

typedef struct {
    Arena *arena;          // owns all of this, and the lanes and plans made from it
    const char *program;   // bringup itself
    const char *installed; // the folder of the installed targets/, runtimes/, cases/, platform/
    const char *cache;
    const char *host_os, *host_cpu;
    const char *host_release; // "bookworm"; NULL unless this machine runs Debian
    Strings roots;            // folders that hold a targets/, runtimes/ or cases/, nearest first
    Definitions targets, runtimes;
} Suite;

// A broken target is an error only once it is looked up; a broken runtime is one at once, since
// its extensions decide what a case is.
bool suite_load(Arena *arena, const char *program, Suite *suite, Error *error);

// NULL, with a suggestion, if there is none; NULL too if it is broken.
const Definition *suite_find(const Suite *suite, Noun noun, const char *name, Error *error);

bool runtime_claims(const Definition *runtime, const char *path); // by its extension

// The runtime that runs the file unless -r chooses another that claims it; NULL if none does.
const Definition *suite_runtime_of(const Suite *suite, const char *path);

// Every feature that some target, route, runtime or variant has.
Strings suite_declared_features(const Suite *suite);

// The name that `uname -s` or `uname -m` goes by in `os` and `cpu`.
const char *canonical_os(Arena *arena, const char *system);
const char *canonical_cpu(Arena *arena, const char *installed, const char *machine);
Strings cpu_spellings(Arena *arena, const char *installed, const char *cpu); // the reverse

#endif
