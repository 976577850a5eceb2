#include "sweep/label.h"

#include "base/hash.h"
#include "sweep/comment.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ORIGINS = 3 };

static const char mark[] = " For `bringup export`: ";

// A generator trusts the text of a check, so one that has been edited must not get to it.
static const char *sum_of(Arena *arena, const char *sweep, Check check)
{
    const char *all = format(arena, "%s %d %s", sweep, check.kind, check.text);
    return format(arena, "%08" PRIx32, (uint32_t)hash_text(0, all));
}

const char *label_write(Arena *arena, const Generator *generator, const Lane *lane, Check check,
                        const Explanation *explanation)
{
    json_t *json = json_object(), *origins = json_array();
    json_set_text(json, "sweep", generator->name);
    json_object_set_new(json, "kind", json_integer(check.kind));
    json_set_text(json, "check", check.text);
    json_set_text(json, "sum", sum_of(arena, generator->name, check));
    if (*text_or(generator->flags, ""))
        json_set_text(json, "flags", generator->flags);
    json_set_text(json, "target", lane->target->name);
    json_set_text(json, "runtime", lane->label);
    for (size_t i = 0; i < explanation->origin_count && i < MOST_ORIGINS; i++) {
        const Origin *origin = &explanation->origins[i];
        json_t *each = json_object();
        json_set_text(each, "function", origin->function);
        json_set_text(each, "file", origin->file);
        json_object_set_new(each, "line", json_integer((json_int_t)origin->line));
        json_set_text(each, "why", i ? NULL : origin->why);
        json_array_append_new(origins, each);
    }
    json_object_set_new(json, "origins", origins);
    char *text = json_dumps(json, JSON_COMPACT);
    const char *line = commented(arena, generator->language, format(arena, "%s%s", mark + 1, text));
    free(text);
    json_decref(json);
    return line;
}

static const char *member(Arena *arena, const json_t *json, const char *key)
{
    return copy(arena, json_get_text(json, key, ""));
}

static bool decode(Arena *arena, const json_t *json, Label *label)
{
    const json_t *origins = json_object_get(json, "origins");
    label->sweep = member(arena, json, "sweep");
    label->flags = member(arena, json, "flags");
    label->check.text = member(arena, json, "check");
    label->check.kind = (int)json_integer_value(json_object_get(json, "kind"));
    label->target = member(arena, json, "target");
    label->runtime = member(arena, json, "runtime");
    for (size_t i = 0; i < json_array_size(origins); i++) {
        const json_t *each = json_array_get(origins, i);
        *APPEND(arena, label->origins, label->origin_count) = (Origin){
            member(arena, each, "file"), (size_t)json_integer_value(json_object_get(each, "line")),
            member(arena, each, "function"), member(arena, each, "why")};
    }
    return equal(member(arena, json, "sum"), sum_of(arena, label->sweep, label->check));
}

bool label_read(Arena *arena, const char *path, const char *text, Label *label, Error *error)
{
    *label = (Label){0};
    const char *at = strstr(text, mark);
    if (!at)
        return true;
    json_t *json = json_loads(first_line(arena, at + strlen(mark)), 0, NULL);
    bool is_whole = decode(arena, json, label);
    json_decref(json);
    if (is_whole)
        return true;
    int line = 1;
    for (; text < at; text++)
        line += *text == '\n';
    return fail_at(error, path, line, 1,
                   "this line is not as the sweep wrote it; delete it, and the case is exported "
                   "as it stands");
}

const char *label_remove(Arena *arena, const char *text)
{
    const char *start = strstr(text, mark);
    if (!start)
        return text;
    const char *end = start + strcspn(start, "\n");
    while (start > text && start[-1] != '\n')
        start--;
    return format(arena, "%.*s%s", (int)(start - text), text, *end ? end + 1 : end);
}
