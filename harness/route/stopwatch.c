#include "route/stopwatch.h"

#include "base/clock.h"
#include "base/descriptor.h"
#include "base/file.h"
#include "base/time_credit.h"

#include <poll.h>
#include <stdlib.h>

// What a pipe that has any room takes without blocking.
enum { OUTPUT_PIECE = 4096 };

static const double reader_patience = 0.5;

Stopwatch stopwatch_start(Arena *arena, const Workspace *workspace)
{
    Stopwatch watch = {time_credit_open(workspace_mark(arena, workspace, MARK_CREDIT)),
                       .started = clock_now()};
    time_credit_reserve(watch.file, watch.started);
    return watch;
}

// Credits the link's time up to `moment`, by when this process had been `blocked` for so long.
static void settle(Stopwatch *watch, double moment, double blocked)
{
    // A program that waits for input waits for the link, unless there was none to send it.
    double own = watch->running + (watch->hungry < watch->starved ? watch->hungry : watch->starved);
    double more = moment - watch->started - blocked - own - watch->credited;
    if (more < 0.001)
        return;
    time_credit_add(watch->file, moment - more, moment);
    watch->credited += more;
}

void stopwatch_stop(Stopwatch *watch)
{
    settle(watch, clock_now(), watch->blocked);
    close_descriptor(&watch->file);
}

void stopwatch_ask(Stopwatch *watch, Channel *channel)
{
    watch->asked = clock_now();
    watch->blocked_when_asked = watch->blocked;
    channel_send_text(channel, FRAME_TIME, "");
}

// The answer may have been long on its way, so it accounts only for the time before the question.
void stopwatch_hear(Stopwatch *watch, Channel *channel)
{
    char *rest;
    watch->running = (double)strtoul(channel->frame.data, &rest, 10) / 1000;
    watch->hungry = (double)strtoul(rest, NULL, 10) / 1000;
    settle(watch, watch->asked, watch->blocked_when_asked);
    time_credit_reserve(watch->file, watch->asked);
    watch->released = false;
    stopwatch_ask(watch, channel);
}

// While this process is blocked it hears no answer, and so must not hold the deadline off.
static void wait_for_reader(Stopwatch *watch, int descriptor)
{
    struct pollfd watched = {descriptor, POLLOUT, 0};
    double before = clock_now();
    double left = reader_patience - (watch->blocked - watch->blocked_when_asked);
    if (poll(&watched, 1, clock_milliseconds_until(before + left)) != 0)
        return;
    settle(watch, before, watch->blocked);
    time_credit_release(watch->file);
    watch->released = true;
}

void stopwatch_write(Stopwatch *watch, int descriptor, const char *bytes, size_t size)
{
    if (watch->file < 0) {
        write_all(descriptor, bytes, size);
        return;
    }
    for (size_t at = 0; at < size; at += OUTPUT_PIECE) {
        double before = clock_now();
        if (!watch->released)
            wait_for_reader(watch, descriptor);
        write_all(descriptor, bytes + at, size - at < OUTPUT_PIECE ? size - at : OUTPUT_PIECE);
        watch->blocked += clock_now() - before;
    }
}
