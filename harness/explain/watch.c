#include "explain/watch.h"

#include "base/file.h"
#include "base/path.h"
#include "base/signals.h"
#include "explain/record.h"
#include "explain/stub.h"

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

static bool build_tracer(Arena *arena, const Site *site, const char *tracer)
{
    const char *folder = path_join(arena, site_get(arena, site, "installed"), "harness/agent");
    Strings arguments = {.arena = arena};
    strings_add_all(&arguments, WORDS("-O0", "-g0", "-w", "-std=gnu11", "-D_FILE_OFFSET_BITS=64",
                                      path_join(arena, folder, "ptrace.c"),
                                      path_join(arena, folder, "witness.c"), "-o", tracer));
    // A remote compiler must not be given the program's input.
    Diversion input = divert(STDIN_FILENO, path_join(arena, site->folder, "nothing"));
    Diversion errors = divert(STDERR_FILENO, path_join(arena, site->folder, "complaints"));
    Outcome outcome;
    bool built = route_compile(arena, site, &arguments, &outcome, &(Error){0}) &&
                 outcome_succeeded(&outcome);
    restore(arena, &errors, false);
    restore(arena, &input, false);
    return built;
}

static Launch traced(Arena *arena, const Launch *launch, const Cpu *cpu, const char *stem)
{
    Launch wrapped = {{.arena = arena},
                      {.arena = arena},
                      .seconds = launch->seconds ? launch->seconds + GRACE : 0};
    strings_add_all(&wrapped.argv,
                    WORDS(stem, format(arena, "%s.record", stem), format(arena, "%s.calls", stem),
                          format(arena, "%d", cpu_register_index(arena, cpu, "pc")),
                          format(arena, "%d", cpu_register_index(arena, cpu, "sp")),
                          format(arena, "%.3f", launch->seconds)));
    strings_add_all(&wrapped.argv, launch->argv.items);
    for (size_t i = 0; i < launch->environment.count; i++) {
        const char *each = launch->environment.items[i];
        strings_add(&wrapped.environment,
                    starts_with(each, "LD_") ? format(arena, "WITNESSED_%s", each) : each);
    }
    return wrapped;
}

// The files are named `stem`.record and `stem`.calls, in the folder that a remote host mirrors.
static bool run_watched(Arena *arena, const Site *site, const Launch *launch, const char *stem,
                        Outcome *outcome, Evidence *evidence, Error *error)
{
    const Cpu *cpu = &evidence->cpu;
    bool emulated = site->route == ROUTE_QEMU_USER || site->route == ROUTE_STAND_IN;
    const char *obstacle = NULL;
    if (cpu_register_index(arena, cpu, "pc") < 0 || cpu_register_index(arena, cpu, "sp") < 0)
        obstacle = "the target has no register data; give its target.ini the key 'registers'";
    else if (emulated && is_file(launch->argv.items[0]))
        return stub_watch(arena, site, launch, cpu, format(arena, "%s.record", stem),
                          format(arena, "%s.calls", stem), outcome, error);
    else if (!emulated &&
             (!equal(site_get(arena, site, "os"), "linux") || !build_tracer(arena, site, stem)))
        obstacle = "bringup's tracer does not build for this target; give `bringup explain` a core "
                   "or a backtrace";
    if (obstacle)
        strings_add(&evidence->remarks, obstacle);
    Launch wrapped = obstacle || emulated ? *launch : traced(arena, launch, cpu, stem);
    return route_run(arena, site, &wrapped, outcome, error);
}

// The stand-in's loader notes each XCOFF object as "module ADDRESS SIZE PATH".
static void name_modules(Evidence *evidence, char *notes)
{
    for (const char *line; notes && (line = next_line(&notes));) {
        char *at;
        if (!starts_with(line, "module "))
            continue;
        uint64_t start = strtoull(line + strlen("module "), &at, 16), size = strtoull(at, &at, 16);
        for (size_t i = 0; i < evidence->region_count; i++) {
            Region *region = &evidence->map[i];
            if (region->end > start && region->start < start + size) {
                region->path = region->local = path_absolute(evidence->arena, skip_space(at));
                region->offset = region->start - start;
                region->is_xcoff = true;
            }
        }
    }
}

static bool is_fault(const char *name)
{
    return strstr(" SIGSEGV SIGBUS SIGILL SIGFPE SIGTRAP SIGABRT SIGSYS", name) != NULL;
}

static void gather(Arena *arena, const Site *site, const char *stem, Outcome *outcome,
                   Evidence *evidence)
{
    const char *signal = outcome->ending == SIGNALLED ? signal_name(arena, outcome->code) : NULL;
    long ordinal = record_read(evidence, take_file(arena, format(arena, "%s.record", stem), NULL),
                               signal && is_fault(signal));
    if (!evidence->signal)
        evidence->signal = signal;
    calls_read(evidence, take_file(arena, format(arena, "%s.calls", stem), NULL), ordinal);
    if (evidence->hung_after && outcome->ending == EXITED && outcome->code == EXIT_HUNG)
        outcome->ending = TIMED_OUT;
    evidence->ending = outcome_describe(arena, outcome);
    if (site->route == ROUTE_STAND_IN)
        name_modules(evidence, file_read(arena, site->notes, FILE_LIMIT, NULL, &(Error){0}));
    unlink(stem);
}

bool watch_run(Arena *arena, const Site *site, const Launch *launch, Outcome *outcome,
               Evidence *evidence, Error *error)
{
    const char *name = format(arena, ".bringup-witness-%ld", (long)getpid());
    const char *stem =
        path_join(arena, route_is_remote(site->route) ? site->work : site->folder, name);
    Launch exact = launch_exactly(arena, launch);
    *evidence = evidence_make(arena, &site->settings, site->route);
    strings_add_all(&evidence->argv, exact.argv.items);
    strings_add_all(&evidence->environment, exact.environment.items);
    evidence->hung_after = launch->seconds;
    Diversion output = divert(STDOUT_FILENO, format(arena, "%s/%s.output", site->folder, name));
    Diversion errors = divert(STDERR_FILENO, format(arena, "%s/%s.errors", site->folder, name));
    *outcome = (Outcome){0};
    bool ran = run_watched(arena, site, &exact, stem, outcome, evidence, error);
    const char *printed = restore(arena, &output, true);
    evidence->output = format(arena, "%s%s", printed, restore(arena, &errors, true));
    gather(arena, site, stem, outcome, evidence);
    return ran;
}
