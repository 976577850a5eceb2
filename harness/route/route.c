#include "route/route.h"

#include "base/path.h"
#include "base/shell.h"
#include "route/leaks.h"
#include "route/local.h"
#include "route/notes.h"
#include "route/remote.h"
#include "suite/hooks.h"

#include <string.h>

Launch launch_exactly(Arena *arena, const Launch *launch)
{
    Launch exact = *launch;
    exact.argv = (Strings){.arena = arena};
    strings_add_all(&exact.argv, launch->argv.items);
    if (!strchr(exact.argv.items[0], '/') && is_file(exact.argv.items[0]))
        exact.argv.items[0] = path_join(arena, ".", exact.argv.items[0]);
    return exact;
}

static bool note_as_built(Arena *arena, const Workspace *workspace, const Launch *launch,
                          Outcome *outcome, Error *error)
{
    (void)arena;
    (void)launch;
    (void)error;
    notes_add(workspace->notes, "built", workspace->route->meaning);
    *outcome = (Outcome){.code = 1};
    return true;
}

// A route with nothing to hold has neither `hold` nor `release`.
static const struct {
    bool (*run)(Arena *, const Workspace *, const Launch *, Outcome *, Error *);
    bool (*hold)(Arena *, const Workspace *, Hold *, Error *);
    Loss (*release)(Arena *, const Workspace *, Hold *, Error *);
} operations[ROUTE_COUNT] = {
    [ROUTE_NATIVE] = {.run = native_run},
    [ROUTE_SSH] = {remote_run, remote_hold, remote_release},
    [ROUTE_VM] = {remote_run, remote_hold, remote_release},
    [ROUTE_QEMU_USER] = {.run = emulated_run},
    [ROUTE_STAND_IN] = {.run = emulated_run},
    [ROUTE_BUILD_ONLY] = {.run = note_as_built},
};

bool route_run(Arena *arena, const Workspace *workspace, const Launch *launch, Outcome *outcome,
               Error *error)
{
    Launch exact = launch_exactly(arena, launch);
    exact.environment = (Strings){.arena = arena};
    const char *libraries = leaks_log_libraries(arena, workspace, &exact.environment);
    strings_add_all(&exact.environment, launch->environment.items);
    bool ran = operations[workspace->route->id].run(arena, workspace, &exact, outcome, error);
    if (libraries)
        leaks_read_libraries(arena, workspace, libraries);
    return ran;
}

bool route_hold(Arena *arena, const Workspace *workspace, Hold *hold, Error *error)
{
    *hold = (Hold){0};
    if (!operations[workspace->route->id].hold)
        return true;
    return operations[workspace->route->id].hold(arena, workspace, hold, error);
}

Loss route_release(Arena *arena, const Workspace *workspace, Hold *hold, Error *error)
{
    if (!operations[workspace->route->id].release)
        return LOSS_NONE;
    return operations[workspace->route->id].release(arena, workspace, hold, error);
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

// Input that is sent to a host is lost to the script, whether or not the compiler reads it.
static bool reads_input(const Strings *arguments)
{
    for (size_t i = 0; i < arguments->count; i++) {
        const char *word = arguments->items[i], *before = i ? arguments->items[i - 1] : "";
        if (equal(word, "-") && !equal(before, "-o") && !equal(before, "-MF"))
            return true;
        if (ends_with(word, "/dev/stdin") || ends_with(word, "/fd/0"))
            return true;
    }
    return false;
}

// The target's compiler with its flags, the arguments, and the libraries.
typedef struct {
    const char *before;
    Strings arguments;
    const char *after, *whole;
} Compile;

static Compile make_compile(Arena *arena, const Workspace *workspace, const Strings *arguments)
{
    Compile compile = {
        format(arena, "%s %s",
               workspace_get(arena, workspace, workspace->uses_target_cc ? KEY_TARGET_CC : KEY_CC),
               workspace_get(arena, workspace, KEY_CFLAGS)),
        {.arena = arena},
        .after = format(arena, "%s %s", workspace_get(arena, workspace, KEY_LAST_CFLAGS),
                        links(arguments) ? workspace_get(arena, workspace, KEY_LIBS) : "")};
    strings_add_all(&compile.arguments, arguments->items);
    strings_add_all(&compile.arguments, hooks_compiler_flags(arena, &workspace->settings).items);
    compile.whole = format(arena, "%s %s %s", compile.before,
                           shell_join(arena, compile.arguments.items), compile.after);
    return compile;
}

const char *route_local_compile_command(Arena *arena, const Workspace *workspace,
                                        const Strings *arguments)
{
    bool on_host =
        workspace->route->is_remote && settings_flag(&workspace->settings, KEY_CC_ON_HOST);
    return on_host ? NULL : make_compile(arena, workspace, arguments).whole;
}

bool route_compile(Arena *arena, const Workspace *workspace, const Strings *arguments,
                   Outcome *outcome, Error *error)
{
    const char *code = route_local_compile_command(arena, workspace, arguments);
    if (code)
        return local_shell(arena, workspace, code, outcome, error);
    // Paths are rewritten word by word, so the arguments stay out of any shell code.
    Compile compile = make_compile(arena, workspace, arguments);
    Launch launch = {.argv.arena = arena, .no_input = !reads_input(arguments)};
    if (!shell_split(compile.whole, &launch.argv) || strchr(launch.argv.items[0], '=')) {
        launch.argv.count = 0;
        strings_add_all(
            &launch.argv,
            WORDS("sh", "-c", format(arena, "%s \"$@\" %s", compile.before, compile.after), "sh"));
        strings_add_all(&launch.argv, compile.arguments.items);
    }
    return remote_run(arena, workspace, &launch, outcome, error);
}
