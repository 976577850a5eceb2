// Where qemu calls the tool, and the choice of the runs on which an event lands.
#include "interrupt.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PROLOGUE_LENGTH = 12, NEARBY = 4096, MOST_MISSES = 3 };

static struct {
    struct {
        uint64_t first, last;
    } keys[MOST_KEY_RANGES];
    size_t key_count;
    bool edges, bodies;
    unsigned long times, most;
} wanted;

static _Atomic unsigned long bodies, prologues, epilogues; // taken in this program of a sweep
static _Thread_local const Stop *previous;
static _Thread_local unsigned since_entry;

// A function was entered by a call, or from far away, as from code that is not under test.
static bool follows_entry(const Stop *stop)
{
    uint64_t end = previous ? previous->blank.address + previous->blank.size : 0;
    uint64_t distance = stop->blank.address - end;
    if (!previous || (distance && previous->calls) || distance + NEARBY > (uint64_t)2 * NEARBY)
        since_entry = 0;
    previous = stop;
    return since_entry < PROLOGUE_LENGTH && ++since_entry;
}

// An epilogue comes last, so it has a share of its own.
static bool is_wanted(const Stop *stop, const Landing *landing)
{
    bool is_named = !wanted.key_count;
    for (size_t i = 0; i < wanted.key_count && !is_named; i++)
        is_named = landing->key >= wanted.keys[i].first && landing->key <= wanted.keys[i].last;
    if (!is_named)
        return false;
    if (!wanted.most)
        return landing->is_edge ? wanted.edges : wanted.bodies;
    if (stop->is_near_return)
        return epilogues++ < 4 * wanted.most;
    return landing->is_edge ? prologues++ < 2 * wanted.most : bodies++ < wanted.most;
}

// One that has been missed is tried again at once.
static bool is_its_turn(const Landing *landing)
{
    return landing->is_due && landing->hits < wanted.times &&
           landing->tries - landing->hits < MOST_MISSES && landing->runs >> 2 * landing->hits;
}

static void land(const Stop *stop, Landing *landing)
{
    landing->tries++;
    landing->order = ++landing_log->tries;
    landing_log->last_time = events_now();
    snprintf(landing_log->last_text, LANDING_TEXT_LIMIT, "%s", stop->text);
    events_land(landing);
}

static void on_instruction(unsigned cpu, void *data)
{
    (void)cpu;
    if (events_spare_this_thread())
        return;
    int saved_errno = errno;
    Stop *stop = data;
    Landing *landing = scope_landing(stop, follows_entry(stop));
    if (!landing_log->has_listened && events_are_heeded())
        landing_log->has_listened = true;
    if (landing && landing_log->has_listened) {
        if (!landing->runs)
            landing->is_due = is_wanted(stop, landing);
        landing->runs += landing->runs < UINT32_MAX;
        if (is_its_turn(landing))
            land(stop, landing);
    }
    errno = saved_errno;
}

static void translate(QemuBlock *block)
{
    static bool has_begun;
    if (!has_begun) {
        events_take_over();
        guest_each_constant_area(scope_skip);
    }
    has_begun = true;
    Stop *stop = scope_stop(block);
    if (stop)
        qemu_plugin_register_vcpu_tb_exec_cb(block, on_instruction, 0, stop);
}

static void on_system_return(const SystemCall *call, int64_t result)
{
    (void)result;
    events_hear(call);
}

static void on_begun(uint32_t number)
{
    (void)number;
    bodies = prologues = epilogues = 0;
}

static bool start(const Arguments *arguments)
{
    const char *part = argument(arguments, "part=");
    char *at;
    for (const char *keys = argument(arguments, "keys=");
         *keys && wanted.key_count < MOST_KEY_RANGES; keys = at + (*at != '\0')) {
        wanted.keys[wanted.key_count].first = strtoull(keys, &at, 16);
        wanted.keys[wanted.key_count++].last = strtoull(at + (*at != '\0'), &at, 16);
    }
    wanted.edges = strcmp(part, "bodies") != 0;
    wanted.bodies = strcmp(part, "edges") != 0;
    wanted.times = strtoul(argument(arguments, "times="), NULL, 10);
    wanted.most = strtoul(argument(arguments, "most="), NULL, 10);
    return scope_start(arguments) && events_start(arguments);
}

const Tool interrupt_tool = {"landings=",      start, translate, events_overhear, on_system_return,
                             .begun = on_begun};
