#include "route/local.h"

#include "base/file.h"
#include "base/shell.h"
#include "route/notes.h"

#include <errno.h>
#include <string.h>

static bool run_here(Arena *arena, const Site *site, const Strings *argv, const Strings *settings,
                     Outcome *outcome, Error *error)
{
    const char *notes = format(arena, NOTES_VARIABLE "=%s", site->notes);
    Strings environment = environment_with(arena, NULL, WORDS(notes));
    environment = environment_with(arena, environment.items, settings->items);
    Command command = {.argv = argv->items,
                       .environment = environment.items,
                       .attached = true,
                       .share_streams = true};
    return process_run(arena, &command, outcome, error);
}

bool local_shell(Arena *arena, const Site *site, const char *code, Outcome *outcome, Error *error)
{
    Strings argv = shell_argv(arena, code);
    return run_here(arena, site, &argv, &(Strings){0}, outcome, error);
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

bool local_run(Arena *arena, const Site *site, const Launch *launch, Outcome *outcome, Error *error)
{
    const char *program = launch->argv.items[0];
    Strings argv = {.arena = arena};
    strings_add_all(&argv, launch->argv.items);
    if (!strchr(program, '/') && is_file(program))
        argv.items[0] = path_join(arena, ".", program);
    if (site->route == ROUTE_NATIVE)
        return run_here(arena, site, &argv, &launch->environment, outcome, error) ||
               (errno != EAGAIN && errno != ENOMEM && errno != EMFILE);
    if (!is_file(program)) {
        *outcome = (Outcome){.code = 127};
        error_set(error, "cannot run %s: No such file or directory", program);
        return true;
    }
    const char *emulator = site_get(arena, site, "emulator");
    argv = shell_argv(arena, format(arena, "%s %s", emulator, shell_join(arena, argv.items)));
    Strings settings = guest_environment(arena, &launch->environment);
    return run_here(arena, site, &argv, &settings, outcome, error);
}
