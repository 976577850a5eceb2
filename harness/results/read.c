#include "results/read.h"

#include "base/file.h"

#include <stdlib.h>
#include <string.h>

enum { SIZE_LIMIT = 2000 << 20 };

static bool take_heading(const char *path, json_t *heading, Results *results, Error *error)
{
    const json_t *version = json_object_get(heading, "format");
    json_t *about = json_object_get(heading, "run");
    if (!json_is_integer(version) || json_integer_value(version) < 1)
        return fail(
            error,
            "%s: these are not bringup's results: there is no \"format\"; give a run's folder",
            path);
    if (json_integer_value(version) > RESULTS_FORMAT)
        return fail(error,
                    "%s: this is format %lld, and this bringup reads up to %d; use a newer bringup",
                    path, (long long)json_integer_value(version), RESULTS_FORMAT);
    results->about = json_is_object(about) ? json_incref(about) : json_object();
    return true;
}

// Of two cells with one key, the later takes the place of the earlier.
static void keep_latest(Results *results)
{
    Arena scratch = {0};
    json_t *places = json_object();
    size_t kept = 0;
    for (size_t i = 0; i < results->count; i++) {
        const Result *cell = &results->cells[i];
        const char *key = format(&scratch, "%s\n%s\n%s", cell->name, cell->target, cell->runtime);
        if (!json_object_get(places, key))
            json_object_set_new(places, key, json_integer((json_int_t)kept++));
        results->cells[json_integer_value(json_object_get(places, key))] = *cell;
    }
    results->count = kept;
    json_decref(places);
    arena_free(&scratch);
    results_sort(results);
}

bool results_parse_journal(const char *path, char *text, Results *results, Error *error)
{
    const char *line = next_line(&text);
    json_t *heading = json_loads(line ? line : "", 0, NULL);
    bool good = take_heading(path, heading, results, error);
    json_decref(heading);
    for (int number = 2; good && (line = next_line(&text)); number++)
        if (*line && !results_add(results, line, error) && *text)
            good = fail(error, "%s:%d: this line is damaged (%s); remove it, or run again", path,
                        number, error->text);
    keep_latest(results);
    return good;
}

static bool parse_document(const char *path, const char *text, Results *results, Error *error)
{
    json_error_t problem;
    json_t *document = json_loads(text, 0, &problem), *cells = json_object_get(document, "cells");
    bool good =
        document
            ? take_heading(path, document, results, error)
            : fail(error,
                   "%s:%d:%d: this file is damaged (%s); delete it to use the journal beside it",
                   path, problem.line, problem.column, problem.text);
    if (good && !json_is_array(cells))
        good = fail(error, "%s: this file is damaged: it has no list of \"cells\"", path);
    for (size_t i = 0; good && i < json_array_size(cells); i++) {
        Arena scratch = {0};
        good = results_add(results, json_line(&scratch, json_array_get(cells, i)), error) ||
               fail(error, "%s: cell %zu is damaged: %s", path, i + 1, error->text);
        arena_free(&scratch);
    }
    json_decref(document);
    keep_latest(results);
    return good;
}

bool results_read(Arena *arena, const char *path, Results *results, Error *error)
{
    *results =
        (Results){.arena = arena, .folder = is_folder(path) ? path : path_folder(arena, path)};
    if (is_folder(path) && is_file(path_join(arena, path, "results.json")))
        path = path_join(arena, path, "results.json");
    else if (is_folder(path) && is_file(path_join(arena, path, "journal.jsonl")))
        path = path_join(arena, path, "journal.jsonl");
    else if (!is_file(path))
        return fail(error, "%s: there is no run here; give the folder that holds its results.json",
                    path);
    Arena scratch = {0};
    char *text = file_read_text(&scratch, path, SIZE_LIMIT, error);
    bool good =
        text && (ends_with(path, ".jsonl") ? results_parse_journal(path, text, results, error)
                                           : parse_document(path, text, results, error));
    arena_free(&scratch);
    return good;
}
