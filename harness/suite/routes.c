#include "suite/routes.h"

static const Route routes[ROUTE_COUNT] = {
    {ROUTE_NATIVE, "native", "ran on this machine", .fidelity = 5, .runs_programs = true,
     .runs_runtimes = true, .is_native = true},
    {ROUTE_SSH, "ssh", "ran on a real host", .fidelity = 5, .runs_programs = true,
     .runs_runtimes = true, .is_remote = true, .needs_host = true},
    {ROUTE_VM, "vm", "ran on the target's own kernel under qemu-system", .fidelity = 4,
     .runs_programs = true, .runs_runtimes = true, .is_remote = true, .boots_guest = true},
    {ROUTE_QEMU_USER, "qemu-user", "the target's code ran on this machine's kernel", .fidelity = 3,
     .runs_programs = true, .runs_runtimes = true, .is_emulated = true, .uses_sysroot = true},
    {ROUTE_STAND_IN, "stand-in", "the target's ABI ran without its OS", .fidelity = 2,
     .runs_programs = true, .is_emulated = true, .has_own_loader = true},
    {ROUTE_BUILD_ONLY, "build-only", "compiled and linked for the target, not run", .fidelity = 1},
};

const Route *route_find(const char *name)
{
    for (size_t i = 0; i < ROUTE_COUNT; i++)
        if (equal(name, routes[i].name))
            return &routes[i];
    return NULL;
}

Strings route_names(Arena *arena)
{
    Strings names = {.arena = arena};
    for (size_t i = 0; i < ROUTE_COUNT; i++)
        strings_add(&names, routes[i].name);
    return names;
}

const Route *route_above(const Route *route)
{
    for (size_t i = ROUTE_COUNT; i--;)
        if (routes[i].fidelity > route->fidelity)
            return &routes[i];
    return NULL;
}
