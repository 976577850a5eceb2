#include "results/results.h"

#include "base/file.h"
#include "base/path.h"

#include <stdlib.h>
#include <string.h>

// Neighbouring cells mostly share their target and runtime, so they share the strings too.
static const char *shared_copy(Arena *arena, const char *text, const char *neighbours)
{
    return equal(text, neighbours) ? neighbours : copy(arena, text);
}

const ResultEntry *results_add(Results *results, const char *json, Error *error)
{
    Arena scratch = {0}, *arena = results->arena;
    Result result;
    if (!result_decode(&scratch, json, &result)) {
        arena_free(&scratch);
        error_set_as(error, ERROR_MALFORMED,
                     "a cell needs a case, a target, a runtime, and a known route and status");
        return NULL;
    }
    const Verdict *verdict = &result.verdict;
    ResultEntry last = results->count ? results->cells[results->count - 1] : (ResultEntry){0};
    ResultEntry *entry = APPEND(arena, results->cells, results->count);
    *entry =
        (ResultEntry){.name = copy(arena, result.name),
                      .target = shared_copy(arena, result.target, last.target),
                      .runtime = shared_copy(arena, result.runtime, last.runtime),
                      .reason = shared_copy(arena, text_or(verdict->reason, ""), last.reason),
                      .json = spool_put(arena, &results->spool, json),
                      .route = result.route,
                      .status = verdict->status,
                      .excuse = verdict->excuse,
                      .seconds = (float)verdict->seconds,
                      .is_part = result.file != NULL,
                      .is_summed = result.is_summed,
                      .follows_parts = verdict->follows_parts,
                      .has_hits = result.explanation.hits_count,
                      .has_details = verdict->status != STATUS_PASS || verdict->runs ||
                                     result.explanation.hits_count || result.confirmation.summary};
    arena_free(&scratch);
    return entry;
}

void results_free(Results *results)
{
    json_decref(results->about);
    results->about = NULL;
    spool_close(&results->spool);
}

static int compare_results(const void *first, const void *second)
{
    const ResultEntry *a = first, *b = second;
    int order = strcmp(a->name, b->name);
    if (!order)
        order = strcmp(a->target, b->target);
    return order ? order : strcmp(a->runtime, b->runtime);
}

void results_sort(Results *results)
{
    if (results->count)
        qsort(results->cells, results->count, sizeof *results->cells, compare_results);
}

ResultEntry *results_find(const Results *results, const char *name, const char *target,
                          const char *runtime)
{
    ResultEntry wanted = {.name = name, .target = target, .runtime = runtime};
    return results->count
               ? bsearch(&wanted, results->cells, results->count, sizeof wanted, compare_results)
               : NULL;
}

const ResultEntry *results_twin(const Results *results, const ResultEntry *cell)
{
    return results_find(results, cell->name, cell->target, cell->runtime);
}

const json_t *results_lane(const Results *results, const char *target, const char *runtime)
{
    const json_t *lanes = json_object_get(results->about, "lanes");
    for (size_t i = 0; i < json_array_size(lanes); i++)
        if (equal(json_get_text(json_array_get(lanes, i), "target", NULL), target) &&
            (!runtime || equal(json_get_text(json_array_get(lanes, i), "runtime", NULL), runtime)))
            return json_array_get(lanes, i);
    return NULL;
}

static void add_unmatched(json_t *ours, const json_t *theirs, Strings *differences)
{
    const char *key;
    json_t *value;
    json_object_foreach(ours, key, value)
    {
        if (!json_equal(value, json_object_get(theirs, key)))
            strings_add_once(differences, copy(differences->arena, key));
    }
}

void lanes_compare(const json_t *a, const json_t *b, const char *object, Strings *differences)
{
    add_unmatched(json_object_get(a, object), json_object_get(b, object), differences);
    add_unmatched(json_object_get(b, object), json_object_get(a, object), differences);
}

Result result_load(Arena *arena, const ResultEntry *entry)
{
    Result result;
    // It was decoded once already, when it was added.
    result_decode(arena, spool_get(arena, &entry->json), &result);
    return result;
}

json_t *result_as_stored(const ResultEntry *result)
{
    Arena scratch = {0};
    json_t *details = json_loads(spool_get(&scratch, &result->json), 0, NULL);
    arena_free(&scratch);
    return details;
}

