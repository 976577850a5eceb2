// Worker processes that each do one numbered job at a time. A worker whose parent dies, even by
// SIGKILL, sees that as an interrupt, and so ends its job's processes before it goes.
#ifndef BASE_POOL_H
#define BASE_POOL_H

#include "base/error.h"
#include "base/text.h"

#include <sys/types.h>

// Runs in a worker, with the memory that the parent had at pool_start(). Returns its reply.
typedef const char *PoolWork(Arena *arena, size_t job, void *context);

typedef struct {
    pid_t process;
    int orders, replies;
    bool busy;
    size_t job;
    Arena arena;
    Text reply;
} Worker;

typedef struct {
    PoolWork *work;
    void *context;
    Worker *workers;
    size_t size, busy;
} Pool;

// Has `tick` called about once a second while this process waits for any pool. Its workers do not
// inherit that. NULL ends it.
void pool_set_ticker(void (*tick)(void));

Pool pool_make(Arena *arena, size_t size, PoolWork *work, void *context);

// Call only while pool->busy < pool->size.
bool pool_start(Pool *pool, size_t job, Error *error);

// Waits for a job to end. *reply lasts until the next pool_start(), and is NULL if the worker
// died. False on an interrupt, or if `seconds` pass first.
bool pool_wait(Pool *pool, double seconds, size_t *job, const char **reply);

// Interrupts the jobs that are left, and waits for the workers to go.
void pool_stop(Pool *pool);

// Does jobs 0 to count - 1, `size` at a time, and returns their replies. Each job must keep a deadline
// of its own. A reply is NULL if its worker died, or if an interrupt came first.
const char **pool_map(Arena *arena, size_t size, size_t count, PoolWork *work, void *context);

#endif
