// Signal numbers and sets, and the calls that send, block or wait for signals.
#include "aix-constants.h"
#include "bridge.h"
#include "signals.h"

#include <errno.h>
#include <string.h>

static const struct translation signals[] = {
    {0, 0},
    SAME_NAME(SIGHUP),
    SAME_NAME(SIGINT),
    SAME_NAME(SIGQUIT),
    SAME_NAME(SIGILL),
    SAME_NAME(SIGTRAP),
    SAME_NAME(SIGABRT),
    SAME_NAME(SIGFPE),
    SAME_NAME(SIGKILL),
    SAME_NAME(SIGBUS),
    SAME_NAME(SIGSEGV),
    SAME_NAME(SIGSYS),
    SAME_NAME(SIGPIPE),
    SAME_NAME(SIGALRM),
    SAME_NAME(SIGTERM),
    SAME_NAME(SIGURG),
    SAME_NAME(SIGSTOP),
    SAME_NAME(SIGTSTP),
    SAME_NAME(SIGCONT),
    SAME_NAME(SIGCHLD),
    SAME_NAME(SIGTTIN),
    SAME_NAME(SIGTTOU),
    SAME_NAME(SIGIO),
    SAME_NAME(SIGXCPU),
    SAME_NAME(SIGXFSZ),
    SAME_NAME(SIGWINCH),
    SAME_NAME(SIGPWR),
    SAME_NAME(SIGUSR1),
    SAME_NAME(SIGUSR2),
    SAME_NAME(SIGPROF),
    SAME_NAME(SIGVTALRM),
};

int signal_to_host(int number)
{
    if (number >= AIX_SIGRTMIN && number <= AIX_SIGRTMAX)
        return number - AIX_SIGRTMIN + SIGRTMIN;
    return value_to_host(signals, COUNT(signals), number);
}

int signal_to_aix(int number)
{
    if (number >= SIGRTMIN && number <= signal_to_host(AIX_SIGRTMAX))
        return number - SIGRTMIN + AIX_SIGRTMIN;
    return value_to_aix(signals, COUNT(signals), number);
}

static int aix_sigismember(const struct aix_sigset *set, int number)
{
    if (number < 1 || number >= AIX_NSIG)
        return fail_with(EINVAL);
    return (int)(set->words[(number - 1) / 32] >> (number - 1) % 32 & 1);
}

static int change_member(struct aix_sigset *set, int number, int wanted)
{
    int present = aix_sigismember(set, number);
    if (present < 0)
        return -1;
    set->words[(number - 1) / 32] ^= (uint32_t)(present != wanted) << (number - 1) % 32;
    return 0;
}

static int aix_sigaddset(struct aix_sigset *set, int number)
{
    return change_member(set, number, 1);
}

static int aix_sigdelset(struct aix_sigset *set, int number)
{
    return change_member(set, number, 0);
}

static int aix_sigemptyset(struct aix_sigset *set)
{
    *set = (struct aix_sigset){{0, 0}};
    return 0;
}

static int aix_sigfillset(struct aix_sigset *set)
{
    *set = (struct aix_sigset){{UINT32_MAX, UINT32_MAX}};
    return 0;
}

sigset_t signal_set_to_host(const struct aix_sigset *set)
{
    sigset_t result;
    sigemptyset(&result);
    for (int number = 1; number < AIX_NSIG; number++)
        if (aix_sigismember(set, number) && signal_to_host(number) > 0)
            sigaddset(&result, signal_to_host(number));
    return result;
}

struct aix_sigset signal_set_to_aix(const sigset_t *set)
{
    struct aix_sigset result = {{0, 0}};
    for (int number = 1; number < NSIG; number++)
        if (sigismember(set, number) == 1 && signal_to_aix(number) > 0)
            aix_sigaddset(&result, signal_to_aix(number));
    return result;
}

int aix_pthread_sigmask(int how, const struct aix_sigset *set, struct aix_sigset *old)
{
    _Static_assert(AIX_SIG_BLOCK == SIG_BLOCK && AIX_SIG_SETMASK == SIG_SETMASK,
                   "`how` is passed on");
    sigset_t host, previous;
    if (set)
        host = signal_set_to_host(set);
    int error = pthread_sigmask(how, set ? &host : NULL, &previous);
    if (!error && old)
        *old = signal_set_to_aix(&previous);
    return error;
}

static int aix_sigprocmask(int how, const struct aix_sigset *set, struct aix_sigset *old)
{
    int error = aix_pthread_sigmask(how, set, old);
    return error ? fail_with(error) : 0;
}

static int aix_sigpending(struct aix_sigset *set)
{
    sigset_t host;
    if (sigpending(&host) != 0)
        return -1;
    *set = signal_set_to_aix(&host);
    return 0;
}

static int aix_sigsuspend(const struct aix_sigset *set)
{
    sigset_t host = signal_set_to_host(set);
    return sigsuspend(&host);
}

static int aix_sigwait(const struct aix_sigset *set, int *number)
{
    sigset_t host = signal_set_to_host(set);
    int error = sigwait(&host, number);
    if (!error)
        *number = signal_to_aix(*number);
    return error;
}

static int aix_raise(int number)
{
    return raise(signal_to_host(number));
}

static int aix_kill(pid_t process, int number)
{
    return kill(process, signal_to_host(number));
}

static int aix_sigqueue(pid_t process, int number, int value)
{
    return sigqueue(process, signal_to_host(number), (union sigval){.sival_int = value});
}

static int aix_pthread_kill(pthread_t thread, int number)
{
    return pthread_kill(thread, signal_to_host(number));
}

static char *aix_strsignal(int number)
{
    return strsignal(signal_to_host(number));
}

const struct import signal_set_imports[] = {
    BRIDGED(sigismember),
    BRIDGED(sigaddset),
    BRIDGED(sigdelset),
    BRIDGED(sigemptyset),
    BRIDGED(sigfillset),
    BRIDGED(sigprocmask),
    BRIDGED(sigpending),
    BRIDGED(sigsuspend),
    BRIDGED(raise),
    BRIDGED(kill),
    BRIDGED(sigqueue),
    BRIDGED(strsignal),
    BRIDGED_STATUS(sigwait),
    BRIDGED_STATUS(pthread_kill),
    BRIDGED_STATUS(pthread_sigmask),
    {0},
};
