// Bringing an event about. The plugin runs on the guest's own threads, and qemu gives each of those
// the guest's mask of signals.
#define _GNU_SOURCE
#include "../../../platform/include/bringup/interrupt.h"
#include "interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

enum {
    OWN_END = INTERRUPT_DESCRIPTOR + 1,
    SLICE_NANOSECONDS = 200000,
    PATIENCE_SECONDS = 3,
    LONGEST_HANDLER = 200
};

#define RETRY_SECONDS 0.008
#define LEAD_SECONDS 0.1

static int event_signal;
static char *credit_path;
static atomic_bool is_ready, is_over;
static _Atomic uint64_t rounds; // how often the guest has said that it is ready
static _Thread_local bool is_provoker;
static _Thread_local uint64_t stuck_in_round;
static _Thread_local struct {
    sigset_t mask; // before it
    uint64_t round;
    unsigned grace; // how many more instructions its handler may run; 0 once that has ended
} suspension;

// The collection that was asked for last, and the signals that the provoker has sent for it to the
// thread that asked.
static struct {
    _Atomic pid_t thread;
    _Atomic uint64_t signal, released_by; // the latest, and the latest when the thread was let go
    _Atomic unsigned begun, sent;
    _Atomic(Landing *) hit; // until the next signal, or the collection's end, has borne it out
    atomic_bool has_run_on; // from there
} request;

static void end_events(void)
{
    is_over = true;
}

// The guest inherits this, so the signal does no harm until it has a handler, nor afterwards.
void events_take_over(void)
{
    if (event_signal)
        signal(event_signal, SIG_IGN);
}

bool events_start(const Arguments *arguments)
{
    event_signal = (int)strtol(argument(arguments, "signal="), NULL, 10);
    credit_path = strdup(argument(arguments, "credit="));
    pthread_atfork(NULL, NULL, end_events);
    events_take_over();
    int ends[2];
    if (event_signal)
        return true;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    bool is_open = dup3(ends[0], INTERRUPT_DESCRIPTOR, O_CLOEXEC) >= 0 &&
                   dup3(ends[1], OWN_END, O_CLOEXEC) >= 0;
    close(ends[0]);
    close(ends[1]);
    return is_open;
}

// 0 if the call is not the provoker's signal to the thread that asked. The calls have other numbers
// on each CPU, but take the process first, and then the signal, or a thread and the signal.
static uint64_t signal_for_request(const SystemCall *call)
{
    if (!is_provoker || call->first != (uint64_t)getpid())
        return 0;
    if (call->second == (uint64_t)request.thread)
        return call->third;
    return call->second <= (uint64_t)SIGRTMAX ? call->second : 0;
}

// A collector that could not stop a thread sends the same signal again. If it sends another to a
// thread that has run on, then what let that thread go was no suspension.
void events_overhear(const SystemCall *call)
{
    uint64_t number = signal_for_request(call);
    if (!number)
        return;
    Landing *hit = request.has_run_on ? atomic_exchange(&request.hit, NULL) : NULL;
    if (hit && number != request.released_by) {
        hit->hits--;
        landing_log->was_misled |= request.released_by != 0;
    }
    request.signal = number;
    request.begun++;
}

void events_hear(const SystemCall *call)
{
    char text[128], *at;
    ssize_t size = 0;
    request.sent += signal_for_request(call) != 0;
    if (!event_signal && call->first == INTERRUPT_DESCRIPTOR)
        size = recv(OWN_END, text, sizeof text - 1, MSG_DONTWAIT);
    text[size > 0 ? size : 0] = '\0';
    for (const char *line = text; *line; line += strcspn(line, "\n"), line += *line != '\0') {
        if (strncmp(line, "skip ", strlen("skip ")) == 0) {
            uint64_t start = strtoull(line + strlen("skip "), &at, 16);
            scope_skip(start, strtoull(at, NULL, 16));
        } else if (strncmp(line, "ready", strlen("ready")) == 0) {
            is_provoker = true;
            request.hit = NULL;
            rounds++;
            is_ready = true;
        } else if (strncmp(line, "done", strlen("done")) == 0) {
            end_events();
        }
    }
}

