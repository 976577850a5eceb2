// The ways to run a program for a target: what each can do, and what a result from it is worth.
// Code asks a route for a trait. Only route/ tells them apart by id, to pick their operations.
#ifndef SUITE_ROUTES_H
#define SUITE_ROUTES_H

#include "base/text.h"

typedef enum {
    ROUTE_NATIVE,
    ROUTE_SSH,
    ROUTE_VM,
    ROUTE_QEMU_USER,
    ROUTE_STAND_IN,
    ROUTE_BUILD_ONLY,
    ROUTE_COUNT
} RouteId;

typedef struct {
    RouteId id;
    const char *name, *meaning;
    int fidelity;        // larger is nearer to the real thing
    bool runs_programs;  // and does not only build them
    bool runs_runtimes;  // it has the target's OS, so a runtime's own binary can start
    bool is_native;      // a program is this machine's own
    bool is_remote;      // programs run through the agent, and files are mirrored
    bool is_emulated;    // programs run under the target's `emulator`, on this machine's kernel
    bool needs_host;     // the user has to name one
    bool boots_guest;    // which runs one cell at a time, and has a console
    bool uses_sysroot;   // a program's absolute paths are looked for in `sysroot` first
    bool has_own_loader; // the program that the emulator sees is a loader of bringup's
} Route;

const Route *route_find(const char *name); // NULL if there is none
Strings route_names(Arena *arena);

// The next route, from the least faithful up, that is more faithful than `route`; or NULL.
const Route *route_above(const Route *route);

#endif
