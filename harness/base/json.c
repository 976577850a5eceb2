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

json_t *json_bytes(const char *bytes)
{
    Arena scratch = {0};
    Text text = {.arena = &scratch};
    for (const unsigned char *at = (const unsigned char *)bytes; *at; at++) {
        if (*at >= 0x80)
            text_add_char(&text, (char)(0xc0 | *at >> 6));
        text_add_char(&text, (char)(*at >= 0x80 ? *at & 0xbf : *at));
    }
    json_t *value = json_string(text_string(&text));
    arena_free(&scratch);
    return value;
}

const char *json_get_bytes(Arena *arena, const json_t *value)
{
    char *bytes = copy(arena, json_string_value(value)), *to = bytes;
    for (const char *at = bytes; at && *at; at++, to++) {
        bool wide = (*at & 0x80) && at[1];
        *to = (char)(wide ? (*at & 3) << 6 | (at[1] & 0x3f) : *at);
        if (wide)
            at++;
    }
    if (to)
        *to = '\0';
    return bytes;
}

json_t *json_byte_list(const Strings *list)
{
    json_t *array = json_array();
    for (size_t i = 0; i < list->count; i++)
        json_array_append_new(array, json_bytes(list->items[i]));
    return array;
}

Strings json_get_byte_list(Arena *arena, const json_t *array)
{
    Strings list = {.arena = arena};
    for (size_t i = 0; i < json_array_size(array); i++)
        if (json_is_string(json_array_get(array, i)))
            strings_add(&list, json_get_bytes(arena, json_array_get(array, i)));
    return list;
}
