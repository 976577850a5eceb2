#include "evidence/watch.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/shell.h"
#include "evidence/code_map.h"
#include "evidence/stub.h"
#include "route/notes.h"
#include "route/preload.h"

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

static char *take_file(Arena *arena, const char *path)
{
    char *text = file_read(arena, path, FILE_LIMIT, NULL, &(Error){0});
    unlink(path);
    return text ? text : copy(arena, "");
}

// Returns the end of what was written, which may have been more than fits in memory.
static const char *restore(Arena *arena, Diversion *diversion, bool pass_on)
{
    dup2(diversion->saved, diversion->stream);
    close_descriptor(&diversion->saved);
    int file = open(diversion->path, O_RDONLY | O_CLOEXEC);
    unlink(diversion->path);
    char *bytes = arena_alloc(arena, OUTPUT_KEPT);
    for (ssize_t got; pass_on && (got = read(file, bytes, OUTPUT_KEPT)) > 0;)
        write_all(diversion->stream, bytes, (size_t)got);
    off_t size = lseek(file, 0, SEEK_END);
    ssize_t got = pread(file, bytes, OUTPUT_KEPT, size > OUTPUT_KEPT ? size - OUTPUT_KEPT : 0);
    close_descriptor(&file);
    return printable(arena, bytes, got > 0 ? (size_t)got : 0);
}

static const char *agent_path(Arena *arena, const Workspace *workspace, const char *name)
{
    return format(arena, "%s/harness/agent%s", workspace_get(arena, workspace, KEY_INSTALLED),
                  name);
}

// A remote compiler must not be given the program's input.
static bool build_quietly(Arena *arena, const Workspace *workspace, const Strings *arguments)
{
    Diversion input = divert(STDIN_FILENO, path_join(arena, workspace->folder, "nothing"));
    Diversion errors = divert(STDERR_FILENO, path_join(arena, workspace->folder, "complaints"));
    Outcome outcome;
    bool started = route_compile(arena, workspace, arguments, &outcome, &(Error){0});
    restore(arena, &errors, false);
    restore(arena, &input, false);
    return started && outcome_succeeded(&outcome);
}

static Strings tracer_sources(Arena *arena, const Workspace *workspace)
{
    Strings sources = {.arena = arena};
    if (!settings_find(&workspace->settings, KEY_TRACER) &&
        equal(workspace_get(arena, workspace, KEY_OS), "linux"))
        strings_add(&sources, agent_path(arena, workspace, "/ptrace.c"));
    const char *folder = workspace_get(arena, workspace, KEY_TRACER);
    Strings names = folder_list(arena, folder);
    for (size_t i = 0; i < names.count; i++)
        if (ends_with(names.items[i], ".c"))
            strings_add(&sources, path_join(arena, folder, names.items[i]));
    return sources;
}

static bool build_tracer(Arena *arena, const Workspace *workspace, const char *tracer)
{
    Strings arguments = tracer_sources(arena, workspace);
    if (!arguments.count)
        return false;
    strings_add_all(&arguments, WORDS("-O0", "-g0", "-w", "-std=gnu99", "-D_FILE_OFFSET_BITS=64",
                                      "-I", agent_path(arena, workspace, ""),
                                      agent_path(arena, workspace, "/recorder.c"), "-o", tracer));
    return build_quietly(arena, workspace, &arguments);
}

static bool build_library(Arena *arena, const Workspace *workspace, const char *source,
                          const char *library)
{
    Strings arguments = preload_build_arguments(arena, workspace, source, library);
    return arguments.count && build_quietly(arena, workspace, &arguments);
}

