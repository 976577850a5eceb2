#include "results/read.h"

#include "base/file.h"
#include "base/path.h"
#include "base/system.h"

#include <stdlib.h>
#include <string.h>

enum { SIZE_LIMIT = 2000 << 20 };

static bool take_heading(const char *path, json_t *heading, Results *results, Error *error)
{
    const json_t *version = json_object_get(heading, "format");
    json_t *about = json_object_get(heading, "run");
    if (!json_is_integer(version) || json_integer_value(version) < 1)
        return fail_as(
            error, ERROR_MALFORMED,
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
    for (EACH(const ResultEntry, cell, results->cells, results->count)) {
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

typedef struct {
    FILE *file;
    char *line;
    size_t room;
} Lines;

// Trimmed, and good until the next. NULL after the last.
static char *read_line(Lines *lines)
{
    if (getline(&lines->line, &lines->room, lines->file) < 0)
        return NULL;
    return trim(lines->line + (starts_with(lines->line, "\xef\xbb\xbf") ? 3 : 0));
}

static bool parse_heading(const char *path, const char *text, Results *results, Error *error)
{
    json_t *heading = json_loads(text_or(text, ""), 0, NULL);
    bool good = take_heading(path, heading, results, error);
    json_decref(heading);
    return good;
}

bool results_parse_journal(const char *path, FILE *file, Results *results, Error *error)
{
    Lines lines = {.file = file};
    bool good = parse_heading(path, read_line(&lines), results, error);
    const char *line;
    for (int number = 2; good && (line = read_line(&lines)); number++) {
        if (!*line || results_add(results, line, error))
            continue;
        // A run that was killed may have left half of its last line.
        if (read_line(&lines))
            good = fail_at(error, path, number, 0,
                           "this line is damaged (%s); remove it, or run again", error->text);
    }
    free(lines.line);
    return good;
}

// The three lines with which results_write() starts.
static bool parse_opening(Lines *lines, Results *results)
{
    Arena scratch = {0};
    Text heading = {.arena = &scratch};
    char *line = NULL;
    for (int i = 0; i < 3 && (line = read_line(lines)); i++)
        text_add(&heading, line);
    text_add(&heading, "]}");
    bool good = equal(line, "\"cells\": [");
    if (good)
        good = parse_heading("", heading.bytes, results, &(Error){0});
    arena_free(&scratch);
    return good;
}

// A cell a line, as results_write() lays it out, takes a fraction of the memory of a JSON tree.
// False for any other layout, and for anything amiss.
static bool parse_as_written(FILE *file, Results *results)
{
    Lines lines = {.file = file};
    Error ignored; // parse_document() reads the file next, and says what is amiss
    char *line;
    bool good = parse_opening(&lines, results);
    for (bool more = true; good && more && (line = read_line(&lines));) {
        more = ends_with(line, ",");
        if (more)
            line[strlen(line) - 1] = '\0';
        good = results_add(results, line, &ignored);
    }
    if (good)
        good = equal(read_line(&lines), "]}");
    if (good)
        good = !read_line(&lines);
    free(lines.line);
    return good;
}

static bool parse_document(const char *path, const char *text, Results *results, Error *error)
{
    json_error_t problem;
    results_free(results);
    results->count = 0;
    json_t *document = json_loads(text, 0, &problem), *cells = json_object_get(document, "cells");
    if (!document) {
        // Not fail_at(), since the column is written here even where it is 0.
        const char *message =
            format(results->arena,
                   "%s:%d:%d: this file is damaged, or is not results (%s); give the "
                   "journal.jsonl of the run",
                   path, problem.line, problem.column, problem.text);
        return fail_with_message(error, message, problem.line > 0);
    }
    bool good = take_heading(path, document, results, error);
    if (good && !json_is_array(cells))
        good = fail_as(error, ERROR_MALFORMED,
                       "%s: this file is damaged: it has no list of \"cells\"", path);
    for (size_t i = 0; good && i < json_array_size(cells); i++) {
        Arena scratch = {0};
        good = results_add(results, json_line(&scratch, json_array_get(cells, i)), error);
        if (!good)
            error_prefix(error, "%s: cell %zu is damaged: ", path, i + 1);
        arena_free(&scratch);
    }
    json_decref(document);
    return good;
}

static bool read_document(const char *path, Results *results, Error *error)
{
    Arena scratch = {0};
    const char *text = file_read_text(&scratch, path, SIZE_LIMIT, error);
    bool good = false;
    if (text)
        good = parse_document(path, text, results, error);
    arena_free(&scratch);
    return good;
}

bool results_read(Arena *arena, const char *path, Results *results, Error *error)
{
    *results =
        (Results){.arena = arena, .folder = is_folder(path) ? path : path_folder(arena, path)};
    // A pipe can be read only once.
    if (system_names_own_stream(path)) {
        bool parsed = read_document(path, results, error);
        keep_latest(results);
        return parsed;
    }
    if (is_folder(path) && is_file(path_join(arena, path, "results.json")))
        path = path_join(arena, path, "results.json");
    else if (is_folder(path) && is_file(path_join(arena, path, "journal.jsonl")))
        path = path_join(arena, path, "journal.jsonl");
    else if (!is_file(path))
        return fail_as(error, ERROR_MISSING_FILE,
                       "%s: there is no run here; give the folder that holds its results.json",
                       path);
    FILE *file = fopen(path, "r");
    if (!file) {
        file_set_read_error(error, path);
        return false;
    }
    bool good = true;
    if (ends_with(path, ".jsonl"))
        good = results_parse_journal(path, file, results, error);
    else if (!parse_as_written(file, results))
        good = read_document(path, results, error);
    fclose(file);
    keep_latest(results);
    return good;
}

const char *results_read_start(Arena *arena, const char *path)
{
    Arena scratch = {0};
    Results results = {.arena = &scratch};
    const char *document = is_folder(path) ? path_join(&scratch, path, "results.json") : path;
    Lines lines = {.file = is_file(document) ? fopen(document, "r") : NULL};
    if (!lines.file || !parse_opening(&lines, &results))
        results_read(&scratch, path, &results, &(Error){0});
    const char *started = copy(arena, json_get_text(results.about, "started", ""));
    if (lines.file)
        fclose(lines.file);
    free(lines.line);
    results_free(&results);
    arena_free(&scratch);
    return started;
}
