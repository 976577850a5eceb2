#include "debug/capture.h"

#include "base/file.h"
#include "base/path.h"
#include "route/notes.h"

#include <string.h>
#include <unistd.h>

enum { SIZE_LIMIT = 64 << 20 };
// The file is a series of strings, each with one of these in front and a NUL behind.
enum { ARGUMENT = 'a', SETTING = 's', INHERITED = 'i', FOLDER = 'f' };

// No exit status would stop the script under `not` or `||`, so this waits for whoever runs the script
// to see the mark and kill it. That one keeps the deadline.
static _Noreturn void call_off(Arena *arena, const Workspace *workspace)
{
    file_append(workspace_mark(arena, workspace, MARK_CALLED_OFF), "");
    for (;;)
        pause();
}

void capture_note_debugger(Arena *arena, const Workspace *workspace)
{
    file_append(workspace_mark(arena, workspace, MARK_DEBUGGER_WANTED), "");
}

void capture_before_build(Arena *arena, const Workspace *workspace)
{
    if (workspace->mode.kind == MODE_CAPTURED &&
        path_exists(workspace_mark(arena, workspace, MARK_DEBUGGER_WANTED)) &&
        notes_read(arena, workspace->notes).step > workspace->mode.step)
        call_off(arena, workspace);
}

static void add_all(Text *text, char kind, const char *const *items)
{
    for (; items && *items; items++) {
        text_add_char(text, kind);
        text_add_bytes(text, *items, strlen(*items) + 1);
    }
}

void capture_save(Arena *arena, const Workspace *workspace, const Launch *launch, Error *error)
{
    Text input = {.arena = arena}, text = input;
    char bytes[65536];
    for (ssize_t got; input.size < SIZE_LIMIT && (got = read(0, bytes, sizeof bytes)) > 0;)
        text_add_bytes(&input, bytes, (size_t)got);
    add_all(&text, ARGUMENT, launch_exactly(arena, launch).argv.items);
    add_all(&text, SETTING, launch->environment.items);
    add_all(&text, INHERITED, environment_with(arena, NULL, NULL).items);
    add_all(&text, FOLDER, WORDS(path_real(arena, ".")));
    if (!file_write(path_join(arena, workspace->folder, "input"), text_string(&input), input.size,
                    error))
        return;
    if (file_write(path_join(arena, workspace->folder, "launch"), text.bytes, text.size, error))
        call_off(arena, workspace);
}

void capture_forget(Arena *arena, const Workspace *workspace)
{
    unlink(workspace_mark(arena, workspace, MARK_CALLED_OFF));
    unlink(workspace_mark(arena, workspace, MARK_DEBUGGER_WANTED));
    unlink(path_join(arena, workspace->folder, "launch"));
}

bool capture_load(Arena *arena, const Workspace *workspace, Captured *captured)
{
    Strings none = {.arena = arena};
    size_t size;
    const char *bytes = file_read(arena, path_join(arena, workspace->folder, "launch"), SIZE_LIMIT,
                                  &size, &(Error){0});
    *captured = (Captured){{.argv = none, .environment = none},
                           {none, path_join(arena, workspace->folder, "input")},
                           workspace->work};
    for (const char *at = bytes; at && at < bytes + size; at += strlen(at) + 1) {
        if (*at == FOLDER)
            captured->folder = at + 1;
        else if (*at == ARGUMENT)
            strings_add(&captured->launch.argv, at + 1);
        else if (*at == SETTING)
            strings_add(&captured->launch.environment, at + 1);
        else
            strings_add(&captured->surroundings.environment, at + 1);
    }
    return captured->launch.argv.count > 0;
}
