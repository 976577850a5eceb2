#ifndef _H_SEMAPHORE
#define _H_SEMAPHORE

#include <sys/types.h>

typedef struct {
    int __words[4];
} sem_t;

int sem_init(sem_t *, int, unsigned), sem_destroy(sem_t *), sem_getvalue(sem_t *, int *);
int sem_post(sem_t *), sem_wait(sem_t *), sem_trywait(sem_t *);
int sem_timedwait(sem_t *, const struct timespec *);

#endif
