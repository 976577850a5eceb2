// Runs a program under the recorder, with NetBSD's ptrace, and ends as it does. Its arguments and
// its two files are those of harness/agent/ptrace.c. Registers are in the order of `struct reg`.
#include "calls.h"
#include "map.h"
#include "stops.h"

#include <sys/param.h>

#include <errno.h>
#include <fcntl.h>
#include <machine/reg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { EXIT_HUNG = 124 };

extern char **environ;

static Tracee tracee;
static FILE *calls;
static pid_t translator;
static double deadline; // or 0

static bool get_registers(void *unused, long thread, RegisterSet *set)
{
    unsigned long words[sizeof(struct reg) / sizeof(long)];
    (void)unused;
    if (ptrace(PT_GETREGS, (pid_t)tracee.process, words, (int)thread) != 0)
        return false;
    *set = (RegisterSet){.count = sizeof words / sizeof *words};
    for (int i = 0; i < set->count; i++)
        set->values[i] = words[i];
    return true;
}

static bool read_memory(void *unused, uint64_t address, unsigned char *bytes, size_t size)
{
    struct ptrace_io_desc request = {PIOD_READ_D, (void *)(uintptr_t)address, bytes, size};
    (void)unused;
    if (ptrace(PT_IO, (pid_t)tracee.process, &request, 0) != 0)
        return false;
    return request.piod_len == size;
}

// A fault is left to happen again untraced where no handler will take it. The kernel drops one that
// is masked or ignored if a tracer passes it on, so the program would spin; and without siginfo from
// ptrace, only ktrace has the address. A breakpoint does not happen again.
static bool lets_fault_repeat(const Stop *stop, int signal)
{
    static bool has_warned;
    if (!stop->is_trap || signal == SIGTRAP)
        return false;
    if (!stop_reaches_handler(&tracee, stop, signal))
        return ptrace(PT_DETACH, (pid_t)tracee.process, (void *)1, 0) == 0;
    if (!PTRACE_HAS_SIGINFO && !has_warned)
        fputs("remark before NetBSD 8 a traced program's handler is told no fault address, so this "
              "run may differ from the first\n",
              calls);
    has_warned = true;
    return false;
}

