#include "route/local.h"

#include "base/folder.h"
#include "base/path.h"
#include "base/shell.h"
#include "route/children.h"
#include "route/landings.h"
#include "route/leaks.h"
#include "route/notes.h"
#include "route/preload.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static Command command_for(Arena *arena, const Workspace *workspace, const Launch *launch)
{
    const char *notes = format(arena, NOTES_VARIABLE "=%s", workspace->notes);
    Strings environment = environment_with(arena, NULL, WORDS(notes));
    return (Command){
        .argv = launch->argv.items,
        .environment = environment_with(arena, environment.items, launch->environment.items).items,
        .seconds = launch->seconds,
        .attached = true,
        .share_streams = true};
}

bool local_shell(Arena *arena, const Workspace *workspace, const char *code, Outcome *outcome,
                 Error *error)
{
    Command command = command_for(arena, workspace, &(Launch){.argv = shell_argv(arena, code)});
    return process_run(arena, &command, outcome, error);
}

Strings guest_environment(Arena *arena, const Strings *settings)
{
    Strings result = {.arena = arena}, guest = {.arena = arena};
    for (size_t i = 0; i < settings->count; i++) {
        const char *each = settings->items[i];
        // qemu cuts its list at commas.
        strings_add(starts_with(each, "LD_") && !strchr(each, ',') ? &guest : &result, each);
    }
    if (guest.count)
        strings_add(&result, format(arena, "QEMU_SET_ENV=%s", strings_join(arena, &guest, ",")));
    return result;
}

// In a value of qemu's options, a comma is doubled.
static void add_option(Text *options, const char *name, const char *value)
{
    if (value)
        text_format(options, "%s%s=%s", options->size ? "," : "", name,
                    replace_all(options->arena, value, ",", ",,"));
}

// The log starts empty, so that the reader can tell if the plugin never ran.
static void add_audit_options(Text *options, const Workspace *workspace)
{
    Arena *arena = options->arena;
    char *log = path_join(arena, workspace->audit, "XXXXXX");
    int file = folder_make(workspace->audit, &(Error){0}) ? mkstemp(log) : -1;
    if (file < 0)
        notes_add(workspace->notes, "trouble",
                  format(arena, "cannot make the audit's log, %s", log));
    close_descriptor(&file);
    add_option(options, "places", path_join(arena, workspace->state.plugin, "places"));
    add_option(options, "own-loader", workspace->route->has_own_loader ? "1" : "0");
    add_option(options, "own-convention",
               settings_flag(&workspace->settings, KEY_OWN_CONVENTION) ? "1" : "0");
    add_option(options, "red-zone",
               format(arena, "%.0f", settings_number(&workspace->settings, KEY_AUDIT_RED_ZONE)));
    add_option(options, "log", log);
}

static bool has_plugin(const Workspace *workspace)
{
    const RunState *state = &workspace->state;
    return (state->is_audited || state->coverage || state->ledger || landings_are_on(workspace)) &&
           workspace->mode.kind == MODE_PLAIN;
}

const char *local_plugin_options(Arena *arena, const Workspace *workspace)
{
    const RunState *state = &workspace->state;
    Text options = {.arena = arena};
    if (!has_plugin(workspace))
        return NULL;
    add_option(&options, "file", path_join(arena, state->plugin, "plugin.so"));
    add_option(&options, "coverage", state->coverage);
    add_option(&options, "ledger", state->ledger);
    add_option(&options, "calls", state->call_bytes);
    if (state->is_audited)
        add_audit_options(&options, workspace);
    Strings more =
        landings_are_on(workspace) ? landings_plugin_options(arena, workspace) : (Strings){0};
    for (size_t i = 0; i < more.count; i += 2)
        add_option(&options, more.items[i], more.items[i + 1]);
    return options.bytes;
}

