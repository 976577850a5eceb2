#include "route/route.h"

#include "base/path.h"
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

// The target's compiler with its flags, the arguments, and the libraries.
typedef struct {
    const char *before;
    Strings arguments;
    const char *after, *whole;
} Compile;

static Compile make_compile(Arena *arena, const Site *site, const Strings *arguments)
{
    Compile compile = {
        format(arena, "%s %s", site_get(arena, site, "cc"), site_get(arena, site, "cflags")),
        {.arena = arena},
        .after = format(arena, "%s %s", site_get(arena, site, "last-cflags"),
                        links(arguments) ? site_get(arena, site, "libs") : "")};
    strings_add_all(&compile.arguments, arguments->items);
    strings_add_all(&compile.arguments, hooks_compiler_flags(arena, &site->settings).items);
    compile.whole = format(arena, "%s %s %s", compile.before,
                           shell_join(arena, compile.arguments.items), compile.after);
    return compile;
}

const char *route_local_compile_command(Arena *arena, const Site *site, const Strings *arguments)
{
    bool on_host = route_is_remote(site->route) && settings_flag(&site->settings, "cc-on-host");
    return on_host ? NULL : make_compile(arena, site, arguments).whole;
}

bool route_compile(Arena *arena, const Site *site, const Strings *arguments, Outcome *outcome,
                   Error *error)
{
    const char *code = route_local_compile_command(arena, site, arguments);
    if (code)
        return local_shell(arena, site, code, outcome, error);
    // Paths are rewritten word by word, so the arguments stay out of any shell code.
    Compile compile = make_compile(arena, site, arguments);
    Launch launch = {.argv.arena = arena};
    if (!shell_split(compile.whole, &launch.argv) || strchr(launch.argv.items[0], '=')) {
        launch.argv.count = 0;
        strings_add_all(
            &launch.argv,
            WORDS("sh", "-c", format(arena, "%s \"$@\" %s", compile.before, compile.after), "sh"));
        strings_add_all(&launch.argv, compile.arguments.items);
    }
    return remote_run(arena, site, &launch, outcome, error);
}
