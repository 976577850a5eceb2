// What was recorded of one program, raw, as a folder of files. A helper makes it; the worker, or
// `bringup explain` at any later time, turns it into evidence.
#ifndef EVIDENCE_RECORDING_H
#define EVIDENCE_RECORDING_H

#include "base/command.h"
#include "evidence/evidence.h"

typedef struct {
    const char *folder; // holds the five files below, and about.json for the rest
    const char *record; // the recorder's; see agent/recorder.h
    const char *calls;  // a log of its system calls
    const char *output;
    const char *code_map; // see evidence/code_map.h
    const char *progress; // see results/progress.h

    const char *target, *runtime; // the lane's names
    const Route *route;
    const char *current_folder;
    Strings argv, environment;
    double patience; // the seconds after which it counted as hung; 0 if there was no limit
    double ended;    // by clock_now()
    Outcome outcome; // its `ending` and `code` alone
    Strings modules; // "ADDRESS SIZE PATH" for each object that a stand-in's loader placed
    Strings remarks;
} Recording;

Recording recording_at(Arena *arena, const char *folder); // an empty one; touches no file
bool recording_save(Arena *arena, const Recording *recording, Error *error); // writes about.json
bool recording_load(Arena *arena, const char *folder, Recording *recording, Error *error);

bool recording_shows_hang(Arena *arena, const Recording *recording);

// Fills in evidence that is fresh from evidence_make(). Relative paths are the program's, so the
// caller stays in the recording's current folder for as long as it uses the evidence.
void recording_read(const Recording *recording, Evidence *evidence);

// After that, takes the last fault for the evidence's own, although the program recovered from it.
void recording_read_last_fault(const Recording *recording, Evidence *evidence);

#endif
