#include "route/route.h"

#include "base/shell.h"
#include "route/local.h"
#include "route/notes.h"
#include "suite/hooks.h"

bool route_run(Arena *arena, const Site *site, const Launch *launch, Outcome *outcome, Error *error)
{
    if (site->route != ROUTE_BUILD_ONLY)
        return local_run(arena, site, launch, outcome, error);
    notes_add(site->notes, "built", route_meaning(site->route));
    *outcome = (Outcome){.code = 1};
    return true;
}

static bool links(const Strings *arguments)
{
    static const char *const stops[] = {"-c",  "-S",        "-E",           "-M",
                                        "-MM", "--version", "-fsyntax-only"};
    for (size_t i = 0; i < COUNT(stops); i++)
        if (strings_have(arguments, stops[i]))
            return false;
    return true;
}

bool route_compile(Arena *arena, const Site *site, const Strings *arguments, Outcome *outcome,
                   Error *error)
{
    Strings hooks = hooks_compiler_flags(arena, &site->settings);
    const char *code = format(arena, "%s %s %s %s %s", site_get(arena, site, "cc"),
                              site_get(arena, site, "cflags"), shell_join(arena, arguments->items),
                              shell_join(arena, hooks.items),
                              links(arguments) ? site_get(arena, site, "libs") : "");
    return local_shell(arena, site, code, outcome, error);
}
