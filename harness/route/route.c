#include "route/route.h"

#include "base/file.h"
#include "base/shell.h"
#include "route/local.h"
#include "route/notes.h"
#include "route/remote.h"
#include "suite/hooks.h"

#include <string.h>

Launch launch_exactly(Arena *arena, const Launch *launch)
{
    Launch exact = {{.arena = arena}, launch->environment, launch->seconds, launch->raw};
    strings_add_all(&exact.argv, launch->argv.items);
    if (!strchr(exact.argv.items[0], '/') && is_file(exact.argv.items[0]))
        exact.argv.items[0] = path_join(arena, ".", exact.argv.items[0]);
    return exact;
}

bool route_run(Arena *arena, const Site *site, const Launch *launch, Outcome *outcome, Error *error)
{
    Launch exact = launch_exactly(arena, launch);
    if (route_is_remote(site->route))
        return remote_run(arena, site, &exact, outcome, error);
    if (site->route != ROUTE_BUILD_ONLY)
        return local_run(arena, site, &exact, outcome, error);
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
    Strings all = {.arena = arena};
    strings_add_all(&all, arguments->items);
    strings_add_all(&all, hooks_compiler_flags(arena, &site->settings).items);
    const char *before =
        format(arena, "%s %s", site_get(arena, site, "cc"), site_get(arena, site, "cflags"));
    const char *after = links(arguments) ? site_get(arena, site, "libs") : "";
    const char *code = format(arena, "%s %s %s", before, shell_join(arena, all.items), after);
    if (!route_is_remote(site->route) || !settings_flag(&site->settings, "cc-on-host"))
        return local_shell(arena, site, code, outcome, error);
    // Paths are rewritten word by word, so the arguments stay out of any shell code.
    Launch launch = {.argv.arena = arena};
    if (!shell_split(code, &launch.argv) || strchr(launch.argv.items[0], '=')) {
        launch.argv.count = 0;
        strings_add_all(&launch.argv,
                        WORDS("sh", "-c", format(arena, "%s \"$@\" %s", before, after), "sh"));
        strings_add_all(&launch.argv, all.items);
    }
    return remote_run(arena, site, &launch, outcome, error);
}