static void on_stop(int signal)
{
    static bool has_faulted;
    Stop stop = stop_examine(&tracee, signal);
    const char *fault = stop.kind == STOP_SIGNAL ? recorder_fault_name(signal) : NULL;
    if (stop.kind == STOP_EXIT)
        recorder_exit(&tracee);
    if (fault) {
        has_faulted = true;
        if (PTRACE_HAS_SIGINFO)
            calls_log_fault(calls, signal, &stop.about);
        recorder_signal(&tracee, stop.thread, fault);
        if (lets_fault_repeat(&stop, signal))
            return;
    }
    bool would_stop = signal == SIGSTOP || signal == SIGTSTP;
    stop_resume(&tracee, stop.kind == STOP_SIGNAL && !would_stop ? signal : 0, has_faulted);
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static bool is_overdue(void)
{
    return deadline && now() >= deadline;
}

static void on_alarm(int number)
{
    (void)number;
}

// An alarm ends a wait. It ticks on, in case one comes between two waits.
static void set_alarm(double seconds)
{
    struct timeval each = {(time_t)seconds, (suseconds_t)((seconds - (int)seconds) * 1e6)};
    setitimer(ITIMER_REAL, &(struct itimerval){each, each}, NULL);
}

static void finish_calls(void)
{
    set_alarm(3);
    waitpid(translator, NULL, 0);
    set_alarm(0);
}

static int end_hung(void)
{
    pid_t process = (pid_t)tracee.process;
    int status;
    set_alarm(5);
    kill(process, SIGSTOP);
    if (waitpid(process, &status, 0) == process && WIFSTOPPED(status))
        recorder_hang(&tracee);
    // On old kernels, PT_KILL leaves a program's sleeping threads asleep.
    ptrace(PT_DETACH, process, (void *)1, 0);
    kill(process, SIGKILL);
    set_alarm(1);
    waitpid(process, NULL, 0);
    finish_calls();
    return EXIT_HUNG;
}

static int end_as(int status)
{
    finish_calls();
    if (WIFEXITED(status))
        return WEXITSTATUS(status);
    signal(WTERMSIG(status), SIG_DFL);
    raise(WTERMSIG(status));
    return 1;
}

static int follow(void)
{
    while (!is_overdue()) {
        int status;
        if (waitpid((pid_t)tracee.process, &status, 0) < 0) {
            if (errno != EINTR)
                return 1;
            // On old kernels, a program that exits while another of its threads stops for the tracer
            // does neither. It keeps its exit status when it is killed.
            if (stop_is_exiting(&tracee))
                kill((pid_t)tracee.process, SIGKILL);
        } else if (WIFSTOPPED(status)) {
            on_stop(WSTOPSIG(status));
        } else {
            return end_as(status);
        }
    }
    return end_hung();
}

// PaX MPROTECT is lifted from a program that is traced as it starts, and its rerun would then not
// fail as it did. So it is stopped once it has started, of which the kernel tells no one unasked.
// False if it has ended instead.
static bool attach(int *status)
{
    pid_t process = (pid_t)tracee.process;
    while (!is_overdue() && waitpid(process, status, WUNTRACED | WNOHANG) == 0)
        usleep(1000);
    if (!is_overdue() && !WIFSTOPPED(*status))
        return false;
    stop_at_exec(process, false);
    if (ptrace(PT_ATTACH, process, NULL, 0) != 0)
        kill(process, SIGCONT);
    return true;
}

// The variables that steer the dynamic linker come with a prefix, so as not to steer this program.
static void become_program(char **words, int records)
{
    static const char prefix[] = "RECORDED_";
    for (char **each = environ; *each; each++)
        if (strncmp(*each, prefix, sizeof prefix - 1) == 0)
            *each += sizeof prefix - 1;
    calls_start(records);
    stop_at_exec(getpid(), true);
    execvp(words[0], words);
    fprintf(stderr, "cannot run %s: %s\n", words[0], strerror(errno));
    _exit(127);
}

// The kernel holds the program up if nothing reads its records, so a process does only that.
static bool start_processes(char **words)
{
    int records[2];
    if (pipe2(records, O_CLOEXEC) != 0)
        return false;
    translator = fork();
    if (!translator) {
        close(records[1]);
        calls_translate(records[0], calls, !PTRACE_HAS_SIGINFO);
        _exit(0);
    }
    close(records[0]);
    tracee.process = translator < 0 ? -1 : fork();
    if (!tracee.process)
        become_program(words, records[1]);
    close(records[1]);
    return tracee.process > 0;
}

static FILE *create(const char *path, int flags)
{
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | flags, 0600);
    return file < 0 ? NULL : fdopen(file, "w");
}

int main(int count, char **words)
{
    if (count < 7)
        return 2;
    tracee = (Tracee){.context = &tracee,
                      .registers = get_registers,
                      .read = read_memory,
                      .write_map = map_write,
                      .threads = stop_list_threads,
                      .word = sizeof(long),
                      .pc = (int)strtol(words[3], NULL, 10),
                      .sp = (int)strtol(words[4], NULL, 10),
                      .big_endian = BYTE_ORDER == BIG_ENDIAN,
                      .record = create(words[1], 0)};
    // Two processes add to it, a line at a time.
    calls = create(words[2], O_APPEND);
    if (!tracee.record || !calls)
        return 2;
    setvbuf(calls, NULL, _IOLBF, BUFSIZ);
    fprintf(calls, "pagesize %ld\n", sysconf(_SC_PAGESIZE));
    if (!start_processes(words + 6))
        return 2;
    struct sigaction action = {.sa_flags = 0};
    action.sa_handler = on_alarm;
    sigaction(SIGALRM, &action, NULL);
    double seconds = strtod(words[5], NULL);
    deadline = seconds ? now() + seconds : 0;
    set_alarm(0.1);
    int status = 0;
    return attach(&status) ? follow() : end_as(status);
}
