#include "evidence/watch.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/shell.h"
#include "evidence/code_map.h"
#include "evidence/stub.h"
#include "route/notes.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FILE_LIMIT = 512 << 20, OUTPUT_KEPT = 1 << 20, EXIT_HUNG = 124, GRACE = 30 };

// One of this process's streams, turned into a file for a while.
typedef struct {
    int stream, saved;
    const char *path;
} Diversion;

static Diversion divert(int stream, const char *path)
{
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    Diversion diversion = {stream, fcntl(stream, F_DUPFD_CLOEXEC, 3), path};
    dup2(file, stream);
    close_descriptor(&file);
    return diversion;
}

static char *take_file(Arena *arena, const char *path, size_t *size)
{
    size_t ignored;
    size = size ? size : &ignored;
    char *text = file_read(arena, path, FILE_LIMIT, size, &(Error){0});
    unlink(path);
    if (!text)
        *size = 0;
    return text ? text : copy(arena, "");
}

static const char *restore(Arena *arena, Diversion *diversion, bool pass_on)
{
    size_t size;
    dup2(diversion->saved, diversion->stream);
    close_descriptor(&diversion->saved);
    const char *bytes = take_file(arena, diversion->path, &size);
    if (pass_on)
        write_all(diversion->stream, bytes, size);
    size_t skipped = size > OUTPUT_KEPT ? size - OUTPUT_KEPT : 0;
    return printable(arena, bytes + skipped, size - skipped);
}

static bool build_tracer(Arena *arena, const Workspace *workspace, const char *tracer)
{
    const char *folder =
        path_join(arena, workspace_get(arena, workspace, KEY_INSTALLED), "harness/agent");
    Strings arguments = {.arena = arena};
    strings_add_all(&arguments, WORDS("-O0", "-g0", "-w", "-std=gnu11", "-D_FILE_OFFSET_BITS=64",
                                      path_join(arena, folder, "ptrace.c"),
                                      path_join(arena, folder, "recorder.c"), "-o", tracer));
    // A remote compiler must not be given the program's input.
    Diversion input = divert(STDIN_FILENO, path_join(arena, workspace->folder, "nothing"));
    Diversion errors = divert(STDERR_FILENO, path_join(arena, workspace->folder, "complaints"));
    Outcome outcome;
    bool started = route_compile(arena, workspace, &arguments, &outcome, &(Error){0});
    restore(arena, &errors, false);
    restore(arena, &input, false);
    return started && outcome_succeeded(&outcome);
}

static Launch traced(Arena *arena, const Launch *launch, const Cpu *cpu, const char *stem)
{
    Launch wrapped = {{.arena = arena},
                      {.arena = arena},
                      .seconds = launch->seconds ? launch->seconds + GRACE : 0};
    strings_add_all(&wrapped.argv,
                    WORDS(stem, format(arena, "%s.record", stem), format(arena, "%s.calls", stem),
                          format(arena, "%d", cpu_register_index(arena, cpu, ROLE_PC)),
                          format(arena, "%d", cpu_register_index(arena, cpu, ROLE_SP)),
                          format(arena, "%.3f", launch->seconds)));
    strings_add_all(&wrapped.argv, launch->argv.items);
    for (size_t i = 0; i < launch->environment.count; i++) {
        const char *each = launch->environment.items[i];
        strings_add(&wrapped.environment,
                    starts_with(each, "LD_") ? format(arena, "RECORDED_%s", each) : each);
    }
    return wrapped;
}

static bool run_unwatched(Arena *arena, const Workspace *workspace, const Launch *launch,
                          const char *obstacle, Recording *recording, Error *error)
{
    if (obstacle)
        strings_add(&recording->remarks, obstacle);
    return route_run(arena, workspace, launch, &recording->outcome, error);
}

