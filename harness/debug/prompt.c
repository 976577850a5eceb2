#include "debug/prompt.h"

#include "base/signals.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile sig_atomic_t stub_to_interrupt;

// qemu-user's stub does not listen to gdb while the program runs, but it does stop for a signal.
// qemu 10 does not stop for SIGINT, and gdb keeps SIGTRAP from the program.
static void interrupt_stub(int number)
{
    (void)number;
    if (stub_to_interrupt > 0)
        kill(stub_to_interrupt, SIGTRAP);
}

static void give_terminal_to(pid_t group)
{
    struct sigaction before;
    sigaction(SIGTTOU, &(struct sigaction){.sa_handler = SIG_IGN}, &before);
    tcsetpgrp(STDIN_FILENO, group);
    sigaction(SIGTTOU, &before, NULL);
}

// The link's ssh is in this process group, and Ctrl-C would end it.
static bool run_in_own_group(Arena *arena, const Gdb *gdb, Outcome *outcome, Error *error)
{
    int status = 0;
    pid_t child = fork();
    if (child < 0)
        return fail(error, "cannot start a process: %s", strerror(errno));
    if (child == 0) {
        setpgid(0, 0);
        give_terminal_to(getpid());
        _exit(gdb_run(arena, gdb, 0, false, outcome, error) ? outcome->code : 1);
    }
    // No shell knows of that group, so none could resume it after Ctrl-Z.
    for (;;) {
        pid_t got = waitpid(child, &status, WUNTRACED);
        bool lives = got < 0 ? errno == EINTR : got && WIFSTOPPED(status);
        if (!lives)
            break;
        kill(-child, signals_interrupted() ? SIGKILL : SIGCONT);
    }
    give_terminal_to(getpgrp());
    *outcome = (Outcome){.ending = WIFSIGNALED(status) ? SIGNALLED : EXITED,
                         .code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status),
                         .output = ""};
    return true;
}

bool prompt_run(Arena *arena, const Workspace *workspace, const Gdb *gdb, Outcome *outcome,
                Error *error)
{
    struct sigaction before;
    stub_to_interrupt = gdb->stub;
    sigaction(SIGINT, &(struct sigaction){.sa_handler = interrupt_stub}, &before);
    bool ran = workspace->route->is_remote && tcgetpgrp(STDIN_FILENO) == getpgrp()
                   ? run_in_own_group(arena, gdb, outcome, error)
                   : gdb_run(arena, gdb, 0, false, outcome, error);
    sigaction(SIGINT, &before, NULL);
    return ran;
}
