// Running a program under gdb to see its probes fire. It needs no root, and works under qemu.
#ifndef PROBES_FIRE_H
#define PROBES_FIRE_H

#include "probes/probes.h"
#include "route/route.h"

typedef struct {
    const Probe *probe;
    Strings arguments; // numbers, addresses, and strings in their quotes
} Hit;

typedef struct {
    const Probe **watched; // one for each name
    size_t watched_count;
    const Declarations *declared; // says which arguments are strings; else they are guessed
    long limit;                   // of hits for each probe, after which it is switched off
    double seconds;

    Hit *hits;
    size_t count;
    const char *ending; // "exit status 0", "SIGSEGV"
    const char *output; // of the program and of gdb
} Firing;

bool probes_fire(Arena *arena, const Workspace *workspace, const Launch *launch, Firing *firing,
                 Error *error);

#endif
