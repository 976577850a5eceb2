#include "base/vigil.h"

#include "base/clock.h"
#include "base/folder.h"
#include "base/signals.h"
#include "base/system.h"

#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

enum { DEFAULT_KEEP_LIMIT = 64 << 20 };

static const double look_interval = 0.1;

Vigil vigil_begin(Arena *arena, const Command *command, int output)
{
    const Limits *limits = &command->limits;
    double now = clock_now(), never = now + 1e9;
    if (output >= 0)
        fcntl(output, F_SETFL, O_NONBLOCK);
    return (Vigil){.command = command,
                   .output = output,
                   .started = now,
                   .deadline = command->seconds > 0 ? now + command->seconds : never,
                   .next_look = limits->memory || limits->folder ? now + look_interval : never,
                   .head.arena = arena,
                   .half = (command->keep_limit ? command->keep_limit : DEFAULT_KEEP_LIMIT) / 2};
}

static void keep(Vigil *vigil, const char *bytes, size_t size)
{
    size_t room = vigil->half - vigil->head.size, taken = size < room ? size : room;
    text_add_bytes(&vigil->head, bytes, taken);
    if (taken < size && !vigil->tail)
        vigil->tail = arena_alloc(vigil->head.arena, vigil->half);
    for (size_t i = taken; i < size; i++)
        vigil->tail[(vigil->total + i) % vigil->half] = bytes[i];
    vigil->total += size;
}

// False if there was nothing; at the end of the stream it is closed as well.
static bool read_once(Vigil *vigil)
{
    char chunk[65536];
    ssize_t got = vigil->output < 0 ? 0 : read(vigil->output, chunk, sizeof chunk);
    if (got > 0)
        keep(vigil, chunk, (size_t)got);
    else if (got == 0)
        close_descriptor(&vigil->output);
    return got > 0;
}

// Bounded, since a process that has left the group may be writing still.
static void read_the_rest(Vigil *vigil)
{
    for (int reads = 0; reads < 32 && read_once(vigil); reads++)
        continue;
}

void vigil_say(Vigil *vigil, const char *text)
{
    read_the_rest(vigil);
    keep(vigil, text, strlen(text));
}

static void check(Vigil *vigil, Limit which, bool over)
{
    if (over && !vigil->excess)
        vigil->excess = limit_describe(vigil->head.arena, &vigil->command->limits, which);
}

static void check_output(Vigil *vigil)
{
    double limit = vigil->command->limits.output;
    check(vigil, LIMIT_OUTPUT, limit && (double)vigil->total > limit);
}

static void check_folder(Vigil *vigil)
{
    double limit = vigil->command->limits.folder;
    check(vigil, LIMIT_FOLDER, limit && folder_size(vigil->command->folder, limit) >= limit);
}

// Resource limits cannot do this: qemu and the sanitizers reserve far more than they use. Where
// looking is slow it is done less often, but at least once a second.
static void look_around(Vigil *vigil)
{
    double limit = vigil->command->limits.memory, before = clock_now();
    check(vigil, LIMIT_MEMORY, limit && system_memory_of_descendants() > limit);
    check_folder(vigil);
    double pause = (clock_now() - before) * 50;
    vigil->next_look = clock_now() + (pause < look_interval ? look_interval
                                      : pause < 1           ? pause
                                                            : 1);
}

Ending vigil_await(Vigil *vigil, pid_t child)
{
    for (;;) {
        struct pollfd watched[] = {{signals_descriptor(), POLLIN, 0},
                                   {vigil->output, POLLIN, 0},
                                   {signals_lifeline(), 0, 0}};
        if (signals_interrupted())
            return INTERRUPTED;
        if (process_has_ended(child))
            return EXITED;
        if (clock_now() >= vigil->next_look)
            look_around(vigil);
        check_output(vigil);
        if (vigil->excess)
            return OVER_LIMIT;
        if (clock_now() >= vigil->deadline)
            return TIMED_OUT;
        poll(watched, COUNT(watched),
             clock_milliseconds_until(vigil->deadline < vigil->next_look ? vigil->deadline
                                                                         : vigil->next_look));
        if (watched[0].revents)
            signals_drain();
        if (watched[1].revents)
            read_once(vigil);
        if (watched[2].revents)
            signals_lifeline_cut();
    }
}

void vigil_end(Vigil *vigil, Outcome *outcome)
{
    read_the_rest(vigil);
    close_descriptor(&vigil->output);
    check_output(vigil);
    check_folder(vigil);
    if (vigil->excess && outcome->ending != INTERRUPTED)
        outcome->ending = OVER_LIMIT;
    size_t from = vigil->half;
    if (vigil->total > 2 * vigil->half) {
        from = vigil->total - vigil->half;
        text_format(&vigil->head, "\n[%zu bytes left out]\n", from - vigil->half);
    }
    for (; vigil->tail && from < vigil->total; from++)
        text_add_char(&vigil->head, vigil->tail[from % vigil->half]);
    outcome->output = text_string(&vigil->head);
    outcome->output_size = vigil->head.size;
    outcome->excess = vigil->excess;
    outcome->seconds = clock_now() - vigil->started;
}
