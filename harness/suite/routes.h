// The ways to run a program for a target, and what a result from each is worth.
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
} Route;

const char *route_name(Route route);
const char *route_meaning(Route route);
int route_fidelity(Route route); // larger is nearer to the real thing
bool route_is_remote(Route route);
bool route_parse(const char *name, Route *route);
Strings route_names(Arena *arena);

#endif
