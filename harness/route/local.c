#include "route/local.h"

#include "base/path.h"
#include "base/shell.h"
#include "route/leaks.h"
#include "route/notes.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static Command command_for(Arena *arena, const Site *site, const Launch *launch)
{
    const char *notes = format(arena, NOTES_VARIABLE "=%s", site->notes);
    Strings environment = environment_with(arena, NULL, WORDS(notes));
    return (Command){
        .argv = launch->argv.items,
        .environment = environment_with(arena, environment.items, launch->environment.items).items,
        .seconds = launch->seconds,
        .attached = true,
        .share_streams = true};
}

bool local_shell(Arena *arena, const Site *site, const char *code, Outcome *outcome, Error *error)
{
    Command command = command_for(arena, site, &(Launch){.argv = shell_argv(arena, code)});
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

Command local_command(Arena *arena, const Site *site, const Launch *launch)
{
    if (site->route == ROUTE_NATIVE)
        return command_for(arena, site, launch);
    const char *code = format(arena, "%s %s", site_get(arena, site, "emulator"),
                              shell_join(arena, launch->argv.items));
    Launch emulated = {shell_argv(arena, code), guest_environment(arena, &launch->environment),
                       .seconds = launch->seconds};
    return command_for(arena, site, &emulated);
}

const char *local_trace_calls(Arena *arena, const Site *site, Command *command)
{
    const char *trace = format(arena, "%s/calls.%ld", site->folder, (long)getpid());
    // qemu takes a % in the name of its log for a pattern.
    if (strchr(trace, '%'))
        trace = format(arena, "/tmp/bringup-calls.%ld", (long)getpid());
    const char *log = format(arena, "QEMU_LOG_FILENAME=%s", trace);
    command->environment =
        environment_with(arena, command->environment, WORDS("QEMU_STRACE=1", log)).items;
    return trace;
}

static bool run_watching_for_leaks(Arena *arena, const Site *site, Command *command,
                                   Outcome *outcome, Error *error)
{
    const char *trace = local_trace_calls(arena, site, command);
    Strings allowed = settings_words(arena, &site->settings, "sysroot-allows");
    strings_add_all(&allowed, WORDS(site->work, site_get(arena, site, "cache")));
    if (*site->source)
        strings_add(&allowed, path_folder(arena, site->source));
    bool ran = process_run(arena, command, outcome, error);
    const char *leak = leak_in_trace(arena, trace, site_get(arena, site, "own-sysroot"), &allowed);
    unlink(trace);
    return ran &&
           (!leak || fail(error,
                          "the program used this machine's %s, not the target's; add its package "
                          "to the runtime's 'sysroot-packages', or its folder to 'sysroot-allows'",
                          leak));
}

bool local_run(Arena *arena, const Site *site, const Launch *launch, Outcome *outcome, Error *error)
{
    Command command = local_command(arena, site, launch);
    if (site->route == ROUTE_NATIVE)
        return process_run(arena, &command, outcome, error) ||
               (errno != EAGAIN && errno != ENOMEM && errno != EMFILE);
    if (!is_file(launch->argv.items[0])) {
        *outcome = (Outcome){.code = 127};
        error_set(error, "cannot run %s: No such file or directory", launch->argv.items[0]);
        return true;
    }
    if (*site_get(arena, site, "own-sysroot"))
        return run_watching_for_leaks(arena, site, &command, outcome, error);
    return process_run(arena, &command, outcome, error);
}
