// The file has a line of JSON for each such step, so one that was cut short does not parse.
#include "run/parts_file.h"

#include "base/file.h"
#include "base/json.h"
#include "base/path.h"

#include <string.h>

enum { SIZE_LIMIT = 256 << 20 };

static const char *parts_path(Arena *arena, const Workspace *workspace)
{
    return path_join(arena, workspace->work, ".parts");
}

static const JsonField part_fields[] = {
    {MEMBER("name", Part, name)},
    {MEMBER("fate", Part, fate), .limit = FATE_PASSED + 1},
    {MEMBER("manner", Part, manner), .limit = MANNER_COUNT},
    {MEMBER("signal", Part, signal)},
    {MEMBER("answer", Part, answer)},
    {MEMBER("reason", Part, reason)},
    {MEMBER("output", Part, output)},
    {MEMBER("expected", Part, expected)},
    {MEMBER("excuse", Part, excuse), .limit = EXCUSE_COUNT},
    {0},
};

static const JsonField watch_fields[] = {
    {MEMBER("sight", Watch, sight), .limit = WATCH_CLEAN + 1},
    {MEMBER("account", Watch, account)},
    {0},
};

bool parts_file_write(const Workspace *workspace, const Observation *seen, Error *error)
{
    Arena scratch = {0};
    json_t *parts = json_array(), *watches = json_array();
    for (EACH(const Part, part, seen->parts, seen->part_count))
        json_array_append_new(parts, json_put_fields(json_object(), part_fields, part));
    for (EACH(const Watch, watch, seen->watches, WATCHER_COUNT))
        json_array_append_new(watches, json_put_fields(json_object(), watch_fields, watch));
    json_t *json = json_pack("{soso}", "parts", parts, "watches", watches);
    const char *path = parts_path(&scratch, workspace);
    bool good = file_append(path, format(&scratch, "%s\n", json_line(&scratch, json)));
    if (!good)
        error_set(error, "%s: cannot write it; make room on its disk", path);
    json_decref(json);
    arena_free(&scratch);
    return good;
}

void parts_file_read(Arena *arena, const Workspace *workspace, Observation *seen)
{
    Error error;
    char *cursor = file_read(arena, parts_path(arena, workspace), SIZE_LIMIT, NULL, &error);
    if (!cursor && error.kind == ERROR_MISSING_FILE)
        return;
    Part *parts = NULL;
    size_t count = 0;
    bool is_whole = cursor && *cursor;
    for (const char *line; cursor && (line = next_line(&cursor));) {
        json_t *json = json_loads(line, 0, NULL);
        const json_t *list = json_object_get(json, "parts");
        if (!list)
            is_whole = false;
        for (size_t i = 0; i < json_array_size(list); i++) {
            Part *part = APPEND(arena, parts, count);
            json_take_fields(arena, json_array_get(list, i), part_fields, part);
            part->name = text_or(part->name, "unnamed");
        }
        for (Watcher each = 0; each < WATCHER_COUNT; each++) {
            Watch watch = {0};
            json_take_fields(arena, json_array_get(json_object_get(json, "watches"), each),
                             watch_fields, &watch);
            watch_add(&seen->watches[each],
                      (Watch){watch.sight, text_or(watch.account, "no reason is given")});
        }
        json_decref(json);
    }
    if (!is_whole)
        watch_add(&seen->watches[WATCHER_PROTOCOL],
                  (Watch){WATCH_COULD_NOT_TELL, "the sweep's list of its programs is cut short"});
    seen->parts = parts;
    seen->part_count = count;
    seen->sums_parts = true;
}

static const char *crash_path(Arena *arena, const Workspace *workspace)
{
    return path_join(arena, workspace->work, ".crash");
}

bool parts_file_write_crash(const Workspace *workspace, const Result *crash, Error *error)
{
    Arena scratch = {0};
    const char *text = result_encode(&scratch, crash);
    bool good = file_write(crash_path(&scratch, workspace), text, strlen(text), error);
    arena_free(&scratch);
    return good;
}

bool parts_file_read_crash(Arena *arena, const Workspace *workspace, Result *crash)
{
    const char *text =
        file_read(arena, crash_path(arena, workspace), SIZE_LIMIT, NULL, &(Error){0});
    return text && result_decode(arena, text, crash);
}

static const char *hits_path(Arena *arena, const Workspace *workspace)
{
    return path_join(arena, workspace->work, ".hits");
}

bool parts_file_write_hits(const Workspace *workspace, const Hits *hits, size_t count, Error *error)
{
    Arena scratch = {0};
    json_t *all = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(all, json_put_fields(json_object(), hits_fields, &hits[i]));
    const char *text = json_line(&scratch, all);
    bool good = file_write(hits_path(&scratch, workspace), text, strlen(text), error);
    json_decref(all);
    arena_free(&scratch);
    return good;
}

void parts_file_read_hits(Arena *arena, const Workspace *workspace, Explanation *explanation)
{
    json_t *all = json_load_file(hits_path(arena, workspace), 0, NULL);
    explanation->hits = NULL;
    explanation->hits_count = 0;
    for (size_t i = 0; i < json_array_size(all); i++)
        json_take_fields(arena, json_array_get(all, i), hits_fields,
                         APPEND(arena, explanation->hits, explanation->hits_count));
    json_decref(all);
}
