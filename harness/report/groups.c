#include "report/groups.h"

#include <string.h>

enum { PARTS_A_FILE = 3 };

static bool is_inherited(const ResultEntry *entry)
{
    Arena scratch = {0};
    bool inherited = result_load(&scratch, entry).verdict.rung != NULL;
    arena_free(&scratch);
    return inherited;
}

static const char *group_key(Arena *arena, const ResultEntry *entry, const char *first)
{
    return format(arena, "%s %s %s", entry->target, entry->runtime, first);
}

// The first cell of a group has the names of the others, and each of those has `true`.
static json_t *find_groups(const Results *results)
{
    json_t *groups = json_object();
    for (EACH(const ResultEntry, entry, results->cells, results->count)) {
        Arena scratch = {0};
        const char *like =
            status_is_red(entry->status) ? result_load(&scratch, entry).explanation.like : NULL;
        const ResultEntry *first =
            like ? results_find(results, like, entry->target, entry->runtime) : NULL;
        if (first && status_is_red(first->status)) {
            const char *key = group_key(&scratch, entry, like);
            if (!json_object_get(groups, key))
                json_object_set_new(groups, key, json_array());
            json_array_append_new(json_object_get(groups, key), json_text(entry->name));
            json_object_set_new(groups, group_key(&scratch, entry, entry->name), json_true());
        }
        arena_free(&scratch);
    }
    return groups;
}

FailureGroups groups_find(Arena *arena, const Results *results)
{
    FailureGroups found = {0};
    const char *last_trouble = NULL;
    json_t *groups = find_groups(results);
    for (EACH(const ResultEntry, result, results->cells, results->count)) {
        if (result->status == STATUS_UNRESOLVED) {
            if (equal(result->reason, last_trouble) || is_inherited(result))
                continue;
            last_trouble = result->reason;
        } else if (!status_is_unexpected(result->status)) {
            continue;
        }
        const json_t *names = json_object_get(groups, group_key(arena, result, result->name));
        if (json_is_true(names))
            continue;
        FailureGroup *group = APPEND(arena, found.items, found.count);
        *group = (FailureGroup){result, .alike.arena = arena};
        for (size_t i = 0; i < json_array_size(names); i++)
            strings_add(&group->alike, copy(arena, json_string_value(json_array_get(names, i))));
    }
    json_decref(groups);
    return found;
}

bool groups_crowds_out(Arena *arena, json_t *seen, const ResultEntry *cell)
{
    if (!cell->is_part || !strchr(cell->name, '#'))
        return false;
    const char *key =
        group_key(arena, cell, copy_bytes(arena, cell->name, strcspn(cell->name, "#")));
    json_int_t count = json_integer_value(json_object_get(seen, key)) + 1;
    json_object_set_new(seen, key, json_integer(count));
    return count > PARTS_A_FILE;
}

FailureGroups groups_to_list(Arena *arena, FailureGroups groups, size_t most)
{
    FailureGroups list = {0};
    json_t *seen = json_object();
    bool is_short = groups.count <= SHORT_LIST && groups.count <= most;
    for (size_t i = 0; i < groups.count && list.count < most; i++)
        if (is_short || !groups_crowds_out(arena, seen, groups.items[i].first))
            *APPEND(arena, list.items, list.count) = groups.items[i];
    json_decref(seen);
    return list;
}
