#include "base/pool.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/process.h"
#include "base/signals.h"
#include "base/system.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static void (*ticker)(void);

void pool_set_ticker(void (*tick)(void))
{
    ticker = tick;
}

Pool pool_make(Arena *arena, size_t size, PoolWork *work, void *context)
{
    return (Pool){work, context, arena_alloc(arena, size * sizeof(Worker)), size, 0};
}

static void serve(const Pool *pool, int orders, int replies)
{
    // Out of the terminal's reach, so that only the parent decides when to stop.
    setsid();
    ticker = NULL;
    signals_catch_interrupts();
    signals_set_lifeline(orders);
    for (size_t i = 0; i < pool->size; i++)
        if (pool->workers[i].process) {
            close(pool->workers[i].orders);
            close(pool->workers[i].replies);
        }
    for (size_t job; !signals_interrupted() && read(orders, &job, sizeof job) == sizeof job;) {
        Arena arena = {0};
        const char *reply = pool->work(&arena, job, pool->context);
        // Its NUL, which no text can hold, tells a whole reply from the start of one.
        if (!signals_interrupted())
            write_all(replies, reply, strlen(reply) + 1);
        arena_free(&arena);
    }
    system_kill_children();
}

static bool hire(Pool *pool, Worker *worker, Error *error)
{
    int orders[2] = {-1, -1}, replies[2] = {-1, -1};
    pid_t process = -1;
    if (open_pipe(orders, error) && open_pipe(replies, error))
        process = fork();
    if (process == 0) {
        close(orders[1]);
        close(replies[0]);
        serve(pool, orders[0], replies[1]);
        _exit(0);
    }
    if (process < 0) {
        error_set(error, "cannot start a worker: %s; try a smaller -j", strerror(errno));
        close_descriptor(&orders[1]);
        close_descriptor(&replies[0]);
    }
    close_descriptor(&orders[0]);
    close_descriptor(&replies[1]);
    *worker = (Worker){process < 0 ? 0 : process, orders[1], replies[0], .busy = false};
    return process > 0;
}

bool pool_start(Pool *pool, size_t job, Error *error)
{
    Worker *worker = pool->workers;
    while (worker->busy)
        worker++;
    arena_free(&worker->arena);
    if (!worker->process && !hire(pool, worker, error))
        return false;
    worker->reply = (Text){.arena = &worker->arena};
    worker->job = job;
    worker->busy = true;
    pool->busy++;
    // If the worker has died, pool_wait() will find out.
    write_all(worker->orders, &job, sizeof job);
    return true;
}

static void dismiss(Worker *worker)
{
    close_descriptor(&worker->orders);
    close_descriptor(&worker->replies);
    process_reap(worker->process, 15);
    worker->process = 0;
}

static bool is_worker(pid_t process, const void *context)
{
    const Pool *pool = context;
    for (size_t i = 0; i < pool->size; i++)
        if (pool->workers[i].process == process)
            return true;
    return false;
}

// True once the worker's job is over.
static bool receive(const Pool *pool, Worker *worker, const char **reply)
{
    char chunk[65536];
    ssize_t got = read(worker->replies, chunk, sizeof chunk);
    *reply = NULL;
    if (got <= 0) {
        dismiss(worker);
        // If it was killed, its job's processes have come to this one.
        system_kill_strays(is_worker, pool);
        return true;
    }
    text_add_bytes(&worker->reply, chunk, (size_t)got);
    if (!chunk[got - 1])
        *reply = worker->reply.bytes;
    return *reply != NULL;
}

// A case may stop its parent, which would then keep no deadline.
static void wake_the_stopped(const Pool *pool)
{
    for (size_t i = 0; i < pool->size; i++)
        if (pool->workers[i].busy && pool->workers[i].process)
            kill(pool->workers[i].process, SIGCONT);
}

bool pool_wait(Pool *pool, double seconds, size_t *job, const char **reply)
{
    Arena scratch = {0};
    struct pollfd *watched = arena_alloc(&scratch, (pool->size + 1) * sizeof *watched);
    double deadline = clock_now() + seconds;
    size_t at = pool->size;
    while (at == pool->size && !signals_interrupted() && clock_now() < deadline) {
        for (size_t i = 0; i < pool->size; i++)
            watched[i] =
                (struct pollfd){pool->workers[i].busy ? pool->workers[i].replies : -1, POLLIN, 0};
        watched[pool->size] = (struct pollfd){signals_descriptor(), POLLIN, 0};
        int left = clock_milliseconds_until(deadline);
        if (poll(watched, pool->size + 1, left < 1000 ? left : 1000) == 0)
            wake_the_stopped(pool);
        if (ticker)
            ticker();
        if (watched[pool->size].revents)
            signals_drain();
        for (at = 0; at < pool->size; at++)
            if (watched[at].revents && receive(pool, &pool->workers[at], reply))
                break;
    }
    arena_free(&scratch);
    if (at == pool->size)
        return false;
    *job = pool->workers[at].job;
    pool->workers[at].busy = false;
    pool->busy--;
    return true;
}

void pool_stop(Pool *pool)
{
    for (size_t i = 0; i < pool->size; i++)
        if (pool->workers[i].process)
            close_descriptor(&pool->workers[i].orders);
    for (size_t i = 0; i < pool->size; i++) {
        if (pool->workers[i].process)
            dismiss(&pool->workers[i]);
        arena_free(&pool->workers[i].arena);
    }
}

const char **pool_map(Arena *arena, size_t size, size_t count, PoolWork *work, void *context)
{
    const char **replies = arena_alloc(arena, count * sizeof *replies), *reply;
    Pool pool = pool_make(arena, size, work, context);
    for (size_t next = 0, job; (next < count || pool.busy) && !signals_interrupted();) {
        if (next < count && pool.busy < pool.size)
            pool_start(&pool, next++, &(Error){0});
        else if (pool_wait(&pool, 1e9, &job, &reply))
            replies[job] = copy(arena, reply);
    }
    pool_stop(&pool);
    return replies;
}
