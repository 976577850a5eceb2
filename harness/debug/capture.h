// Learning what a case's first %run would start, so that another process can start it under gdb
// with the user's terminal, whatever the RUN line redirects.
#ifndef DEBUG_CAPTURE_H
#define DEBUG_CAPTURE_H

#include "debug/gdb.h"

typedef struct {
    Launch launch;
    Surroundings surroundings;
    const char *folder; // the current one
} Captured;

void capture_request(Arena *arena, Site *site); // before it is saved
bool capture_wanted(Arena *arena, const Site *site);

// For %run: saves the launch and its input, and kills the script. Returns only if it fails.
void capture_save(Arena *arena, const Site *site, const Launch *launch, Error *error);

bool capture_load(Arena *arena, const Site *site, Captured *captured); // false if none was saved

#endif
