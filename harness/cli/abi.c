#include "abi/abi.h"
#include "base/clock.h"
#include "base/path.h"
#include "base/signals.h"
#include "base/system.h"
#include "cli/outputs.h"
#include "run/about.h"
#include "setup/ready.h"
#include "sweep/sweep.h"

#include <stdlib.h>

enum { COUNT_LIMIT = 1000000 };

typedef struct {
    uint64_t seed;
    size_t count;
    const char *native_flags;
    Sweep sweep; // what all lanes share
} AbiRequest;

static bool make_sweep(Invocation *invocation, const AbiRequest *request, const Lane *lane,
                       Sweep *sweep)
{
    Arena *arena = invocation->arena;
    *sweep = request->sweep;
    sweep->lane = lane;
    sweep->names.arena = arena;
    sweep->scope = format(arena, "%zu signatures", request->count);
    if (!abi_generator(arena, lane, request->native_flags, &sweep->generator, &invocation->error))
        return false;
    sweep->checks =
        abi_checks(arena, &sweep->generator, request->seed, request->count, &sweep->names);
    return true;
}

static bool plan_sweep(Invocation *invocation, Plan *plan)
{
    Selection *selection = &invocation->selection;
    if (!selection->targets.count || selection->paths.count)
        return fail(&invocation->error,
                    "give a target and a runtime: bringup abi -t TARGET -r RUNTIME");
    if (!selection->runtimes.count)
        selection->runtimes = split_words(invocation->arena, "c");
    if (!plan_lanes(&invocation->suite, selection, plan, &invocation->error))
        return false;
    for (size_t i = 0; i < plan->lane_count; i++) {
        const Lane *lane = plan->lanes[i];
        if (plan->lane_count == 1 && lane->unavailable)
            return fail(&invocation->error, "%s: %s", lane->target->name, lane->unavailable);
        if (plan->lane_count == 1 && !lane->route->runs_programs)
            return fail(&invocation->error,
                        "%s runs nothing on the build-only route; give --host %s=DEST",
                        lane->target->name, lane->target->name);
        if (!lane->route->runs_programs)
            plan->lanes[i]->unavailable = lane->route->meaning;
        if (!abi_generator(invocation->arena, lane, "", &(Generator){0}, &invocation->error))
            return false;
    }
    return true;
}

static int sweep_lanes(Invocation *invocation, const AbiRequest *request, const Plan *plan,
                       Journal *journal)
{
    Arena *arena = invocation->arena;
    Error *error = &invocation->error;
    double started = clock_now();
    Strings command_line = cli_command_line(invocation);
    Readiness readiness = lanes_ready(&invocation->suite, &invocation->selection.lane, plan,
                                      journal->folder, cli_announce);
    Results results = {arena, .folder = journal->folder,
                       .about = about_run(plan, &command_line,
                                          path_join(arena, journal->folder, "cells/.versions"))};
    bool good = journal_begin(journal, results.about, NULL, error);
    for (size_t i = 0; i < plan->lane_count && good && !signals_interrupted(); i++) {
        Sweep sweep;
        good = make_sweep(invocation, request, plan->lanes[i], &sweep);
        if (good)
            good = sweep_run(&sweep, journal, &results, error);
    }
    lanes_release(&readiness);
    system_kill_children();
    json_object_set_new(results.about, "planned", json_integer((json_int_t)results.count));
    results_sort(&results);
    if (good)
        good = results_write(&results, journal->folder, error);
    int status = outputs_finish(&results, NULL, started, good, error);
    results_free(&results);
    return status;
}

int command_abi(Invocation *invocation)
{
    const char *seed = "1", *output = NULL;
    double count = 200, jobs = system_processors();
    bool no_shrink = false;
    AbiRequest request = {.native_flags = "", .sweep.announce = cli_announce};
    const Option table[] = {
        {"--seed", 0, "N", "which random signatures (default: 1)", .text = &seed},
        {"--count", 0, "N", "how many signatures (default: 200)", .number = &count, .whole = true},
        {"--output", 'o', "DIR", "the run's folder (default: a dated one in reports/)",
         .text = &output},
        {"--jobs", 'j', "N", "processes at a time (default: the number of CPUs)", .number = &jobs,
         .whole = true},
        {"--native-cflags", 0, "FLAGS", "add flags to the compiler for C's side alone",
         .text = &request.native_flags},
        {"--no-shrink", 0, NULL, "only say which signatures fail", .flag = &no_shrink},
        {0},
    };
    Plan plan;
    Journal journal;
    char *end;
    cli_add_lane_options(invocation);
    cli_start(invocation, table);
    request.seed = strtoull(seed, &end, 0);
    if (end == seed || *end || count > COUNT_LIMIT) {
        error_set(&invocation->error, "--seed needs a whole number, and --count one up to %d",
                  COUNT_LIMIT);
        return cli_fail(&invocation->error, EXIT_USAGE);
    }
    if (!plan_sweep(invocation, &plan) || !outputs_open(invocation, output, &journal))
        return cli_fail(&invocation->error, EXIT_USAGE);
    request.count = (size_t)count;
    request.sweep.jobs = jobs < JOB_LIMIT ? (size_t)jobs : JOB_LIMIT;
    request.sweep.shrink = !no_shrink;
    request.sweep.cell = cli_cell_options(invocation, journal.folder, 0);
    request.sweep.cell.no_evidence = true;
    signals_catch_interrupts();
    system_adopt_orphans();
    int status = sweep_lanes(invocation, &request, &plan, &journal);
    journal_close(&journal);
    if (signals_interrupted())
        signals_raise(signals_interrupted());
    return status;
}
