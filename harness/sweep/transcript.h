// Running the programs of a built batch in turn, and the record of what each printed. A program
// starts with the line "begin NUMBER". After a crash or a hang, a new process takes up the next one.
#ifndef SWEEP_TRANSCRIPT_H
#define SWEEP_TRANSCRIPT_H

#include "base/error.h"
#include "route/workspace.h"

#include <signal.h>

#define TRANSCRIPT_FILE "seen" // in the batch's work folder

// How long the hangs of one batch may take before the rest of it is given up.
enum { HANG_ALLOWANCE = 60 };

// How a process ended, as a shell would say it; a language may also end a hang with alarm().
enum { ENDED_EARLY = -1, ENDED_BY_SIGNAL = 128, ENDED_HANGING = ENDED_BY_SIGNAL + SIGALRM };

typedef struct {
    int status; // 0 unless its process ended during it; ENDED_EARLY for an exit status of 0
    char *output;
} Printed;

typedef enum {
    STOP_CUT_OFF, // something ended the recording itself
    STOP_DONE,
    STOP_GAVE_UP,     // too many crashed or hung
    STOP_STALLED,     // a process ended or hung before its first "begin"
    STOP_OUT_OF_TURN, // a "begin" did not have the number that was due
} Stop;

typedef struct {
    bool exists; // else the batch was not built
    Printed *programs;
    size_t count;
    Stop stop;
    Printed last; // what the process that stalled printed, or the line that was out of turn
} Transcript;

typedef struct {
    size_t count, most_crashes;
    double patience; // the seconds from one "begin" to the next, and before the first
    Strings command; // it takes the number to start from as one more argument
} BatchOrder;

// Writes TRANSCRIPT_FILE. False for trouble that is not the programs' doing.
bool transcript_record(Arena *arena, const Workspace *workspace, const BatchOrder *order,
                       Error *error);

Transcript transcript_read(Arena *arena, const char *work); // `work` may be NULL

#endif
