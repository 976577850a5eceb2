#include "run/schedule.h"

#include "base/clock.h"
#include "base/heap.h"
#include "base/pool.h"
#include "base/signals.h"
#include "run/inputs.h"
#include "run/timings.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    size_t waiting; // prerequisites that have not ended
    size_t *dependents, dependent_count;
    double started;
    Status status;
    int weight; // with which it holds back the cells that need it
    Excuse excuse;
    const char *reason;
    size_t rung;        // the cell that its status follows from; its own index if it ran
    size_t next_parked; // its index plus one, or 0
} CellState;

// Keeps a target to its `jobs`. Cells that must wait for room are parked in a list.
typedef struct {
    const Definition *target;
    size_t limit, running;
    size_t first_parked, last_parked; // each an index plus one, or 0
} Gate;

typedef struct {
    Arena arena;
    const Plan *plan;
    const Schedule *schedule;
    Journal *journal;
    Results *results;
    CellState *cells;
    Heap ready;
    Timings timings;
    Gate *gates;
    size_t gate_count;
    Error *error;
} Scheduler;

static const char *encode(Arena *arena, const Scheduler *scheduler, size_t index,
                          const CellRun *run)
{
    Result result =
        cell_result(arena, &scheduler->plan->cells[index], run, &scheduler->schedule->cell);
    result.inputs = inputs_spelling(arena, scheduler->schedule->inputs[index]);
    return result_encode(arena, &result);
}

static const char *work(Arena *arena, size_t index, void *context)
{
    const Scheduler *scheduler = context;
    const Cell *cell = &scheduler->plan->cells[index];
    CellRun run = cell_run(arena, cell, &scheduler->schedule->cell);
    Text lines = {.arena = arena};
    for (EACH(const PartVerdict, part, run.judgement.parts, run.judgement.part_count)) {
        Arena scratch = {0};
        Result result = cell_part_result(&scratch, cell, &run, part, &scheduler->schedule->cell);
        text_format(&lines, "%s\n", result_encode(&scratch, &result));
        arena_free(&scratch);
    }
    // The holder's own comes last, so that a journal which has it has all the others.
    text_add(&lines, encode(arena, scheduler, index, &run));
    return lines.bytes;
}

static bool take_part(Scheduler *scheduler, const char *json)
{
    const ResultEntry *result = results_add(scheduler->results, json, scheduler->error);
    if (result)
        scheduler->schedule->on_result(result);
    return result != NULL;
}

// What came of interrupting a rung holds back none of the cases above it.
static bool passed_undisturbed(const ResultEntry *result)
{
    Arena scratch = {0};
    bool has_passed = result->status == STATUS_PASS ||
                      equal(result_load(&scratch, result).verdict.failure.stage, INTERRUPT_STAGE);
    arena_free(&scratch);
    return has_passed;
}

static bool take(Scheduler *scheduler, size_t index, const char *json)
{
    const ResultEntry *result = results_add(scheduler->results, json, scheduler->error);
    if (!result)
        return false;
    CellState *cell = &scheduler->cells[index];
    cell->status = result->status;
    if (cell->dependent_count && !passed_undisturbed(result))
        cell->weight = judge_need_weight(result->status);
    cell->excuse = result->excuse;
    cell->reason = result->reason;
    for (size_t i = 0; i < cell->dependent_count; i++)
        if (!--scheduler->cells[cell->dependents[i]].waiting)
            heap_add(&scheduler->ready, cell->dependents[i]);
    scheduler->schedule->on_result(result);
    return true;
}

static bool record(Scheduler *scheduler, size_t index, const char *lines)
{
    if (!journal_append(scheduler->journal, lines, scheduler->error))
        return false;
    for (const char *end; (end = strchr(lines, '\n')); lines = end + 1) {
        Arena scratch = {0};
        bool good = take_part(scheduler, copy_bytes(&scratch, lines, (size_t)(end - lines)));
        arena_free(&scratch);
        if (!good)
            return false;
    }
    return take(scheduler, index, lines);
}

static Verdict verdict_so_far(const CellState *cell)
{
    return (Verdict){cell->status, cell->reason, .excuse = cell->excuse};
}

static bool inherit(Arena *arena, Scheduler *scheduler, size_t index, Verdict *verdict)
{
    const Cell *cell = &scheduler->plan->cells[index];
    const CellState *worst = NULL;
    for (size_t i = 0; i < cell->need_count; i++) {
        const CellState *need = &scheduler->cells[cell->needs[i]];
        if (need->weight > (worst ? worst->weight : 0))
            worst = need;
    }
    if (!worst)
        return false;
    scheduler->cells[index].rung = worst->rung;
    *verdict = judge_held_back(arena, verdict_so_far(worst),
                               scheduler->plan->cells[worst->rung].subject->name,
                               verdict_so_far(&scheduler->cells[worst->rung]));
    return true;
}

static Gate *gate_of(Scheduler *scheduler, size_t index)
{
    const Lane *lane = scheduler->plan->cells[index].lane;
    for (size_t i = 0; i < scheduler->gate_count; i++)
        if (scheduler->gates[i].target == lane->target)
            return &scheduler->gates[i];
    double limit = lane->route->boots_guest ? 1 : settings_number(&lane->settings, KEY_JOBS);
    Gate *gate = APPEND(&scheduler->arena, scheduler->gates, scheduler->gate_count);
    *gate = (Gate){.target = lane->target,
                   .limit = limit >= 1 && limit < 1e6 ? (size_t)limit : SIZE_MAX};
    return gate;
}

