// A port in progress keeps the failures that it knows of in targets/NAME/known-failures.ini:
//
//   [case invoke/toc.c]
//   runtime = c
//   route = ssh
//   cause = toc-not-restored
//   manner = crash
//   signal = SIGSEGV
//   step = %run %t
//   reason = the trampolines do not save r2 yet
#ifndef SUITE_KNOWN_H
#define SUITE_KNOWN_H

#include "base/ini.h"
#include "base/text.h"

typedef struct {
    const char *name, *runtime, *route;          // a NULL runtime or route stands for any
    const char *cause;                           // an id, a signal, "timeout" or "none"; or NULL
    const char *manner, *signal, *step, *answer; // NULL stands for any
    size_t occurrence;                           // of the step; 0 stands for any
    size_t tests;                                // how many its file reported; 0 stands for any
    const char *reason;
    int line;
    size_t heading; // its index among the entries of the file
} KnownFailure;

typedef struct {
    const char *path; // NULL if there is no file
    Ini file;
    KnownFailure *items;
    size_t count;
    const KnownFailure **by_name;
} KnownFailures;

// From the first of `roots` that has the file.
bool known_read(Arena *arena, const Strings *roots, const char *target, KnownFailures *known,
                Error *error);

const KnownFailure *known_find(const KnownFailures *known, const char *name, const char *runtime,
                               const char *route);

// The index in `by_name` of the first entry whose name does not sort before this one.
size_t known_first_from(const KnownFailures *known, const char *name);

// Any text as one line that an INI file gives back unchanged: bytes that would not are \xNN.
const char *known_spelling(Arena *arena, const char *text);

#endif
