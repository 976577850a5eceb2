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

const Result *results_add(Results *results, const char *json, Error *error)
{
    json_t *cell = json_loads(json, 0, NULL);
    const char *name = json_get_text(cell, "case", NULL);
    const char *target = json_get_text(cell, "target", NULL);
    const char *runtime = json_get_text(cell, "runtime", NULL);
    Result last = results->count ? results->cells[results->count - 1] : (Result){0};
    Result result = {.seconds = (float)json_number_value(json_object_get(cell, "seconds"))};
    bool valid = name && target && runtime &&
                 status_parse(json_get_text(cell, "status", ""), &result.status) &&
                 route_parse(json_get_text(cell, "route", ""), &result.route);
    if (valid) {
        result.name = copy(results->arena, name);
        result.target = shared_copy(results->arena, target, last.target);
        result.runtime = shared_copy(results->arena, runtime, last.runtime);
        result.reason = shared_copy(results->arena, json_get_text(cell, "reason", ""), last.reason);
        result.json = shelf_put(results->arena, &results->shelf, json);
        *APPEND(results->arena, results->cells, results->count) = result;
    } else {
        error_set(error, "a cell needs a case, a target, a runtime, and a known route and status");
    }
    json_decref(cell);
    return valid ? &results->cells[results->count - 1] : NULL;
}

void results_free(Results *results)
{
    json_decref(results->about);
    results->about = NULL;
    shelf_close(&results->shelf);
}

static int compare_results(const void *first, const void *second)
{
    const Result *a = first, *b = second;
    int order = strcmp(a->name, b->name);
    order = order ? order : strcmp(a->target, b->target);
    return order ? order : strcmp(a->runtime, b->runtime);
}

void results_sort(Results *results)
{
    if (results->count)
        qsort(results->cells, results->count, sizeof *results->cells, compare_results);
}

Result *results_find(const Results *results, const char *name, const char *target,
                     const char *runtime)
{
    Result wanted = {.name = name, .target = target, .runtime = runtime};
    return results->count
               ? bsearch(&wanted, results->cells, results->count, sizeof wanted, compare_results)
               : NULL;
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

const char *cause_label(Arena *arena, const json_t *details, Status status, const char *reason)
{
    const char *id = json_get_text(json_object_get(details, "cause"), "id", NULL);
    if (id)
        return copy(arena, id);
    if (starts_with(reason, "SIG"))
        return copy_bytes(arena, reason, strcspn(reason, " :;"));
    return status == STATUS_TIMEOUT ? "timeout" : "none";
}

json_t *result_details(const Result *result)
{
    Arena scratch = {0};
    json_t *details = json_loads(shelf_get(&scratch, &result->json), 0, NULL);
    arena_free(&scratch);
    return details;
}

bool result_has(const Result *result, const char *key)
{
    Arena scratch = {0};
    bool found = strstr(shelf_get(&scratch, &result->json), format(&scratch, "\"%s\":", key));
    arena_free(&scratch);
    return found;
}

void result_put(FILE *out, const Result *result)
{
    Arena scratch = {0};
    fputs(shelf_get(&scratch, &result->json), out);
    arena_free(&scratch);
}

const char *result_family(Arena *arena, const Result *result)
{
    const char *slash = strchr(result->name, '/');
    return slash ? copy_bytes(arena, result->name, (size_t)(slash - result->name)) : ".";
}

int results_exit_status(const Results *results)
{
    int status = 0;
    for (size_t i = 0; i < results->count && status != 1; i++)
        if (status_is_unexpected(results->cells[i].status))
            status = 1;
        else if (results->cells[i].status == STATUS_UNRESOLVED)
            status = 3;
    return status;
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
