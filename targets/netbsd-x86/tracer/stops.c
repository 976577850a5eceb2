#include "stops.h"

#include <string.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <sys/sysctl.h>

#ifdef PT_LWPNEXT
static unsigned long long first_signals(const sigset_t *set)
{
    return (unsigned long long)set->__bits[1] << 32 | set->__bits[0];
}

int stop_list_threads(void *context, long threads[MOST_THREADS])
{
    Tracee *tracee = context;
    struct ptrace_lwpstatus status = {0};
    int count = 0;
    while (count < MOST_THREADS) {
        if (ptrace(PT_LWPNEXT, (pid_t)tracee->process, &status, sizeof status) != 0)
            break;
        if (!status.pl_lwpid)
            break;
        tracee->masks[count] = (SignalMasks){status.pl_lwpid, first_signals(&status.pl_sigmask),
                                             first_signals(&status.pl_sigpend)};
        threads[count++] = status.pl_lwpid;
    }
    return count;
}
#else
static bool next_thread(const Tracee *tracee, struct ptrace_lwpinfo *info)
{
    if (ptrace(PT_LWPINFO, (pid_t)tracee->process, info, sizeof *info) != 0)
        return false;
    return info->pl_lwpid != 0;
}

int stop_list_threads(void *tracee, long threads[MOST_THREADS])
{
    struct ptrace_lwpinfo info = {0};
    int count = 0;
    while (count < MOST_THREADS && next_thread(tracee, &info))
        threads[count++] = info.pl_lwpid;
    return count;
}
#endif

#ifdef PT_GET_SIGINFO
static StopKind kind_of_trap(const siginfo_t *about)
{
    if (about->si_code == TRAP_EXEC)
        return STOP_EXEC;
#ifdef si_sysnum
    if (about->si_code == TRAP_SCE && about->si_sysnum == SYS_exit)
        return STOP_EXIT;
    if (about->si_code == TRAP_SCE || about->si_code == TRAP_SCX)
        return STOP_SYSTEM_CALL;
#endif
    return STOP_SIGNAL;
}

Stop stop_examine(Tracee *tracee, int signal)
{
    ptrace_siginfo_t info;
    long threads[MOST_THREADS];
    memset(&info, 0, sizeof info);
    ptrace(PT_GET_SIGINFO, (pid_t)tracee->process, &info, sizeof info);
    Stop stop = {STOP_SIGNAL, info.psi_lwpid, .about = info.psi_siginfo};
    stop.is_trap = stop.about.si_code > 0 && stop.about.si_code != SI_NOINFO;
    if (signal == SIGTRAP)
        stop.kind = kind_of_trap(&stop.about);
    if (!stop.thread && stop_list_threads(tracee, threads) == 1)
        stop.thread = threads[0];
    return stop;
}
#else
// A thread that has just called _lwp_kill(itself, signal) has both arguments on its stack.
static bool has_raised(const Tracee *tracee, long thread, int signal)
{
    RegisterSet set;
    long words[3];
    if (!tracee->registers(tracee->context, thread, &set))
        return false;
    if (!tracee->read(tracee->context, set.values[tracee->sp], (unsigned char *)words,
                      sizeof words))
        return false;
    return words[1] == thread && words[2] == signal;
}

Stop stop_examine(Tracee *tracee, int signal)
{
    struct ptrace_lwpinfo info = {0};
    Stop stop = {STOP_SIGNAL};
    long last = 0;
    int count = 0;
    for (; next_thread(tracee, &info); count++) {
        last = info.pl_lwpid;
        if (info.pl_event == PL_EVENT_SIGNAL)
            return (Stop){STOP_SIGNAL, last, .is_trap = true};
        if (has_raised(tracee, last, signal))
            stop.thread = last;
    }
    if (signal == SIGTRAP && !stop.thread)
        stop.kind = STOP_EXEC;
    if (count == 1)
        stop.thread = last;
    return stop;
}
#endif

static bool ask_about(const Tracee *tracee, struct kinfo_proc2 *about)
{
    int name[] = {CTL_KERN, KERN_PROC2, KERN_PROC_PID, (int)tracee->process, sizeof *about, 1};
    size_t size = sizeof *about;
    return sysctl(name, sizeof name / sizeof *name, about, &size, NULL, 0) == 0 && size;
}

bool stop_is_exiting(const Tracee *tracee)
{
    struct kinfo_proc2 about;
    return ask_about(tracee, &about) && about.p_flag & P_WEXIT;
}

bool stop_reaches_handler(Tracee *tracee, const Stop *stop, int signal)
{
    struct kinfo_proc2 about;
    long threads[MOST_THREADS];
    if (!ask_about(tracee, &about))
        return true;
    // The process's mask is the union of its threads', and so tells only where there is one.
    int count = stop_list_threads(tracee, threads);
    unsigned long long blocked = count == 1 ? about.p_sigmask.__bits[0] : 0;
    for (int i = 0; i < count; i++)
        if (tracee->masks[i].thread == stop->thread)
            blocked = tracee->masks[i].blocked;
    return (about.p_sigcatch.__bits[0] & ~blocked) >> (signal - 1) & 1;
}

void stop_at_exec(pid_t process, int is_wanted)
{
    int name[] = {CTL_PROC, process, PROC_PID_STOPEXEC};
    sysctl(name, sizeof name / sizeof *name, NULL, NULL, &is_wanted, sizeof is_wanted);
}

void stop_resume(const Tracee *tracee, int signal, bool watch_exit)
{
#ifndef si_sysnum
    watch_exit = false;
#endif
    ptrace(watch_exit ? PT_SYSCALL : PT_CONTINUE, (pid_t)tracee->process, (void *)1, signal);
}