bool events_are_heeded(void)
{
    struct sigaction action;
    if (!event_signal)
        return rounds;
    return sigaction(event_signal, NULL, &action) == 0 && action.sa_handler != SIG_IGN &&
           action.sa_handler != SIG_DFL;
}

// A handler has its own signal blocked. It ends soon after its collection has.
static bool is_being_suspended(void)
{
    sigset_t mask = {0};
    if (!suspension.grace)
        return false;
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    if (memcmp(&mask, &suspension.mask, sizeof mask) == 0)
        suspension.grace = 0;
    else if (suspension.round != rounds)
        suspension.grace--;
    return suspension.grace;
}

bool events_spare_this_thread(void)
{
    if (is_provoker || is_over || is_being_suspended())
        return true;
    if (request.hit && !request.has_run_on && request.thread == gettid())
        request.has_run_on = true;
    return false;
}

double events_now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void credit_time(double start)
{
    const double span[] = {start, events_now()};
    int file = open(credit_path, O_WRONLY | O_APPEND | O_CLOEXEC);
    (void)!write(file, span, sizeof span);
    close(file);
}

static bool ask(void)
{
    request.thread = gettid();
    request.signal = 0;
    request.sent = 0;
    request.has_run_on = false;
    return send(OWN_END, "!", 1, MSG_NOSIGNAL) == 1;
}

// Any other signal would let the thread run on before the collection has begun. So a timer's is never
// heard, and the rest, such as a scheduler's, wait a while for the provoker's own.
static bool takes_a_signal(sigset_t heard, double asked_at)
{
    sigaddset(&heard, SIGALRM);
    sigaddset(&heard, SIGVTALRM);
    sigaddset(&heard, SIGPROF);
    if (!request.sent && events_now() < asked_at + LEAD_SECONDS)
        sigfillset(&heard);
    return ppoll(NULL, 0, &(struct timespec){0, SLICE_NANOSECONDS}, &heard) < 0 && errno == EINTR;
}

// A thread may hold a lock that the collector waits for. It is then not held again in that round.
static bool wait_for_suspension(const sigset_t *mask, double deadline, bool *has_asked)
{
    uint64_t asked_in_round = 0;
    double asked_at = 0;
    while (!is_over && (!asked_in_round || asked_in_round == rounds)) {
        if (!asked_in_round && atomic_exchange(&is_ready, false)) {
            asked_in_round = rounds;
            asked_at = events_now();
            *has_asked = ask();
        }
        if (takes_a_signal(*mask, asked_at))
            return true;
        if (events_now() > deadline) {
            stuck_in_round = rounds;
            return false;
        }
    }
    return false;
}

// Once qemu has caught a signal it wants all others blocked, until it has delivered that one. One
// that comes before this thread has asked may be no collection's, and does not count, unless the
// provoker sends it at once: a collector that could not stop a thread tries again.
static void hold(const sigset_t *mask, Landing *landing)
{
    sigset_t all;
    double start = events_now();
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    bool has_asked = false, is_awaited = !is_ready && request.thread == gettid();
    unsigned begun = request.begun;
    bool has_come = wait_for_suspension(mask, start + PATIENCE_SECONDS, &has_asked);
    suspension.mask = *mask;
    suspension.round = rounds;
    suspension.grace = has_come ? LONGEST_HANDLER : 0;
    if (!has_come)
        pthread_sigmask(SIG_SETMASK, mask, NULL);
    credit_time(start);
    bool is_retry = is_awaited && request.begun != begun && events_now() - start < RETRY_SECONDS;
    if (!has_come || !(has_asked || is_retry))
        return;
    landing->hits++;
    request.has_run_on = false;
    request.released_by = request.signal;
    request.hit = landing;
}

// Which signal a suspension takes is the guest's affair. One that it has no use for is blocked only
// where all are, as in a handler.
void events_land(Landing *landing)
{
    sigset_t mask = {0};
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    if (sigismember(&mask, event_signal ? event_signal : SIGWINCH) || !events_are_heeded())
        return;
    if (event_signal)
        landing->hits += tgkill(getpid(), gettid(), event_signal) == 0;
    else if (stuck_in_round != rounds)
        hold(&mask, landing);
}
