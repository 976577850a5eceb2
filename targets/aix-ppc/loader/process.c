// Processes, limits and clocks.
#include "aix-constants.h"
#include "bridge.h"
#include "signals.h"

#include <errno.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static const struct translation limits[] = {
    SAME_NAME(RLIMIT_CPU),   SAME_NAME(RLIMIT_FSIZE),  SAME_NAME(RLIMIT_DATA),
    SAME_NAME(RLIMIT_STACK), SAME_NAME(RLIMIT_CORE),   SAME_NAME(RLIMIT_RSS),
    SAME_NAME(RLIMIT_AS),    SAME_NAME(RLIMIT_NOFILE),
};

static int wait_status_to_aix(int status)
{
    if (WIFSIGNALED(status)) {
        int number = signal_to_aix(WTERMSIG(status)) & 0x3f;
        return number << 16 | number;
    }
    if (WIFSTOPPED(status))
        return (signal_to_aix(WSTOPSIG(status)) & 0x3f) << 8 | 0x7f;
    return status;
}

static pid_t aix_waitpid(pid_t process, int *status, int options)
{
    pid_t result = waitpid(process, status, options);
    if (result > 0 && status)
        *status = wait_status_to_aix(*status);
    return result;
}

static pid_t aix_wait(int *status)
{
    return aix_waitpid(-1, status, 0);
}

static long aix_sysconf(int name)
{
    static const struct translation names[] = {
        SAME_NAME(_SC_CLK_TCK),          SAME_NAME(_SC_OPEN_MAX),         SAME_NAME(_SC_PAGESIZE),
        SAME_NAME(_SC_NPROCESSORS_CONF), SAME_NAME(_SC_NPROCESSORS_ONLN),
    };
    return sysconf(value_to_host(names, COUNT(names), name));
}

static rlim_t limit_to_aix(rlim_t limit)
{
    return limit > AIX_RLIM_INFINITY ? AIX_RLIM_INFINITY : limit;
}

static rlim_t limit_to_host(rlim_t limit)
{
    return limit >= AIX_RLIM_INFINITY ? RLIM_INFINITY : limit;
}

static int aix_getrlimit(int resource, struct rlimit *limit)
{
    if (getrlimit(value_to_host(limits, COUNT(limits), resource), limit) != 0)
        return -1;
    *limit = (struct rlimit){limit_to_aix(limit->rlim_cur), limit_to_aix(limit->rlim_max)};
    return 0;
}

static int aix_setrlimit(int resource, const struct rlimit *limit)
{
    struct rlimit host = {limit_to_host(limit->rlim_cur), limit_to_host(limit->rlim_max)};
    return setrlimit(value_to_host(limits, COUNT(limits), resource), &host);
}

int clock_to_host(int clock)
{
    static const struct translation clocks[] = {
        SAME_NAME(CLOCK_REALTIME),
        SAME_NAME(CLOCK_MONOTONIC),
        SAME_NAME(CLOCK_PROCESS_CPUTIME_ID),
        SAME_NAME(CLOCK_THREAD_CPUTIME_ID),
    };
    return value_to_host(clocks, COUNT(clocks), clock);
}

static int aix_clock_gettime(long long clock, struct timespec *time)
{
    return clock_gettime(clock_to_host((int)clock), time);
}

static int aix_clock_getres(long long clock, struct timespec *time)
{
    return clock_getres(clock_to_host((int)clock), time);
}

const struct import process_imports[] = {
    BRIDGED(waitpid),
    BRIDGED(wait),
    BRIDGED(sysconf),
    BRIDGED(getrlimit),
    BRIDGED(setrlimit),
    BRIDGED(clock_gettime),
    BRIDGED(clock_getres),
    VARIABLE(environ),
    VARIABLE(optarg),
    VARIABLE(optind),
    VARIABLE(opterr),
    VARIABLE(optopt),
    DIRECT(fork),
    DIRECT(getpid),
    DIRECT(getppid),
    DIRECT(getuid),
    DIRECT(geteuid),
    DIRECT(getgid),
    DIRECT(getegid),
    DIRECT(getpagesize),
    DIRECT(getopt),
    DIRECT(getrusage),
    DIRECT(gettimeofday),
    DIRECT(getitimer),
    DIRECT(setitimer),
    DIRECT(_exit),
    DIRECT(sleep),
    DIRECT(alarm),
    DIRECT(usleep),
    DIRECT(pause),
    DIRECT(time),
    DIRECT(mktime),
    DIRECT(clock),
    DIRECT(difftime),
    DIRECT(gmtime),
    DIRECT(gmtime_r),
    DIRECT(localtime),
    DIRECT(localtime_r),
    DIRECT(asctime),
    DIRECT(ctime),
    DIRECT(strftime),
    DIRECT(nanosleep),
    {0},
};
