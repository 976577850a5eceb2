// The file has a line of JSON for each such step, so one that was cut short does not parse.
#include "run/parts_file.h"

#include "base/file.h"
#include "base/json.h"
#include "base/path.h"

enum { SIZE_LIMIT = 256 << 20 };

static const char *parts_path(Arena *arena, const Workspace *workspace)
{
    return path_join(arena, workspace->work, ".parts");
}

static json_t *encode_part(const Part *part)
{
    json_t *json = json_pack("{sisi}", "fate", part->fate, "manner", part->manner);
    json_set_text(json, "name", part->name);
    json_set_text(json, "signal", part->signal);
    json_set_text(json, "answer", part->answer);
    json_set_text(json, "reason", part->reason);
    json_set_text(json, "output", part->output);
    json_set_text(json, "expected", part->expected);
    return json;
}

bool parts_file_write(const Workspace *workspace, const Observation *seen, Error *error)
{
    Arena scratch = {0};
    json_t *parts = json_array(), *watches = json_array();
    for (EACH(const Part, part, seen->parts, seen->part_count))
        json_array_append_new(parts, encode_part(part));
    for (EACH(const Watch, watch, seen->watches, WATCHER_COUNT)) {
        json_t *json = json_pack("{si}", "sight", watch->sight);
        json_set_text(json, "account", watch->account);
        json_array_append_new(watches, json);
    }
    json_t *json = json_pack("{soso}", "parts", parts, "watches", watches);
    const char *path = parts_path(&scratch, workspace);
    bool good = file_append(path, format(&scratch, "%s\n", json_line(&scratch, json)));
    if (!good)
        error_set(error, "%s: cannot write it; make room on its disk", path);
    json_decref(json);
    arena_free(&scratch);
    return good;
}

// 0 if it is not one of the `count` values of its enum.
static int choice_at(const json_t *object, const char *key, int count)
{
    json_int_t value = json_integer_value(json_object_get(object, key));
    return value > 0 && value < count ? (int)value : 0;
}

static Part decode_part(Arena *arena, const json_t *json)
{
    return (Part){.name = copy(arena, json_get_text(json, "name", "unnamed")),
                  .fate = choice_at(json, "fate", FATE_PASSED + 1),
                  .manner = choice_at(json, "manner", MANNER_COUNT),
                  .signal = copy(arena, json_get_text(json, "signal", NULL)),
                  .answer = copy(arena, json_get_text(json, "answer", NULL)),
                  .reason = copy(arena, json_get_text(json, "reason", NULL)),
                  .output = copy(arena, json_get_text(json, "output", NULL)),
                  .expected = copy(arena, json_get_text(json, "expected", NULL))};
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
        for (size_t i = 0; i < json_array_size(list); i++)
            *APPEND(arena, parts, count) = decode_part(arena, json_array_get(list, i));
        for (Watcher each = 0; each < WATCHER_COUNT; each++) {
            const json_t *watch = json_array_get(json_object_get(json, "watches"), each);
            watch_add(&seen->watches[each],
                      (Watch){choice_at(watch, "sight", WATCH_CLEAN + 1),
                              copy(arena, json_get_text(watch, "account", "no reason is given"))});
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
