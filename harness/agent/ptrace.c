// Runs a program under the recorder, on a target with Linux's ptrace, and ends as it does.
//
// usage: ptrace RECORD CALLS PC-INDEX SP-INDEX SECONDS PROGRAM [ARGUMENT...]
//
// CALLS gets the opens, the mappings, some other calls, and the faults, spelt as strace spells them.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "recorder.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { GET_CALL = 0x420e, CALL_ENTRY = 1, CALL_EXIT = 2, EXIT_HUNG = 124 };

// The kernel's ptrace_syscall_info, which not every libc declares.
typedef struct {
    uint8_t stage;
    uint32_t architecture;
    uint64_t pc, sp;
    int64_t number_or_result;
    uint64_t arguments[7];
} Call;

static Tracee tracee;
static FILE *calls;
static volatile sig_atomic_t overdue;
static struct {
    long thread;
    Call call;
} entered[1024];

static bool get_registers(void *unused, long thread, RegisterSet *set)
{
    unsigned long words[MOST_REGISTERS];
    struct iovec room = {words, sizeof words};
    (void)unused;
    if (ptrace(PTRACE_GETREGSET, (pid_t)thread, (void *)NT_PRSTATUS, &room) != 0)
        return false;
    *set = (RegisterSet){.count = (int)(room.iov_len / sizeof *words)};
    for (int i = 0; i < set->count; i++)
        set->values[i] = words[i];
    return true;
}

static int open_own(const char *name)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%ld/%s", tracee.process, name);
    return open(path, O_RDONLY);
}

static bool read_memory(void *unused, uint64_t address, unsigned char *bytes, size_t size)
{
    (void)unused;
    int memory = open_own("mem");
    bool whole = pread(memory, bytes, size, (off_t)address) == (ssize_t)size;
    close(memory);
    return whole;
}

static void write_map(void *unused, FILE *to)
{
    char chunk[4096];
    (void)unused;
    int maps = open_own("maps");
    for (ssize_t got; (got = read(maps, chunk, sizeof chunk)) > 0;)
        fwrite(chunk, 1, (size_t)got, to);
    close(maps);
}

static void log_result(int64_t result)
{
    if (result < 0)
        fprintf(calls, ") = -1 %s (%s)\n", recorder_error_name((int)-result),
                strerror((int)-result));
    else
        fprintf(calls, ") = %lld\n", (long long)result);
}

static void log_open(uint64_t address, int64_t result)
{
    char path[RECORDER_PATH_SIZE] = "";
    int memory = open_own("mem");
    if (pread(memory, path, sizeof path - 1, (off_t)address) > 0) {
        fprintf(calls, "open(\"%s\"", path);
        log_result(result);
    }
    close(memory);
    if (result < 0)
        recorder_log_neighbours(calls, path);
}

// The name of a call that changes mappings or stacks, and how many arguments it has; NULL for any other.
static const char *mapping_call(long number, int *count)
{
    switch (number) {
    case SYS_mprotect:
        *count = 3;
        return "mprotect";
    case SYS_sigaltstack:
        *count = 2;
        return "sigaltstack";
    case SYS_munmap:
        *count = 2;
        return "munmap";
#ifdef SYS_mmap2
    case SYS_mmap2:
        *count = 6;
        return "mmap2";
#else
    case SYS_mmap:
        *count = 6;
        return "mmap";
#endif
    default:
        return NULL;
    }
}

// The calls that runtimes make and that systems refuse. Each is logged when it fails, and the first
// time that it works.
static void log_other_call(long number, const uint64_t *a, int64_t result)
{
#define NAMED(name)                                                                                \
    {                                                                                              \
        SYS_##name, #name, false                                                                   \
    }
    static struct {
        long number;
        const char *name;
        bool has_worked;
    } known[] = {NAMED(madvise),
                 NAMED(mremap),
                 NAMED(msync),
                 NAMED(mlock),
                 NAMED(mincore),
                 NAMED(memfd_create),
                 NAMED(membarrier),
                 NAMED(userfaultfd),
                 NAMED(prctl),
                 NAMED(personality),
                 NAMED(seccomp),
                 NAMED(perf_event_open),
                 NAMED(clone),
                 NAMED(sched_getaffinity),
                 NAMED(sched_setaffinity),
                 NAMED(sched_setscheduler),
                 NAMED(timer_create),
                 NAMED(setitimer),
                 NAMED(prlimit64),
                 NAMED(rt_sigaction),
                 NAMED(rt_sigprocmask),
                 NAMED(tgkill),
                 NAMED(rt_sigqueueinfo),
                 NAMED(getrandom),
                 NAMED(eventfd2),
                 NAMED(signalfd4),
                 NAMED(timerfd_create),
                 NAMED(epoll_create1),
                 NAMED(fallocate),
                 NAMED(pipe2),
                 NAMED(ioctl),
                 NAMED(process_vm_readv)};
    bool failed = result < 0 && result >= -4095;
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (known[i].number != number || (known[i].has_worked && !failed))
            continue;
        known[i].has_worked |= !failed;
        fprintf(calls, "%s(0x%llx, 0x%llx, 0x%llx", known[i].name, (unsigned long long)a[0],
                (unsigned long long)a[1], (unsigned long long)a[2]);
        log_result(failed ? result : 0);
    }
}

