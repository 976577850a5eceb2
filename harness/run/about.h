// What is needed to repeat a run: the command line, this machine, and the versions of the tools.
#ifndef RUN_ABOUT_H
#define RUN_ABOUT_H

#include "suite/plan.h"

typedef struct {
    Strings words;
    const char *lane_flags; // shell words that make another command test the same builds and hosts
} CommandLine;

#define BRINGUP_VERSION "0.3.0"

// The "run" object of results.json; the caller owns it. `scratch_folder` is made and removed.
json_t *about_run(const Plan *plan, const CommandLine *command_line, const char *scratch_folder);

// One element of its "lanes".
json_t *about_lane(const Lane *lane, const char *scratch_folder);

#endif