void result_put(FILE *out, const ResultEntry *result)
{
    Arena scratch = {0};
    fputs(spool_get(&scratch, &result->json), out);
    arena_free(&scratch);
}

const char *result_family(Arena *arena, const ResultEntry *result)
{
    const char *slash = strchr(result->name, '/');
    if (result->is_part && strcspn(result->name, "#") < strcspn(result->name, "/"))
        slash = NULL;
    return slash ? copy_bytes(arena, result->name, (size_t)(slash - result->name)) : ".";
}

bool result_has_verdict(const ResultEntry *result)
{
    return result && (status_is_verdict(result->status) || result->follows_parts);
}

Results results_shown(Arena *arena, const Results *results)
{
    Results shown = *results;
    size_t summed = 0;
    for (EACH(const ResultEntry, cell, results->cells, results->count))
        summed += cell->is_summed;
    if (!summed)
        return shown;
    shown.cells = arena_alloc(arena, (results->count - summed + 1) * sizeof *shown.cells);
    shown.count = 0;
    for (EACH(const ResultEntry, cell, results->cells, results->count))
        if (!cell->is_summed)
            shown.cells[shown.count++] = *cell;
    return shown;
}

Strings results_gaps(Arena *arena, const Results *results)
{
    const json_t *unmet = json_object_get(results->about, "unmet");
    size_t missing = results_missing(results);
    Strings gaps = {.arena = arena};
    if (missing)
        strings_add(&gaps, format(arena, "%zu cell%s no result", missing,
                                  missing == 1 ? " has" : "s have"));
    for (size_t i = 0; i < json_array_size(unmet); i++)
        if (json_is_string(json_array_get(unmet, i)))
            strings_add_once(&gaps, json_string_value(json_array_get(unmet, i)));
    return gaps;
}

int results_exit_status(const Results *results)
{
    int status = results_gaps(results->arena, results).count ? 3 : 0;
    for (size_t i = 0; i < results->count && status != 1; i++)
        if (status_is_unexpected(results->cells[i].status))
            status = 1;
        else if (results->cells[i].status == STATUS_UNRESOLVED)
            status = 3;
    return status;
}

size_t results_outer_count(const Results *results)
{
    size_t count = 0;
    for (size_t i = 0; i < results->count; i++)
        count += !results->cells[i].is_part;
    return count;
}

size_t results_missing(const Results *results)
{
    json_int_t planned = json_integer_value(json_object_get(results->about, "planned"));
    size_t present = results_outer_count(results);
    return planned > (json_int_t)present ? (size_t)planned - present : 0;
}

const char *results_flag(Arena *arena, const Results *run, const char *flag)
{
    const json_t *command = json_object_get(run->about, "command");
    const char *attached = format(arena, "%s=", flag), *previous = NULL;
    Strings values = {.arena = arena};
    for (size_t i = 0; i < json_array_size(command); i++) {
        const char *word = json_string_value(json_array_get(command, i));
        if (word && equal(previous, flag))
            strings_add(&values, word);
        else if (word && starts_with(word, attached))
            strings_add(&values, word + strlen(attached));
        previous = word;
    }
    return strings_join(arena, &values, " ");
}

const char *result_source_path(Arena *arena, const Results *results, const Result *result)
{
    const char *folder = json_get_text(results->about, "folder", ".");
    // A run from another machine is taken to be of the tree that is here.
    if (!is_folder(folder))
        folder = ".";
    return result->source ? path_join(arena, folder, result->source) : NULL;
}

bool results_write(const Results *results, const char *folder, Error *error)
{
    Arena scratch = {0};
    WholeFile file;
    bool good =
        whole_file_open(&scratch, &file, path_join(&scratch, folder, "results.json"), error);
    if (good) {
        fprintf(file.stream, "{\"format\": %d,\n \"run\": %s,\n \"cells\": [", RESULTS_FORMAT,
                json_line(&scratch, results->about));
        for (size_t i = 0; i < results->count; i++) {
            fputs(i ? ",\n  " : "\n  ", file.stream);
            result_put(file.stream, &results->cells[i]);
        }
        fputs("\n]}\n", file.stream);
        good = whole_file_commit(&file, error);
    }
    arena_free(&scratch);
    return good;
}
