#include "results/merge.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "results/carried.h"
#include "results/mixture.h"

#include <stdlib.h>
#include <string.h>

enum { LOG_LIMIT = 16 << 20 };

static const char *about(const Results *run, const char *key)
{
    return json_get_text(run->about, key, "");
}

// A whole run is shard 1 of 1.
static long shard_number(const Results *run, bool total)
{
    const char *shard = about(run, "shard"), *slash = strchr(shard, '/');
    return slash ? strtol(total ? slash + 1 : shard, NULL, 10) : 1;
}

static bool share_a_target(const Results *a, const Results *b)
{
    Arena scratch = {0};
    Strings ours = split_words(&scratch, about(a, "targets")),
            theirs = split_words(&scratch, about(b, "targets"));
    bool shared = false;
    for (size_t i = 0; i < ours.count && !shared; i++)
        shared = strings_have(&theirs, ours.items[i]);
    arena_free(&scratch);
    return shared;
}

static bool check_pair(const Results *a, const Results *b, Error *error)
{
    bool same_cells = *about(a, "selection") && equal(about(a, "selection"), about(b, "selection"));
    const char *difference = NULL;
    if (!equal(about(a, "revision"), about(b, "revision")))
        difference = "are of different revisions";
    else if (same_cells && shard_number(a, true) != shard_number(b, true))
        difference = "were split into different numbers of shards";
    else if (!same_cells && *about(a, "shard") && *about(b, "shard") && share_a_target(a, b))
        difference = "were cut from different cases, targets, runtimes or routes";
    if (difference)
        return fail(error,
                    "mismatched shards: %s (%s) and %s (%s) %s; run them with one command line",
                    a->folder, about(a, "shard"), b->folder, about(b, "shard"), difference);
    if (same_cells && shard_number(a, false) == shard_number(b, false))
        return fail(error, "shard %ld/%ld is doubled: %s and %s; leave one out",
                    shard_number(a, false), shard_number(a, true), a->folder, b->folder);
    return true;
}

static void check_complete(const Results *runs, size_t count, const Results *run, Strings *problems)
{
    json_int_t planned = json_integer_value(json_object_get(run->about, "planned"));
    if (results_missing(run))
        strings_add(problems,
                    format(run->arena,
                           "%s is unfinished, with %zu of %lld cells; finish it with "
                           "`bringup run --resume -o %s`",
                           run->folder, results_outer_count(run), (long long)planned, run->folder));
    Text missing = {.arena = run->arena};
    for (long wanted = 1; wanted <= shard_number(run, true) && missing.size < 200; wanted++) {
        size_t at = 0;
        while (at < count && (shard_number(&runs[at], false) != wanted ||
                              !equal(about(&runs[at], "selection"), about(run, "selection"))))
            at++;
        if (at == count)
            text_format(&missing, "%s%ld/%ld", missing.size ? ", " : "", wanted,
                        shard_number(run, true));
    }
    if (missing.size)
        strings_add_once(problems, format(run->arena,
                                          "missing shard %s of the run on %s; give its folder too",
                                          missing.bytes, about(run, "targets")));
}

bool shards_check(const Results *runs, size_t count, Strings *warnings, Error *error)
{
    for (size_t i = 0; i < count; i++)
        for (size_t j = i + 1; j < count; j++) {
            if (!check_pair(&runs[i], &runs[j], error))
                return false;
            if (!mixture_check(&runs[i], &runs[j], warnings, error))
                return false;
        }
    Strings problems = {.arena = runs->arena};
    for (size_t i = 0; i < count; i++)
        check_complete(runs, count, &runs[i], &problems);
    if (problems.count)
        return fail(error, "%s", strings_join(runs->arena, &problems, "\n"));
    return true;
}

static void copy_log(const ResultEntry *cell, const char *from, const char *to)
{
    Arena scratch = {0};
    const char *log = text_or(result_load(&scratch, cell).log, "");
    const char *original = path_join(&scratch, from, log), *twin = path_join(&scratch, to, log);
    Error ignored; // a failed cell's output is in its result too, so a merge can do without logs
    // The path comes from another machine's file.
    if (starts_with(log, "cells/") && !strstr(log, "/../") && is_file(original) &&
        folder_make(path_folder(&scratch, twin), &ignored))
        file_copy(original, twin, LOG_LIMIT, &ignored);
    arena_free(&scratch);
}

static bool is_outranked(const Results *runs, size_t count, size_t own, const ResultEntry *cell)
{
    for (size_t i = 0; i < count; i++) {
        const ResultEntry *twin = results_twin(&runs[i], cell);
        if (twin && (twin->status > cell->status || (twin->status == cell->status && i < own)))
            return true;
    }
    return false;
}

static void add_lanes(json_t *lanes, const json_t *more)
{
    for (size_t i = 0; i < json_array_size(more); i++) {
        json_t *lane = json_array_get(more, i);
        size_t at = 0;
        while (at < json_array_size(lanes) &&
               !(json_equal(json_object_get(json_array_get(lanes, at), "target"),
                            json_object_get(lane, "target")) &&
                 json_equal(json_object_get(json_array_get(lanes, at), "runtime"),
                            json_object_get(lane, "runtime"))))
            at++;
        if (at == json_array_size(lanes))
            json_array_append(lanes, lane);
        // That of one shard is not the run's, and coverage.lcov stays where it is.
        json_object_del(lane, "coverage");
    }
}

void results_merge(const Results *runs, size_t count, Results *merged)
{
    json_t *lanes = json_array(), *parts = json_array(), *unmet = json_array();
    for (size_t i = 0; i < count; i++) {
        add_lanes(lanes, json_object_get(runs[i].about, "lanes"));
        json_array_extend(unmet, json_object_get(runs[i].about, "unmet"));
        json_t *part = json_copy(runs[i].about);
        json_object_del(part, "lanes");
        json_object_del(part, "carried");
        json_array_append_new(parts, part);
        for (size_t j = 0; j < runs[i].count; j++)
            if (!is_outranked(runs, count, i, &runs[i].cells[j])) {
                *APPEND(merged->arena, merged->cells, merged->count) = runs[i].cells[j];
                copy_log(&runs[i].cells[j], runs[i].folder, merged->folder);
            }
    }
    merged->about = json_copy(runs->about);
    for (const char *const *key = WORDS("carried", "unmended", "shard", "selection", "targets");
         *key; key++)
        json_object_del(merged->about, *key);
    json_object_update_new(merged->about,
                           json_pack("{sososo sI}", "lanes", lanes, "unmet", unmet, "merged", parts,
                                     "planned", (json_int_t)results_outer_count(merged)));
    results_sort(merged);
    // Only what the parts carry is older than the merged run; their cells are its own.
    for (size_t i = 0; i < count; i++)
        carried_take(merged, &(Results){.about = runs[i].about});
}
