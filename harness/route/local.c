#include "route/local.h"

#include "base/file.h"
#include "base/shell.h"
#include "route/leaks.h"
#include "route/notes.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static bool run_here(Arena *arena, const Site *site, const Launch *launch, Outcome *outcome,
                     Error *error)
{
    const char *notes = format(arena, NOTES_VARIABLE "=%s", site->notes);
    Strings environment = environment_with(arena, NULL, WORDS(notes));
    environment = environment_with(arena, environment.items, launch->environment.items);
    Command command = {.argv = launch->argv.items,
                       .seconds = launch->seconds,
                       .environment = environment.items,
                       .attached = true,
                       .share_streams = true};
    return process_run(arena, &command, outcome, error);
}

bool local_shell(Arena *arena, const Site *site, const char *code, Outcome *outcome, Error *error)
{
    return run_here(arena, site, &(Launch){.argv = shell_argv(arena, code)}, outcome, error);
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

static bool run_watching_for_leaks(Arena *arena, const Site *site, Launch *launch, Outcome *outcome,
                                   Error *error)
{
    const char *trace = format(arena, "%s/calls.%ld", site->folder, (long)getpid());
    // qemu takes a % in the name of its log for a pattern.
    if (strchr(trace, '%'))
        trace = format(arena, "/tmp/bringup-calls.%ld", (long)getpid());
    strings_add_all(&launch->environment,
                    WORDS("QEMU_STRACE=1", format(arena, "QEMU_LOG_FILENAME=%s", trace)));
    Strings allowed = settings_words(arena, &site->settings, "sysroot-allows");
    strings_add_all(&allowed, WORDS(site->work, site_get(arena, site, "cache")));
    if (*site->source)
        strings_add(&allowed, path_folder(arena, site->source));
    bool ran = run_here(arena, site, launch, outcome, error);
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
    const char *program = launch->argv.items[0];
    if (site->route == ROUTE_NATIVE)
        return run_here(arena, site, launch, outcome, error) ||
               (errno != EAGAIN && errno != ENOMEM && errno != EMFILE);
    if (!is_file(program)) {
        *outcome = (Outcome){.code = 127};
        error_set(error, "cannot run %s: No such file or directory", program);
        return true;
    }
    const char *emulator = site_get(arena, site, "emulator");
    const char *code = format(arena, "%s %s", emulator, shell_join(arena, launch->argv.items));
    Launch emulated = {shell_argv(arena, code), guest_environment(arena, &launch->environment),
                       launch->seconds};
    return *site_get(arena, site, "own-sysroot")
               ? run_watching_for_leaks(arena, site, &emulated, outcome, error)
               : run_here(arena, site, &emulated, outcome, error);
}
