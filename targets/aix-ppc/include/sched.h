#ifndef _H_SCHED
#define _H_SCHED

int sched_yield(void);

#endif