static void log_call(const Call *call, int64_t result)
{
    const uint64_t *a = call->arguments;
    long number = (long)call->number_or_result;
    if (number == SYS_openat)
        log_open(a[1], result);
#ifdef SYS_open
    if (number == SYS_open)
        log_open(a[0], result);
#endif
    int count;
    const char *name = mapping_call(number, &count);
    if (!name) {
        log_other_call(number, a, result);
        return;
    }
    bool failed = result < 0 && result >= -4095, maps = count == 6;
    if (!failed && count > 2 && a[2] & PROT_EXEC && (!maps || a[3] & (MAP_ANONYMOUS | MAP_SHARED)))
        fputs("generates code\n", calls);
    bool rounded = !maps && number != SYS_sigaltstack && a[1] % (uint64_t)sysconf(_SC_PAGESIZE);
    // With no result, the line says only that such a call works.
    if (!failed && !rounded) {
        fprintf(calls, "%s()\n", name);
        return;
    }
    fprintf(calls, "%s(", name);
    for (int i = 0; i < count; i++)
        fprintf(calls, "%s0x%llx", i ? ", " : "", (unsigned long long)a[i]);
    log_result(result);
}

static void on_call(long thread)
{
    Call call = {0};
    size_t slot = (size_t)thread % (sizeof entered / sizeof *entered);
    ptrace(GET_CALL, (pid_t)thread, (void *)sizeof call, &call);
    if (call.stage == CALL_ENTRY && call.number_or_result == SYS_exit_group)
        recorder_exit(&tracee);
    if (call.stage == CALL_ENTRY) {
        entered[slot].thread = thread;
        entered[slot].call = call;
    } else if (call.stage == CALL_EXIT && entered[slot].thread == thread) {
        log_call(&entered[slot].call, call.number_or_result);
    }
}

static void on_signal(long thread, int number)
{
    const char *name = recorder_fault_name(number);
    siginfo_t about;
    if (!name)
        return;
    if (ptrace(PTRACE_GETSIGINFO, (pid_t)thread, NULL, &about) != 0)
        return;
    fprintf(calls, "--- %s {si_code=%d", name, about.si_code);
    if (about.si_code > 0)
        fprintf(calls, ", si_addr=0x%lx", (unsigned long)about.si_addr);
    fputs("} ---\n", calls);
    recorder_signal(&tracee, thread, name);
}

static void on_alarm(int number)
{
    overdue = number;
}

static int end_hung(void)
{
    long threads[MOST_THREADS];
    setitimer(ITIMER_REAL, &(struct itimerval){{2, 0}, {2, 0}}, NULL);
    recorder_note_masks(&tracee);
    for (int i = 0, count = recorder_threads(&tracee, threads); i < count; i++)
        if (ptrace(PTRACE_INTERRUPT, (pid_t)threads[i], NULL, NULL) == 0)
            waitpid((pid_t)threads[i], NULL, __WALL);
    recorder_hang(&tracee);
    kill((pid_t)tracee.process, SIGKILL);
    return EXIT_HUNG;
}

static int follow(void)
{
    int status;
    while (!overdue) {
        pid_t thread = waitpid(-1, &status, __WALL);
        if (thread < 0 && errno != EINTR)
            return 1;
        if (thread == tracee.process && WIFEXITED(status))
            return WEXITSTATUS(status);
        if (thread == tracee.process && WIFSIGNALED(status)) {
            fflush(calls);
            signal(WTERMSIG(status), SIG_DFL);
            raise(WTERMSIG(status));
        }
        if (thread < 0 || !WIFSTOPPED(status))
            continue;
        long deliver = status >> 16 || WSTOPSIG(status) & 0x80 ? 0 : WSTOPSIG(status);
        if (WSTOPSIG(status) & 0x80)
            on_call(thread);
        else if (deliver)
            on_signal(thread, (int)deliver);
        ptrace(PTRACE_SYSCALL, thread, NULL, (void *)deliver);
    }
    return end_hung();
}

// The variables that steer the dynamic linker come with a prefix, so as not to steer this program.
static void become_program(char **words, int gate[2])
{
    static const char prefix[] = "RECORDED_";
    char byte;
    for (char **each = environ; *each; each++)
        if (strncmp(*each, prefix, sizeof prefix - 1) == 0)
            *each += sizeof prefix - 1;
    close(gate[1]);
    // execvp() would give the shell a file that the kernel refuses, such as one for another CPU.
    if (read(gate[0], &byte, 1) == 0)
        (strchr(words[0], '/') ? execv : execvp)(words[0], words);
    fprintf(stderr, "cannot run %s: %s\n", words[0], strerror(errno));
    _exit(127);
}

int main(int count, char **words)
{
    int gate[2], probe = 1;
    if (count < 7)
        return 2;
    if (pipe2(gate, O_CLOEXEC) != 0)
        return 2;
    calls = fopen(words[2], "we");
    if (!calls)
        return 2;
    tracee = (Tracee){.registers = get_registers,
                      .read = read_memory,
                      .write_map = write_map,
                      .word = sizeof(long),
                      .pc = (int)strtol(words[3], NULL, 10),
                      .sp = (int)strtol(words[4], NULL, 10),
                      .big_endian = !*(char *)&probe,
                      .record = fopen(words[1], "we")};
    if (!tracee.record)
        return 2;
    tracee.process = fork();
    if (tracee.process < 0)
        return 2;
    if (!tracee.process)
        become_program(words + 6, gate);
    fprintf(calls, "pagesize %ld\n", sysconf(_SC_PAGESIZE));
    long options =
        PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC | PTRACE_O_EXITKILL;
    ptrace(PTRACE_SEIZE, (pid_t)tracee.process, NULL, (void *)options);
    close(gate[1]);
    // It ticks on, in case the first alarm comes between two waits.
    long micro = (long)(strtod(words[5], NULL) * 1e3) % 1000 * 1000;
    struct itimerval timer = {{0, 200000}, {(time_t)strtod(words[5], NULL), micro}};
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm}, NULL);
    setitimer(ITIMER_REAL, &timer, NULL);
    return follow();
}
