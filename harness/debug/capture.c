#include "debug/capture.h"

#include "base/file.h"
#include "base/path.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

enum { SIZE_LIMIT = 64 << 20 };
// The file is a series of strings, each with one of these in front and a NUL behind.
enum { ARGUMENT = 'a', SETTING = 's', INHERITED = 'i', FOLDER = 'f' };

static const char wanted_key[] = "capture-launch";

void capture_request(Arena *arena, Site *site)
{
    settings_set(arena, &site->settings, wanted_key, "yes");
}

bool capture_wanted(Arena *arena, const Site *site)
{
    return *site_get(arena, site, wanted_key);
}

static void add_all(Text *text, char kind, const char *const *items)
{
    for (; items && *items; items++) {
        text_add_char(text, kind);
        text_add_bytes(text, *items, strlen(*items) + 1);
    }
}

void capture_save(Arena *arena, const Site *site, const Launch *launch, Error *error)
{
    Text input = {.arena = arena}, text = input;
    char bytes[65536];
    for (ssize_t got; input.size < SIZE_LIMIT && (got = read(0, bytes, sizeof bytes)) > 0;)
        text_add_bytes(&input, bytes, (size_t)got);
    add_all(&text, ARGUMENT, launch_exactly(arena, launch).argv.items);
    add_all(&text, SETTING, launch->environment.items);
    add_all(&text, INHERITED, environment_with(arena, NULL, NULL).items);
    add_all(&text, FOLDER, WORDS(path_real(arena, ".")));
    if (!file_write(path_join(arena, site->folder, "input"), text_string(&input), input.size,
                    error) ||
        !file_write(path_join(arena, site->folder, "launch"), text.bytes, text.size, error))
        return;
    // The script leads a session of its own. No exit status would stop it under `not` or `||`.
    kill(-getsid(0), SIGKILL);
    raise(SIGKILL);
}

bool capture_load(Arena *arena, const Site *site, Captured *captured)
{
    Strings none = {.arena = arena};
    size_t size;
    const char *bytes =
        file_read(arena, path_join(arena, site->folder, "launch"), SIZE_LIMIT, &size, &(Error){0});
    *captured = (Captured){{.argv = none, .environment = none},
                           {none, path_join(arena, site->folder, "input")},
                           site->work};
    for (const char *at = bytes; at && at < bytes + size; at += strlen(at) + 1) {
        if (*at == FOLDER)
            captured->folder = at + 1;
        else
            strings_add(*at == ARGUMENT  ? &captured->launch.argv
                        : *at == SETTING ? &captured->launch.environment
                                         : &captured->surroundings.environment,
                        at + 1);
    }
    return captured->launch.argv.count > 0;
}
