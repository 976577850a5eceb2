#include "suite/routes.h"

static const struct {
    const char *name, *meaning;
    int fidelity;
} routes[ROUTE_COUNT] = {
    [ROUTE_NATIVE] = {"native", "ran on this machine", 5},
    [ROUTE_SSH] = {"ssh", "ran on a real host", 5},
    [ROUTE_VM] = {"vm", "ran on the target's own kernel under qemu-system", 4},
    [ROUTE_QEMU_USER] = {"qemu-user", "the target's code ran on this machine's kernel", 3},
    [ROUTE_STAND_IN] = {"stand-in", "the target's ABI ran without its OS", 2},
    [ROUTE_BUILD_ONLY] = {"build-only", "compiled and linked for the target, not run", 1},
};

const char *route_name(Route route)
{
    return routes[route].name;
}

const char *route_meaning(Route route)
{
    return routes[route].meaning;
}

int route_fidelity(Route route)
{
    return routes[route].fidelity;
}

bool route_is_remote(Route route)
{
    return route == ROUTE_SSH || route == ROUTE_VM;
}

bool route_parse(const char *name, Route *route)
{
    for (Route each = 0; each < ROUTE_COUNT; each++)
        if (equal(name, routes[each].name)) {
            *route = each;
            return true;
        }
    return false;
}

Strings route_names(Arena *arena)
{
    Strings names = {.arena = arena};
    for (Route each = 0; each < ROUTE_COUNT; each++)
        strings_add(&names, routes[each].name);
    return names;
}
