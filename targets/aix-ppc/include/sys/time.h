#ifndef _H_SYS_TIME
#define _H_SYS_TIME

#include <time.h>

#define ITIMER_REAL 0
#define ITIMER_VIRTUAL 1
#define ITIMER_PROF 2

struct itimerval {
    struct timeval it_interval, it_value;
};

int gettimeofday(struct timeval *, void *), getitimer(int, struct itimerval *);
int setitimer(int, const struct itimerval *, struct itimerval *);

#endif
