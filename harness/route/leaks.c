#include "route/leaks.h"

#include "base/path.h"
#include "base/system.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_installed_software(const char *path)
{
    static const char *const identity[] = {"/etc/passwd",    "/etc/group",     "/etc/nsswitch.conf",
                                           "/etc/hosts",     "/etc/host.conf", "/etc/resolv.conf",
                                           "/etc/localtime", "/etc/gai.conf",  "/etc/shadow"};
    for (size_t i = 0; i < COUNT(identity); i++)
        if (equal(path, identity[i]))
            return false;
    Owner owner = system_owner(path);
    return (owner == OWNER_SYSTEM || owner == OWNER_ADD_ON) &&
           !path_below(path, "/usr/share/zoneinfo");
}

static bool leaks(const char *path, bool executed, const char *sysroot, const Strings *allowed)
{
    if (!is_installed_software(path) || path_below(path, sysroot) || !is_file(path))
        return false;
    for (size_t i = 0; i < allowed->count; i++)
        if (path_below(path, allowed->items[i]))
            return false;
    Arena scratch = {0};
    bool shadowed = is_file(format(&scratch, "%s%s", sysroot, path));
    arena_free(&scratch);
    return executed || !shadowed;
}

Leak leak_in_trace(Arena *arena, const char *trace, const char *sysroot, const Strings *allowed)
{
    static const char *const calls[] = {"execve(\"", "open(\"", "openat(AT_FDCWD,\""};
    FILE *log = fopen(trace, "r");
    char *line = NULL;
    Leak leak = {0};
    // Threads write their calls into each other's lines, so a line may hold several.
    for (size_t room = 0; log && getline(&line, &room, log) > 0;)
        for (size_t i = 0; i < COUNT(calls); i++)
            for (const char *at = line; (at = strstr(at, calls[i]));) {
                at += strlen(calls[i]);
                const char *path = copy_bytes(arena, at, strcspn(at, "\""));
                bool is_program = i == 0;
                leak.started_child = leak.started_child || is_program;
                if (!leak.path && leaks(path, is_program, sysroot, allowed))
                    leak = (Leak){path, is_program, leak.started_child};
            }
    free(line);
    if (log)
        fclose(log);
    return leak;
}
