#include "base/wait.h"

#include "base/clock.h"
#include "base/descriptor.h"
#include "base/folder.h"
#include "base/signals.h"
#include "base/system.h"
#include "base/time_credit.h"

#include <fcntl.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { DEFAULT_KEEP_LIMIT = 64 << 20 };

static const double look_interval = 0.1;

bool child_has_ended(pid_t child)
{
    siginfo_t state = {0};
    return waitid(P_PID, (id_t)child, &state, WEXITED | WNOHANG | WNOWAIT) != 0 || state.si_pid;
}

Waiter wait_begin(Arena *arena, const Command *command, int output)
{
    const Limits *limits = &command->limits;
    double now = clock_now(), never = now + 1e9;
    if (output >= 0)
        fcntl(output, F_SETFL, O_NONBLOCK);
    return (Waiter){.command = command,
                    .output = output,
                    .started = now,
                    .deadline = command->seconds > 0 ? now + command->seconds : never,
                    .next_look = limits->memory || limits->folder ? now + look_interval : never,
                    .head.arena = arena,
                    .half = (command->keep_limit ? command->keep_limit : DEFAULT_KEEP_LIMIT) / 2};
}

static void keep(Waiter *waiter, const char *bytes, size_t size)
{
    size_t room = waiter->half - waiter->head.size, taken = size < room ? size : room;
    text_add_bytes(&waiter->head, bytes, taken);
    if (taken < size && !waiter->tail)
        waiter->tail = arena_alloc(waiter->head.arena, waiter->half);
    for (size_t i = taken; i < size; i++)
        waiter->tail[(waiter->total + i) % waiter->half] = bytes[i];
    waiter->total += size;
}

// False if there was nothing; at the end of the stream it is closed as well.
static bool read_once(Waiter *waiter)
{
    char chunk[65536];
    ssize_t got = waiter->output < 0 ? 0 : read(waiter->output, chunk, sizeof chunk);
    if (got > 0)
        keep(waiter, chunk, (size_t)got);
    else if (got == 0)
        close_descriptor(&waiter->output);
    return got > 0;
}

// Bounded, since a process that has left the group may be writing still.
static void read_the_rest(Waiter *waiter)
{
    for (int reads = 0; reads < 32 && read_once(waiter); reads++)
        continue;
}

void wait_add_output(Waiter *waiter, const char *text)
{
    read_the_rest(waiter);
    keep(waiter, text, strlen(text));
}

static void check(Waiter *waiter, Limit which, bool over)
{
    if (over && !waiter->excess)
        waiter->excess = limit_describe(waiter->head.arena, &waiter->command->limits, which);
}

static void check_output(Waiter *waiter)
{
    double limit = waiter->command->limits.output;
    check(waiter, LIMIT_OUTPUT, limit && (double)waiter->total > limit);
}

static void check_folder(Waiter *waiter)
{
    double limit = waiter->command->limits.folder;
    check(waiter, LIMIT_FOLDER, limit && folder_size(waiter->command->folder, limit) >= limit);
}

// Resource limits cannot do this: qemu and the sanitizers reserve far more than they use. Where
// looking is slow it is done less often, but at least once a second.
static void look_around(Waiter *waiter)
{
    double limit = waiter->command->limits.memory, before = clock_now();
    check(waiter, LIMIT_MEMORY, limit && system_memory_of_descendants() > limit);
    check_folder(waiter);
    double pause = (clock_now() - before) * 50;
    if (pause < look_interval)
        pause = look_interval;
    if (pause > 1)
        pause = 1;
    waiter->next_look = clock_now() + pause;
}

static bool is_overdue(const Waiter *waiter)
{
    const char *credit_file = waiter->command->credit_file;
    if (clock_now() < waiter->deadline)
        return false;
    return !credit_file || time_credit_is_overdue(credit_file, waiter->deadline);
}

static double next_waking(const Waiter *waiter)
{
    double due = waiter->deadline;
    if (waiter->command->credit_file && due <= clock_now())
        due = clock_now() + look_interval;
    return due < waiter->next_look ? due : waiter->next_look;
}

Ending wait_for_child(Waiter *waiter, pid_t child)
{
    for (;;) {
        struct pollfd watched[] = {{signals_descriptor(), POLLIN, 0}, {waiter->output, POLLIN, 0}};
        if (signals_interrupted())
            return INTERRUPTED;
        if (waiter->command->call_off_file && access(waiter->command->call_off_file, F_OK) == 0)
            return INTERRUPTED;
        // Only at its end may it turn out that the time was its own.
        if (child_has_ended(child))
            return waiter->command->credit_file && is_overdue(waiter) ? TIMED_OUT : EXITED;
        if (clock_now() >= waiter->next_look)
            look_around(waiter);
        check_output(waiter);
        if (waiter->excess)
            return OVER_LIMIT;
        if (is_overdue(waiter))
            return TIMED_OUT;
        signals_poll(watched, COUNT(watched), clock_milliseconds_until(next_waking(waiter)));
        if (watched[0].revents)
            signals_drain();
        if (watched[1].revents)
            read_once(waiter);
    }
}

void wait_end(Waiter *waiter, Outcome *outcome)
{
    read_the_rest(waiter);
    close_descriptor(&waiter->output);
    check_output(waiter);
    check_folder(waiter);
    if (waiter->excess && outcome->ending != INTERRUPTED)
        outcome->ending = OVER_LIMIT;
    size_t from = waiter->half;
    if (waiter->total > 2 * waiter->half) {
        from = waiter->total - waiter->half;
        text_format(&waiter->head, "\n[%zu bytes left out]\n", from - waiter->half);
    }
    for (; waiter->tail && from < waiter->total; from++)
        text_add_char(&waiter->head, waiter->tail[from % waiter->half]);
    outcome->output = text_string(&waiter->head);
    outcome->output_size = waiter->head.size;
    outcome->excess = waiter->excess;
    outcome->seconds = clock_now() - waiter->started;
}
