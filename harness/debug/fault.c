#include "debug/fault.h"

#include "base/folder.h"
#include "base/path.h"
#include "base/process.h"
#include "base/shell.h"
#include "evidence/recording.h"
#include "route/notes.h"

enum { GRACE = 60 }; // for building the tracer, and for recording a hang

static bool run_watched(Arena *arena, const Workspace *workspace, const Captured *captured,
                        double seconds)
{
    Workspace watched = *workspace;
    watched.mode = (Mode){MODE_WATCHED, notes_read(arena, workspace->notes).step, seconds};
    if (!workspace_save(arena, &watched, &(Error){0}))
        return false;
    Text code = {.arena = arena};
    text_format(&code, "exec %s", workspace_helper(arena, workspace, "run"));
    const Strings *settings = &captured->launch.environment;
    for (size_t i = 0; i < settings->count; i++)
        text_format(&code, " -e %s", shell_quote(arena, settings->items[i]));
    text_format(&code, " %s <%s >/dev/null 2>&1", shell_join(arena, captured->launch.argv.items),
                shell_quote(arena, captured->surroundings.input));
    Command command = {.argv = WORDS("/bin/sh", "-c", code.bytes),
                       .environment = captured->surroundings.environment.items,
                       .folder = captured->folder,
                       .seconds = seconds + GRACE};
    Outcome outcome;
    return process_run(arena, &command, &outcome, &(Error){0});
}

Fault fault_find(Arena *arena, const Workspace *workspace, const Captured *captured, double seconds)
{
    Recording recording;
    if (!run_watched(arena, workspace, captured, seconds))
        return (Fault){0};
    Strings names = folder_list(arena, workspace->evidence);
    if (!names.count)
        return (Fault){0};
    if (!recording_load(arena, path_join(arena, workspace->evidence, names.items[0]), &recording,
                        &(Error){0}))
        return (Fault){0};
    Evidence evidence =
        evidence_make(arena, &workspace->settings, &workspace->features, workspace->route);
    recording_read(&recording, &evidence);
    if (!evidence.thread_count || evidence.earlier_signals < 0)
        return (Fault){0};
    return (Fault){evidence.signal, evidence.earlier_signals};
}
