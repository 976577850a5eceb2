#ifndef _H_SIGNAL
#define _H_SIGNAL

#include <sys/context.h>

#define SIGHUP 1
#define SIGINT 2
#define SIGQUIT 3
#define SIGILL 4
#define SIGTRAP 5
#define SIGABRT 6
#define SIGFPE 8
#define SIGKILL 9
#define SIGBUS 10
#define SIGSEGV 11
#define SIGSYS 12
#define SIGPIPE 13
#define SIGALRM 14
#define SIGTERM 15
#define SIGURG 16
#define SIGSTOP 17
#define SIGTSTP 18
#define SIGCONT 19
#define SIGCHLD 20
#define SIGTTIN 21
#define SIGTTOU 22
#define SIGIO 23
#define SIGXCPU 24
#define SIGXFSZ 25
#define SIGWINCH 28
#define SIGPWR 29
#define SIGUSR1 30
#define SIGUSR2 31
#define SIGPROF 32
#define SIGVTALRM 34
#define SIGRTMIN 50
#define SIGRTMAX 57
#define NSIG 64

#define SIG_DFL ((void (*)(int))0)
#define SIG_IGN ((void (*)(int))1)
#define SIG_ERR ((void (*)(int)) - 1)
#define SIG_BLOCK 0
#define SIG_UNBLOCK 1
#define SIG_SETMASK 2
#define SA_ONSTACK 0x1
#define SA_RESETHAND 0x2
#define SA_NOCLDSTOP 0x4
#define SA_RESTART 0x8
#define SA_SIGINFO 0x100
#define SA_NODEFER 0x200
#define SA_NOCLDWAIT 0x400
#define SS_ONSTACK 1
#define SS_DISABLE 2

// Larger than AIX's: the stack must hold Linux's signal frame too.
#define MINSIGSTKSZ 8192
#define SIGSTKSZ 32768

#define SI_USER 0
#define SI_QUEUE 71
#define BUS_ADRALN 1
#define BUS_ADRERR 2
#define BUS_OBJERR 3
#define CLD_EXITED 10
#define CLD_KILLED 11
#define CLD_DUMPED 12
#define FPE_INTDIV 20
#define FPE_INTOVF 21
#define FPE_FLTDIV 22
#define FPE_FLTOVF 23
#define FPE_FLTUND 24
#define FPE_FLTRES 25
#define FPE_FLTINV 26
#define ILL_ILLOPC 30
#define ILL_ILLOPN 31
#define ILL_ILLADR 32
#define ILL_ILLTRP 33
#define ILL_PRVOPC 34
#define SEGV_MAPERR 50
#define SEGV_ACCERR 51
#define TRAP_BRKPT 60

typedef int sig_atomic_t;
union sigval {
    int sival_int;
    void *sival_ptr;
};
typedef struct {
    int si_signo, si_errno, si_code;
    pid_t si_pid;
    uid_t si_uid;
    void *si_addr;
    int si_status;
    long si_band;
    union sigval si_value;
    int __pad[7];
} siginfo_t;
struct sigaction {
    union {
        void (*sa_handler)(int);
        void (*sa_sigaction)(int, siginfo_t *, void *);
    };
    sigset_t sa_mask;
    int sa_flags;
};

void (*signal(int, void (*)(int)))(int);
int sigaction(int, const struct sigaction *, struct sigaction *);
int sigaltstack(const stack_t *, stack_t *);
int raise(int), kill(pid_t, int), pthread_kill(pthread_t, int), sigqueue(pid_t, int, union sigval);
int sigemptyset(sigset_t *), sigfillset(sigset_t *), sigismember(const sigset_t *, int);
int sigaddset(sigset_t *, int), sigdelset(sigset_t *, int);
int sigprocmask(int, const sigset_t *, sigset_t *),
    pthread_sigmask(int, const sigset_t *, sigset_t *);
int sigpending(sigset_t *), sigsuspend(const sigset_t *), sigwait(const sigset_t *, int *);

#endif