static bool run_traced(Arena *arena, const Workspace *workspace, const Launch *launch,
                       const Cpu *cpu, Recording *recording, Error *error)
{
    // A remote host mirrors the work folder alone.
    const char *stem =
        format(arena, "%s/.bringup-recorder-%ld",
               workspace->route->is_remote ? workspace->work : recording->folder, (long)getpid());
    bool built = false;
    if (equal(workspace_get(arena, workspace, KEY_OS), "linux"))
        built = build_tracer(arena, workspace, stem);
    if (!built)
        return run_unwatched(arena, workspace, launch,
                             "bringup's tracer does not build for this target; give `bringup "
                             "explain` a core or a backtrace",
                             recording, error);
    Launch wrapped = traced(arena, launch, cpu, stem);
    bool ran = route_run(arena, workspace, &wrapped, &recording->outcome, error);
    // A tracer that was killed leaves neither file, and the evidence is then only the ending.
    file_move(format(arena, "%s.record", stem), recording->record, &(Error){0});
    file_move(format(arena, "%s.calls", stem), recording->calls, &(Error){0});
    unlink(stem);
    if (recording->outcome.ending == EXITED && recording->outcome.code == EXIT_HUNG &&
        recording_shows_hang(arena, recording))
        recording->outcome.ending = TIMED_OUT;
    return ran;
}

static bool run_watched(Arena *arena, const Workspace *workspace, const Launch *launch,
                        Recording *recording, Error *error)
{
    Cpu cpu;
    cpu_load(arena, &workspace->settings, &cpu);
    if (cpu_register_index(arena, &cpu, ROLE_PC) < 0 ||
        cpu_register_index(arena, &cpu, ROLE_SP) < 0) {
        strings_add_all(&recording->remarks, cpu.problems.items);
        const char *no_data =
            "the target has no register data; give its target.ini the key 'registers'";
        return run_unwatched(arena, workspace, launch, cpu.problems.count ? NULL : no_data,
                             recording, error);
    }
    if (!workspace->route->is_emulated)
        return run_traced(arena, workspace, launch, &cpu, recording, error);
    if (!is_file(launch->argv.items[0]))
        return run_unwatched(arena, workspace, launch, NULL, recording, error);
    return stub_watch(arena, workspace, launch, &cpu, recording->record, recording->calls,
                      &recording->outcome, error);
}

// The program's own variables come last, and win.
static Launch asking_for_code_map(Arena *arena, const Workspace *workspace, const Launch *launch,
                                  const char *path)
{
    Launch asking = *launch;
    asking.environment = (Strings){.arena = arena};
    if (!shell_split(workspace_get(arena, workspace, KEY_WATCH_ENVIRONMENT), &asking.environment))
        return *launch;
    if (!asking.environment.count)
        return *launch;
    strings_add(&asking.environment, format(arena, CODE_MAP_VARIABLE "=%s", path));
    strings_add_all(&asking.environment, launch->environment.items);
    return asking;
}

bool watch_run(Arena *arena, const Workspace *workspace, const Launch *launch, const char *folder,
               Outcome *outcome, Error *error)
{
    if (!folder_make(folder, error))
        return false;
    Launch exact = launch_exactly(arena, launch);
    Recording recording = recording_at(arena, folder);
    recording.target = workspace_get(arena, workspace, KEY_TARGET);
    recording.runtime = workspace_get(arena, workspace, KEY_RUNTIME);
    recording.route = workspace->route;
    recording.current_folder = path_absolute(arena, "");
    recording.argv = exact.argv;
    recording.environment = exact.environment;
    recording.patience = launch->seconds;

    Diversion output = divert(STDOUT_FILENO, path_join(arena, folder, "stdout"));
    Diversion errors = divert(STDERR_FILENO, path_join(arena, folder, "stderr"));
    // A remote host mirrors the work folder alone.
    const char *code_map =
        format(arena, "%s/.bringup-code-map-%ld",
               workspace->route->is_remote ? workspace->work : folder, (long)getpid());
    Launch asking = asking_for_code_map(arena, workspace, &exact, code_map);
    bool ran = run_watched(arena, workspace, &asking, &recording, error);
    // There is none unless the runtime made code.
    file_move(code_map, recording.code_map, &(Error){0});
    const char *printed = restore(arena, &output, true);
    printed = format(arena, "%s%s", printed, restore(arena, &errors, true));
    *outcome = recording.outcome;
    if (!ran)
        return false;

    recording.ended = clock_now();
    recording.modules = notes_read(arena, workspace->notes).modules;
    if (!file_write(recording.output, printed, strlen(printed), error))
        return false;
    return recording_save(arena, &recording, error);
}
