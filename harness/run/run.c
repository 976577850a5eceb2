#include "run/run.h"

#include "base/folder.h"
#include "base/path.h"
#include "base/system.h"
#include "cache/cache.h"
#include "origins/coverage.h"
#include "results/carried.h"
#include "results/diff.h"
#include "run/configuration.h"
#include "run/confirm.h"
#include "run/inputs.h"
#include "run/resume.h"
#include "run/suite_copy.h"

// This is done before any cell runs, so that a file which is edited meanwhile counts as changed.
static void record_basis(Run *run, Results *results)
{
    const json_t *lanes = json_object_get(results->about, "lanes");
    json_set_text(results->about, "revision", run->revision);
    json_object_set_new(results->about, "timeout", json_real(run->schedule.cell.timeout));
    if (run->baseline)
        json_set_text(results->about, "baseline", run->baseline_path);
    for (size_t i = 0; i < run->plan->lane_count; i++)
        configuration_record(json_array_get(lanes, i), run->suite, run->plan->lanes[i],
                             &run->schedule.cell);
    run->schedule.inputs = inputs_of_plan(results->arena, run->plan);
}

// The journal is written afresh, so that it says the same as results.json.
static bool carry_forward(const Run *run, Journal *journal, Results *results, Error *error)
{
    carried_take(results, run->baseline ? run->baseline : &(Results){0});
    if (run->stays_red)
        diff_note_unmended(results, run->baseline, (DiffScope){0});
    if (!json_object_get(results->about, "carried") && !run->stays_red)
        return true;
    return journal_begin(journal, results->about, results, error);
}

static bool run_cells(const Run *run, Journal *journal, Results *results, Error *error)
{
    const char *copies = path_join(run->suite->arena, journal->folder, SUITE_COPIES);
    remove_tree(copies);
    bool good = schedule_run(run->plan, &run->schedule, journal, results, error);
    if (!run->schedule.cell.keep)
        remove_tree(copies);
    return good;
}

bool run_all(Run *run, Journal *journal, Results *results, Error *error)
{
    Arena *arena = run->suite->arena;
    system_adopt_orphans();
    run->schedule.cell.folder = journal->folder;
    run->schedule.cache = run->suite->cache;
    if (!run->earlier)
        remove_tree(path_join(arena, journal->folder, COVERAGE_MAPS));
    Readiness readiness =
        lanes_ready(run->suite, &run->selection->lane, run->plan, journal->folder, run->announce);
    const char *scratch = path_join(arena, journal->folder, "cells/.versions");
    *results = (Results){.arena = arena,
                         .folder = journal->folder,
                         .about = about_run(run->plan, &run->command_line, scratch)};
    record_basis(run, results);
    if (run->earlier) {
        resume_sift(run, results);
        resume_inherit(run, results);
    }
    run->schedule.earlier = run->earlier;
    for (size_t i = 0; i < run->plan->lane_count && run->cache_size; i++)
        cache_enable(arena, run->plan->lanes[i], journal->folder);
    bool good = journal_begin(journal, results->about, run->schedule.earlier, error);
    if (good)
        good = run_cells(run, journal, results, error);
    lanes_release(&readiness);
    system_kill_children();
    results_sort(results);
    if (good && run->selection->lane.coverage)
        good = coverage_finish(run->plan, journal->folder, results->about, error);
    if (good && run->confirm)
        good = confirm_failures(run, journal, results, error);
    if (good)
        good = carry_forward(run, journal, results, error);
    if (run->cache_size)
        cache_finish(arena, run->suite->cache, journal->folder, run->cache_size);
    if (good)
        return results_write(results, journal->folder, error);
    // Keep what there is. The first error is the one to report.
    results_write(results, journal->folder, &(Error){0});
    return false;
}
