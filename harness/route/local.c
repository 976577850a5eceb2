#include "route/local.h"

#include "base/folder.h"
#include "base/path.h"
#include "base/shell.h"
#include "route/children.h"
#include "route/leaks.h"
#include "route/notes.h"

#include <errno.h>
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

// The dynamic linker's variables are meant for the guest, and would act on qemu itself.
static Strings guest_environment(Arena *arena, const Strings *settings)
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
static const char *as_option(Arena *arena, const char *value)
{
    Text text = {.arena = arena};
    for (; *value; value++)
        text_format(&text, *value == ',' ? "%c," : "%c", *value);
    return text_string(&text);
}

static const char *audit_variable(Arena *arena, const Workspace *workspace)
{
    const char *tools = as_option(arena, workspace_get(arena, workspace, KEY_AUDIT_TOOLS));
    // Without the folder there is no log, which the reader reports.
    folder_make(workspace->audit, &(Error){0});
    return format(arena, "QEMU_PLUGIN=file=%s/plugin.so,places=%s/places,own-loader=%d,log=%s/log",
                  tools, tools, workspace->route->has_own_loader,
                  as_option(arena, workspace->audit));
}

Command local_command(Arena *arena, const Workspace *workspace, const Launch *launch)
{
    if (workspace->route->is_native)
        return command_for(arena, workspace, launch);
    const char *code = format(arena, "%s %s", workspace_get(arena, workspace, KEY_EMULATOR),
                              shell_join(arena, launch->argv.items));
    Launch emulated = {shell_argv(arena, code), guest_environment(arena, &launch->environment),
                       .seconds = launch->seconds};
    if (*workspace_get(arena, workspace, KEY_AUDIT_TOOLS) && workspace->mode.kind == MODE_PLAIN)
        strings_add(&emulated.environment, audit_variable(arena, workspace));
    return command_for(arena, workspace, &emulated);
}

const char *local_trace_calls(Arena *arena, const Workspace *workspace, Command *command)
{
    const char *trace = format(arena, "%s/calls.%ld", workspace->folder, (long)getpid());
    // qemu takes a % in the name of its log for a pattern.
    if (strchr(trace, '%'))
        trace = format(arena, "/tmp/bringup-calls.%ld", (long)getpid());
    const char *log = format(arena, "QEMU_LOG_FILENAME=%s", trace);
    command->environment =
        environment_with(arena, command->environment, WORDS("QEMU_STRACE=1", log)).items;
    return trace;
}

static Strings allowed_folders(Arena *arena, const Workspace *workspace)
{
    Strings allowed = settings_words(arena, &workspace->settings, KEY_SYSROOT_ALLOWS);
    strings_add_all(&allowed, WORDS(workspace->work, workspace_get(arena, workspace, KEY_CACHE)));
    if (*workspace->source)
        strings_add(&allowed, path_folder(arena, workspace->source));
    if (*workspace_get(arena, workspace, KEY_SUITE_COPY))
        strings_add(&allowed, path_folder(arena, workspace_get(arena, workspace, KEY_SUITE_COPY)));
    return allowed;
}

static bool run_watching_for_leaks(Arena *arena, const Workspace *workspace, Command *command,
                                   Outcome *outcome, Error *error)
{
    const char *trace = local_trace_calls(arena, workspace, command);
    Strings allowed = allowed_folders(arena, workspace);
    bool ran = process_run(arena, command, outcome, error);
    Leak leak =
        leak_in_trace(arena, trace, workspace_get(arena, workspace, KEY_OWN_SYSROOT), &allowed);
    unlink(trace);
    if (!ran)
        return false;
    if (leak.started_child && *workspace->source && children_can_be_followed(arena, workspace))
        notes_add(workspace->notes, "child", "");
    if (leak.path && leak.is_program)
        return fail(error,
                    "the program started this machine's %s, not the target's; children run on the "
                    "target only with proot, which `bringup setup` installs, and a foreign CPU",
                    leak.path);
    if (leak.path)
        return fail(error,
                    "the program used this machine's %s, not the target's; add its package "
                    "to the runtime's 'sysroot-packages', or its folder to 'sysroot-allows'",
                    leak.path);
    return true;
}

// qemu's log of system calls adds half to the time of a JIT, so it is made only where it can tell.
static bool could_leak(Arena *arena, const Workspace *workspace)
{
    Strings allowed = settings_words(arena, &workspace->settings, KEY_SYSROOT_ALLOWS);
    return *workspace_get(arena, workspace, KEY_OWN_SYSROOT) && !strings_have(&allowed, "/");
}

// A runtime may always start programs, so it is followed only once it is known to.
static bool wants_children_followed(Arena *arena, const Workspace *workspace, const Launch *launch)
{
    bool is_asked = settings_flag(&workspace->settings, KEY_CHILDREN);
    bool is_runtime = *workspace_get(arena, workspace, KEY_BINARY);
    if (!is_asked && (is_runtime || !children_are_likely(arena, launch->argv.items[0])))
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
    Command command = local_command(arena, workspace, launch);
    if (!is_file(launch->argv.items[0])) {
        *outcome = (Outcome){.code = 127};
        error_set(error, "cannot run %s: No such file or directory", launch->argv.items[0]);
        return true;
    }
    if (wants_children_followed(arena, workspace, launch))
        return children_follow(arena, workspace, launch, command, outcome, error);
    if (could_leak(arena, workspace))
        return run_watching_for_leaks(arena, workspace, &command, outcome, error);
    return process_run(arena, &command, outcome, error);
}
