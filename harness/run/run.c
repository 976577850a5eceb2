#include "run/run.h"

#include "base/path.h"
#include "base/system.h"
#include "cache/cache.h"
#include "run/about.h"
#include "run/confirm.h"

bool run_all(Run *run, Journal *journal, Results *results, Error *error)
{
    Arena *arena = run->suite->arena;
    system_adopt_orphans();
    run->schedule.cell.folder = journal->folder;
    run->schedule.cache = run->suite->cache;
    Readiness readiness =
        lanes_ready(run->suite, &run->selection->lane, run->plan, journal->folder, run->announce);
    const char *scratch = path_join(arena, journal->folder, "cells/.versions");
    *results = (Results){.arena = arena,
                         .folder = journal->folder,
                         .about = about_run(run->plan, &run->command_line, scratch)};
    json_set_text(results->about, "revision", run->revision);
    // A run that is taken up again is still the same run, with the same command.
    if (run->schedule.earlier && run->schedule.earlier->about) {
        json_object_set(results->about, "command",
                        json_object_get(run->schedule.earlier->about, "command"));
        json_object_set(results->about, "started",
                        json_object_get(run->schedule.earlier->about, "started"));
    }
    for (size_t i = 0; i < run->plan->lane_count && run->cache_size; i++)
        cache_enable(arena, run->plan->lanes[i], journal->folder);
    bool good = journal_begin(journal, results->about, run->schedule.earlier, error);
    if (good)
        good = schedule_run(run->plan, &run->schedule, journal, results, error);
    lanes_release(&readiness);
    system_kill_children();
    results_sort(results);
    if (good && run->confirm)
        good = confirm_failures(run, journal, results, error);
    if (run->cache_size)
        cache_finish(arena, run->suite->cache, journal->folder, run->cache_size);
    if (good)
        return results_write(results, journal->folder, error);
    // Keep what there is. The first error is the one to report.
    results_write(results, journal->folder, &(Error){0});
    return false;
}
