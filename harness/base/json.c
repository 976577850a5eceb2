#include "base/json.h"

#include <stdlib.h>
#include <string.h>

json_t *json_text(const char *text)
{
    Arena scratch = {0};
    json_t *value = json_string(printable(&scratch, text, strlen(text)));
    arena_free(&scratch);
    return value;
}

json_t *json_texts(const Strings *list)
{
    json_t *array = json_array();
    for (size_t i = 0; i < list->count; i++)
        json_array_append_new(array, json_text(list->items[i]));
    return array;
}

void json_set_text(json_t *object, const char *key, const char *text)
{
    if (text)
        json_object_set_new(object, key, json_text(text));
}

const char *json_get_text(const json_t *object, const char *key, const char *fallback)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : fallback;
}

char *json_line(Arena *arena, const json_t *value)
{
    char *dumped = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(9));
    char *line = copy(arena, dumped ? dumped : "null");
    free(dumped);
    return line;
}