// See platform/guest.
static Strings with_guest_libraries(Arena *arena, const Workspace *workspace,
                                    const Strings *settings)
{
    const RunState *state = &workspace->state;
    if (!state->plugin)
        return *settings;
    Strings all =
        with_preloaded(arena, workspace, settings, path_join(arena, state->plugin, "cpu.so"));
    if (state->coverage || state->ledger)
        all = with_preloaded(arena, workspace, &all, path_join(arena, state->plugin, "copy.so"));
    return all;
}

Command local_command(Arena *arena, const Workspace *workspace, const Launch *launch)
{
    if (workspace->route->is_native)
        return command_for(arena, workspace, launch);
    const char *code = format(arena, "%s %s", workspace_get(arena, workspace, KEY_EMULATOR),
                              shell_join(arena, launch->argv.items));
    Strings settings = with_guest_libraries(arena, workspace, &launch->environment);
    Launch emulated = {shell_argv(arena, code), guest_environment(arena, &settings),
                       .seconds = launch->seconds};
    const char *plugin = local_plugin_options(arena, workspace);
    if (plugin)
        strings_add(&emulated.environment, format(arena, "QEMU_PLUGIN=%s", plugin));
    return command_for(arena, workspace, &emulated);
}

static bool run_watching_for_leaks(Arena *arena, const Workspace *workspace, Command *command,
                                   Outcome *outcome, Error *error)
{
    const char *trace = format(arena, "%s/calls.%ld", workspace->folder, (long)getpid());
    // qemu takes a % in the name of its log for a pattern.
    if (strchr(trace, '%'))
        trace = format(arena, "/tmp/bringup-calls.%ld", (long)getpid());
    const char *log = format(arena, "QEMU_LOG_FILENAME=%s", trace);
    command->environment =
        environment_with(arena, command->environment, WORDS("QEMU_STRACE=1", log)).items;
    bool ran = process_run(arena, command, outcome, error);
    LeakCheck check = leaks_begin(arena, workspace);
    bool has_children = ran && leaks_read_qemu(&check, trace, outcome->ending == EXITED);
    unlink(trace);
    if (has_children && children_can_be_followed(arena, workspace))
        notes_add(workspace->notes, "child", "");
    return ran;
}

// A runtime may always start programs, so it is followed only once it is known to.
static bool wants_children_followed(Arena *arena, const Workspace *workspace, const Launch *launch)
{
    bool is_runtime = *workspace_get(arena, workspace, KEY_BINARY);
    if (!workspace->state.follows_children &&
        (is_runtime || !children_are_likely(arena, launch->argv.items[0])))
        return false;
    return children_can_be_followed(arena, workspace);
}

bool native_run(Arena *arena, const Workspace *workspace, const Launch *launch, Outcome *outcome,
                Error *error)
{
    Command command = local_command(arena, workspace, launch);
    if (process_run(arena, &command, outcome, error))
        return true;
    // Any other failure to start is the program's own.
    return errno != EAGAIN && errno != ENOMEM && errno != EMFILE;
}

bool emulated_run(Arena *arena, const Workspace *workspace, const Launch *launch, Outcome *outcome,
                  Error *error)
{
    if (!is_file(launch->argv.items[0])) {
        *outcome = (Outcome){.code = 127};
        error_set(error, "cannot run %s: No such file or directory", launch->argv.items[0]);
        return true;
    }
    Launch prepared = *launch;
    if (landings_are_on(workspace) && !landings_prepare(arena, workspace, &prepared, error))
        return false;
    launch = &prepared;
    if (wants_children_followed(arena, workspace, launch)) {
        Launch followed = {{.arena = arena},
                           guest_environment(arena, &launch->environment),
                           .seconds = launch->seconds};
        strings_add_all(&followed.argv, WORDS(workspace_get(arena, workspace, KEY_BRINGUP),
                                              "helper", "follow", workspace->folder));
        strings_add_all(&followed.argv, launch->argv.items);
        Command helper = command_for(arena, workspace, &followed);
        return process_run(arena, &helper, outcome, error);
    }
    Command command = local_command(arena, workspace, launch);
    if (leaks_are_checked(arena, workspace))
        return run_watching_for_leaks(arena, workspace, &command, outcome, error);
    return process_run(arena, &command, outcome, error);
}
