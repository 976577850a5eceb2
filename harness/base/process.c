#define _DEFAULT_SOURCE // vfork
#include "base/process.h"

#include "base/clock.h"
#include "base/path.h"
#include "base/shell.h"
#include "base/signals.h"
#include "base/wait.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

enum { ERROR_TAIL = 1200 };

const char *environment_get(const char *const *environment, const char *name)
{
    size_t length = strlen(name);
    for (const char *const *at = environment ? environment : (const char *const *)environ; *at;
         at++)
        if (strncmp(*at, name, length) == 0 && (*at)[length] == '=')
            return *at + length + 1;
    return NULL;
}

Strings environment_with(Arena *arena, const char *const *environment, const char *const *settings)
{
    Strings result = strings_of(arena, environment ? environment : (const char *const *)environ);
    for (; settings && *settings; settings++) {
        size_t length = strcspn(*settings, "=") + 1, at = 0;
        while (at < result.count && strncmp(result.items[at], *settings, length) != 0)
            at++;
        if (at < result.count)
            result.items[at] = *settings;
        else
            strings_add(&result, *settings);
    }
    return result;
}

static void detach(pid_t group)
{
    static const int inherited[] = {SIGINT, SIGQUIT, SIGHUP, SIGTERM, SIGPIPE, SIGXFSZ};
    sigset_t none;
    struct rlimit core;
    if (!group || setpgid(0, group) != 0)
        setsid();
    for (size_t i = 0; i < COUNT(inherited); i++)
        signal(inherited[i], SIG_DFL);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    getrlimit(RLIMIT_CORE, &core);
    core.rlim_cur = 0;
    setrlimit(RLIMIT_CORE, &core);
}

// Runs in the parent's memory, so it makes system calls only. Returns if it fails.
static void become(const char *program, const Command *command, const int streams[3])
{
    if (!command->attached)
        detach(command->group);
    rlim_t size = (rlim_t)command->limits.folder;
    if (size)
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){size, size});
    struct rlimit stack;
    if (command->limits.stack && getrlimit(RLIMIT_STACK, &stack) == 0) {
        stack.rlim_cur = (rlim_t)command->limits.stack;
        setrlimit(RLIMIT_STACK, &stack);
    }
    for (int i = 0; i < 3; i++) {
        int source = streams[i] < 0 ? open("/dev/null", O_RDWR | O_CLOEXEC) : streams[i];
        if (source != i && dup2(source, i) < 0)
            return;
    }
    if (command->folder && chdir(command->folder) != 0)
        return;
    execve(program, (char *const *)command->argv,
           command->environment ? (char *const *)command->environment : environ);
}

// A failed exec sends its errno back over the pipe; a good one just closes it.
static pid_t spawn(const char *program, const Command *command, const int streams[3], int report)
{
    // NOLINTBEGIN(clang-analyzer-*.vfork,clang-analyzer-unix.Vfork): fork copies page tables
    pid_t child = vfork();
    if (child == 0) {
        become(program, command, streams);
        (void)!write(report, &errno, sizeof errno);
        _exit(127);
    }
    // NOLINTEND(clang-analyzer-*.vfork,clang-analyzer-unix.Vfork)
    return child;
}

pid_t process_start(const Command *command, const int streams[3], Error *error)
{
    int report[2];
    signals_descriptor();
    if (!open_pipe(report, error))
        return -1;
    Arena scratch = {0};
    const char *name = command->argv[0], *search = environment_get(command->environment, "PATH");
    const char *program = command->program;
    if (!program)
        program = strchr(name, '/') ? name : path_find_program(&scratch, name, search);
    pid_t child = program ? spawn(program, command, streams, report[1]) : -1;
    int cause = program ? errno : ENOENT;
    close(report[1]);
    if (child > 0 && read(report[0], &cause, sizeof cause) > 0) {
        waitpid(child, NULL, 0);
        child = -1;
    }
    close(report[0]);
    arena_free(&scratch);
    if (child < 0)
        error_set(error, "cannot run %s: %s", name, strerror(cause));
    errno = cause;
    return child;
}

pid_t process_make_group(Error *error)
{
    // NOLINTBEGIN(clang-analyzer-*.vfork,clang-analyzer-unix.Vfork): as in spawn()
    pid_t leader = vfork();
    if (leader == 0) {
        setpgid(0, 0);
        _exit(0);
    }
    // NOLINTEND(clang-analyzer-*.vfork,clang-analyzer-unix.Vfork)
    if (leader < 0)
        error_set(error, "cannot start a process: %s", strerror(errno));
    return leader;
}

void process_reap(pid_t child, double seconds)
{
    double deadline = clock_now() + seconds;
    while (waitpid(child, NULL, WNOHANG) == 0) {
        if (clock_now() > deadline)
            kill(child, SIGKILL);
        clock_sleep(0.0005);
    }
}

static void finish(pid_t child, const Command *command, Outcome *outcome)
{
    int status = 0;
    kill(command->attached ? child : -child, SIGKILL);
    waitpid(child, &status, 0);
    if (outcome->ending == EXITED && WIFSIGNALED(status))
        outcome->ending = SIGNALLED;
    outcome->code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
}

bool process_run(Arena *arena, const Command *command, Outcome *outcome, Error *error)
{
    int ends[2] = {-1, -1}, shared[3] = {0, 1, 2};
    *outcome = (Outcome){.output = "", .code = 127};
    if (!command->share_streams && !open_pipe(ends, error))
        return false;
    int captured[3] = {-1, ends[1], command->drop_errors ? -1 : ends[1]};
    Waiter waiter = wait_begin(arena, command, ends[0]);
    pid_t child = process_start(command, command->share_streams ? shared : captured, error);
    close_descriptor(&ends[1]);
    if (child < 0) {
        close_descriptor(&ends[0]);
        return false;
    }
    outcome->ending = wait_for_child(&waiter, child);
    finish(child, command, outcome);
    wait_end(&waiter, outcome);
    return true;
}

const char *process_output(Arena *arena, const char *const *argv, double seconds)
{
    Command command = {.argv = argv, .seconds = seconds, .drop_errors = true};
    Outcome outcome;
    bool started = process_run(arena, &command, &outcome, &(Error){0});
    return started && outcome_succeeded(&outcome) ? outcome.output : NULL;
}

bool process_check(Arena *arena, const Command *command, Error *error)
{
    Outcome outcome;
    if (!process_run(arena, command, &outcome, error))
        return false;
    if (outcome_succeeded(&outcome))
        return true;
    size_t skipped = outcome.output_size > ERROR_TAIL ? outcome.output_size - ERROR_TAIL : 0;
    const char *tail = printable(arena, outcome.output + skipped, outcome.output_size - skipped);
    ErrorKind kind = outcome.ending == INTERRUPTED ? ERROR_INTERRUPTED : ERROR_GENERAL;
    return fail_as(error, kind, "`%.400s` failed (%s)%s%s", shell_join(arena, command->argv),
                   outcome_describe(arena, &outcome), *tail ? ":\n" : "", trim(copy(arena, tail)));
}

bool outcome_succeeded(const Outcome *outcome)
{
    return outcome->ending == EXITED && outcome->code == 0;
}

const char *outcome_describe(Arena *arena, const Outcome *outcome)
{
    switch (outcome->ending) {
    case EXITED:
        return format(arena, "exit status %d", outcome->code);
    case SIGNALLED:
        return outcome->foreign_signal ? outcome->foreign_signal
                                       : signal_name(arena, outcome->code);
    case TIMED_OUT:
        return "timed out";
    case OVER_LIMIT:
        return outcome->excess;
    default:
        return "interrupted";
    }
}