static Launch traced(Arena *arena, const Launch *launch, const Cpu *cpu, const char *order,
                     const char *stem)
{
    Cpu ordered = *cpu;
    if (*order)
        ordered.values[CPU_CORE] = order;
    Launch wrapped = {{.arena = arena},
                      {.arena = arena},
                      .seconds = launch->seconds ? launch->seconds + GRACE : 0};
    strings_add_all(&wrapped.argv,
                    WORDS(stem, format(arena, "%s.record", stem), format(arena, "%s.calls", stem),
                          format(arena, "%d", cpu_register_index(arena, &ordered, ROLE_PC)),
                          format(arena, "%d", cpu_register_index(arena, &ordered, ROLE_SP)),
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

// A program that was killed leaves neither file, and the evidence is then only the ending.
static void collect_files(Arena *arena, const char *stem, const char *order, Recording *recording)
{
    const char *record = take_file(arena, format(arena, "%s.record", stem));
    if (*record && *order)
        record = format(arena, "order %s\n%s", order, record);
    if (*record)
        file_write(recording->record, record, strlen(record), &(Error){0});
    file_move(format(arena, "%s.calls", stem), recording->calls, &(Error){0});
    unlink(stem);
}

static bool run_with_handler(Arena *arena, const Workspace *workspace, const Launch *launch,
                             const Cpu *cpu, const char *stem, Recording *recording, Error *error)
{
    Launch preloaded = *launch;
    const char *variable = workspace_get(arena, workspace, KEY_PRELOAD);
    preloaded.environment = (Strings){.arena = arena};
    strings_add_all(&preloaded.environment, WORDS(format(arena, "BRINGUP_RECORD=%s.record", stem),
                                                  format(arena, "BRINGUP_CALLS=%s.calls", stem)));
    strings_add_all(&preloaded.environment, launch->environment.items);
    // Of two settings of a variable the later holds, and this keeps only that.
    Strings settled = environment_with(arena, WORDS(NULL), preloaded.environment.items);
    const char *others = environment_get(settled.items, variable);
    const char *handler = text_or(preload_name(arena, workspace, stem), stem);
    const char *all = others ? format(arena, "%s:%s", handler, others) : handler;
    preloaded.environment = environment_with(arena, preloaded.environment.items,
                                             WORDS(format(arena, "%s=%s", variable, all)));
    bool ran = route_run(arena, workspace, &preloaded, &recording->outcome, error);
    const char *link = cpu_role(cpu, ROLE_LINK);
    collect_files(arena, stem,
                  format(arena, "%s %s %s %s", cpu_role(cpu, ROLE_PC), cpu_role(cpu, ROLE_SP),
                         *link ? link : "-",
                         workspace_get(arena, workspace, KEY_CONTEXT_REGISTERS)),
                  recording);
    if (recording->outcome.ending != EXITED && !is_file(recording->record))
        strings_add(
            &recording->remarks,
            "without a tracer, bringup's preloaded handler sees neither a hang "
            "nor a fault that the program has a handler for; stop it in the host's debugger, "
            "and give `bringup explain` the backtrace and the registers as text");
    return ran;
}

static bool run_traced(Arena *arena, const Workspace *workspace, const Launch *launch,
                       const Cpu *cpu, Recording *recording, Error *error)
{
    // A remote host mirrors the work folder alone.
    const char *stem =
        format(arena, "%s/.bringup-recorder-%ld",
               workspace->route->is_remote ? workspace->work : recording->folder, (long)getpid());
    if (!build_tracer(arena, workspace, stem)) {
        if (tracer_sources(arena, workspace).count)
            strings_add(&recording->remarks,
                        "the target's tracer does not build with its compiler");
        if (build_library(arena, workspace, agent_path(arena, workspace, "/handler.c"), stem))
            return run_with_handler(arena, workspace, launch, cpu, stem, recording, error);
        return run_unwatched(arena, workspace, launch,
                             "there is no tracer, and no `context` hooks with which to "
                             "build a handler; `bringup doctor` says which to write",
                             recording, error);
    }
    const char *order = workspace_get(arena, workspace, KEY_KERNEL_REGISTERS);
    Launch wrapped = traced(arena, launch, cpu, order, stem);
    bool ran = route_run(arena, workspace, &wrapped, &recording->outcome, error);
    collect_files(arena, stem, order, recording);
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

// The files through which a runtime tells of itself.
typedef struct {
    const char *library, *code_map, *progress;
} Telling;

// A remote host mirrors the work folder alone.
static Telling telling_files(Arena *arena, const Workspace *workspace, const char *folder)
{
    const char *stem =
        format(arena, "%s/.bringup-%ld", workspace->route->is_remote ? workspace->work : folder,
               (long)getpid());
    return (Telling){format(arena, "%s-library", stem), format(arena, "%s-code-map", stem),
                     format(arena, "%s-progress", stem)};
}

static void preload_watch_library(Arena *arena, const Workspace *workspace, const char *library,
                                  Strings *environment, Recording *recording)
{
    const char *source = workspace_get(arena, workspace, KEY_WATCH_LIBRARY), *obstacle = NULL;
    if (!*source)
        return;
    const char *name = preload_name(arena, workspace, library);
    if (!name)
        obstacle = "cannot be preloaded from a folder with a space, a colon or a comma in its path";
    else if (!build_library(arena, workspace, source, library))
        obstacle = "does not build with the target's compiler";
    if (obstacle)
        strings_add(&recording->remarks,
                    format(arena, "the runtime's 'watch-library', %s, %s", source, obstacle));
    else
        strings_add(environment,
                    format(arena, "%s=%s", workspace_get(arena, workspace, KEY_PRELOAD), name));
}

// The program's own variables come last, and win.
static Launch asking_runtime(Arena *arena, const Workspace *workspace, const Launch *launch,
                             const Telling *telling, Recording *recording)
{
    Launch asking = *launch;
    asking.environment = (Strings){.arena = arena};
    if (!shell_split(workspace_get(arena, workspace, KEY_WATCH_ENVIRONMENT), &asking.environment))
        return *launch;
    preload_watch_library(arena, workspace, telling->library, &asking.environment, recording);
    if (!asking.environment.count)
        return *launch;
    strings_add(&asking.environment, format(arena, CODE_MAP_VARIABLE "=%s", telling->code_map));
    strings_add(&asking.environment, format(arena, "BRINGUP_PROGRESS=%s", telling->progress));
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
    Telling telling = telling_files(arena, workspace, folder);
    Launch asking = asking_runtime(arena, workspace, &exact, &telling, &recording);
    bool ran = run_watched(arena, workspace, &asking, &recording, error);
    // There are none unless the runtime had something to tell.
    file_move(telling.code_map, recording.code_map, &(Error){0});
    file_move(telling.progress, recording.progress, &(Error){0});
    unlink(telling.library);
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