static bool enter(Scheduler *scheduler, Pool *pool, size_t index)
{
    Gate *gate = gate_of(scheduler, index);
    if (gate->running < gate->limit) {
        gate->running++;
        scheduler->cells[index].started = clock_now();
        scheduler->schedule->on_start(&scheduler->plan->cells[index]);
        return pool_start(pool, index, scheduler->error);
    }
    if (gate->first_parked)
        scheduler->cells[gate->last_parked - 1].next_parked = index + 1;
    else
        gate->first_parked = index + 1;
    gate->last_parked = index + 1;
    return true;
}

static bool leave(Scheduler *scheduler, Pool *pool, size_t index)
{
    Gate *gate = gate_of(scheduler, index);
    size_t parked = gate->first_parked;
    gate->running--;
    if (!parked)
        return true;
    gate->first_parked = scheduler->cells[parked - 1].next_parked;
    return enter(scheduler, pool, parked - 1);
}

static bool start(Scheduler *scheduler, Pool *pool, size_t index)
{
    Arena scratch = {0};
    const Cell *cell = &scheduler->plan->cells[index];
    const Results *earlier = scheduler->schedule->earlier;
    const ResultEntry *done = earlier ? cell_find_result(earlier, cell) : NULL;
    CellRun run = {0};
    bool good;
    if (done)
        good = take(scheduler, index, spool_get(&scratch, &done->json));
    else if (cell_decided(&scratch, cell, &run.judgement.verdict) ||
             inherit(&scratch, scheduler, index, &run.judgement.verdict))
        good = record(scheduler, index, encode(&scratch, scheduler, index, &run));
    else
        good = enter(scheduler, pool, index);
    arena_free(&scratch);
    return good;
}

static bool collect(Scheduler *scheduler, Pool *pool)
{
    size_t index;
    const char *reply;
    // Each cell keeps a deadline of its own.
    if (!pool_wait(pool, 1e9, &index, &reply))
        return true;
    scheduler->schedule->on_end(&scheduler->plan->cells[index]);
    timings_note(&scheduler->timings, &scheduler->plan->cells[index],
                 clock_now() - scheduler->cells[index].started);
    CellRun lost = {.judgement.verdict = judge_untold("the process that ran this cell was killed")};
    if (!reply)
        reply = encode(&scheduler->arena, scheduler, index, &lost);
    if (!record(scheduler, index, reply))
        return false;
    return leave(scheduler, pool, index);
}

static void link_cells(Scheduler *scheduler)
{
    const Plan *plan = scheduler->plan;
    scheduler->cells = arena_alloc(&scheduler->arena, plan->cell_count * sizeof(CellState));
    for (size_t i = 0; i < plan->cell_count; i++) {
        const Cell *cell = &plan->cells[i];
        scheduler->cells[i] = (CellState){.waiting = cell->need_count, .rung = i};
        for (size_t j = 0; j < cell->need_count; j++) {
            CellState *need = &scheduler->cells[cell->needs[j]];
            *APPEND(&scheduler->arena, need->dependents, need->dependent_count) = i;
        }
    }
}

// A cell is as urgent as the longest ladder that starts with it is slow.
static void rank_cells(Scheduler *scheduler)
{
    const Plan *plan = scheduler->plan;
    float *urgency = arena_alloc(&scheduler->arena, plan->cell_count * sizeof *urgency);
    scheduler->ready = (Heap){arena_alloc(&scheduler->arena, plan->cell_count * sizeof(size_t)),
                              .urgency = urgency};
    for (size_t i = plan->cell_count; i--;) {
        const Cell *cell = &plan->cells[i];
        urgency[i] += (float)timings_expect(&scheduler->timings, cell);
        for (size_t j = 0; j < cell->need_count; j++)
            if (urgency[cell->needs[j]] < urgency[i])
                urgency[cell->needs[j]] = urgency[i];
        if (!cell->need_count)
            heap_add(&scheduler->ready, i);
    }
}

static bool take_earlier_parts(Scheduler *scheduler)
{
    const Results *earlier = scheduler->schedule->earlier;
    bool good = true;
    for (size_t i = 0; earlier && i < earlier->count && good; i++) {
        Arena scratch = {0};
        if (earlier->cells[i].is_part)
            good = take_part(scheduler, spool_get(&scratch, &earlier->cells[i].json));
        arena_free(&scratch);
    }
    return good;
}

bool schedule_run(const Plan *plan, const Schedule *schedule, Journal *journal, Results *results,
                  Error *error)
{
    Scheduler scheduler = {
        .plan = plan, .schedule = schedule, .journal = journal, .results = results, .error = error};
    scheduler.timings = timings_load(&scheduler.arena, schedule->cache);
    link_cells(&scheduler);
    rank_cells(&scheduler);
    Pool pool = pool_make(&scheduler.arena, schedule->jobs, work, &scheduler);
    bool good = take_earlier_parts(&scheduler);
    while (good && !signals_interrupted() && (pool.busy || scheduler.ready.count))
        if (pool.busy < pool.size && scheduler.ready.count)
            good = start(&scheduler, &pool, heap_take(&scheduler.ready));
        else
            good = collect(&scheduler, &pool);
    pool_stop(&pool);
    timings_save(&scheduler.timings);
    arena_free(&scheduler.arena);
    return good;
}
