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
    char *line = copy(arena, text_or(dumped, "null"));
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

static json_t *encode_text(const JsonField *field, const char *text)
{
    return field->is_exact ? json_bytes(text) : json_text(text);
}

// NULL if there is nothing to store.
static json_t *encode(const JsonField *field, const void *member)
{
    const Strings *lines = member;
    switch (field->type) {
    case AS_TEXT:
        return *(char *const *)member ? encode_text(field, *(char *const *)member) : NULL;
    case AS_LINES: {
        json_t *array = lines->count || field->is_kept_empty ? json_array() : NULL;
        for (size_t i = 0; i < lines->count; i++)
            json_array_append_new(array, encode_text(field, lines->items[i]));
        return array;
    }
    case AS_FLAG:
        return *(const bool *)member ? json_true() : NULL;
    case AS_SIZE:
        return *(const size_t *)member ? json_integer((json_int_t)(*(const size_t *)member)) : NULL;
    case AS_REAL:
        return json_real(*(const double *)member);
    default:
        if (field->names)
            return json_string(field->names[*(const int *)member]);
        return json_integer(*(const int *)member);
    }
}

json_t *json_put_fields(json_t *object, const JsonField *fields, const void *record)
{
    for (const JsonField *field = fields; field->key; field++)
        json_object_set_new(object, field->key,
                            encode(field, (const char *)record + field->offset));
    return object;
}

static const char *decode_text(Arena *arena, const JsonField *field, const json_t *value)
{
    return field->is_exact ? json_get_bytes(arena, value) : copy(arena, json_string_value(value));
}

static void decode(Arena *arena, const JsonField *field, const json_t *value, void *member)
{
    json_int_t number = json_integer_value(value);
    if (field->names)
        number = (json_int_t)name_index(json_string_value(value), field->names, field->limit);
    switch (field->type) {
    case AS_TEXT:
        *(const char **)member = decode_text(arena, field, value);
        break;
    case AS_LINES:
        *(Strings *)member = (Strings){.arena = arena};
        for (size_t i = 0; i < json_array_size(value); i++)
            if (json_is_string(json_array_get(value, i)))
                strings_add(member, decode_text(arena, field, json_array_get(value, i)));
        break;
    case AS_FLAG:
        *(bool *)member = json_is_true(value);
        break;
    case AS_SIZE:
        *(size_t *)member = number > 0 ? (size_t)number : 0;
        break;
    case AS_REAL:
        *(double *)member = json_number_value(value);
        break;
    default:
        *(int *)member = field->limit && (size_t)number >= field->limit ? 0 : (int)number;
    }
}

void json_take_fields(Arena *arena, const json_t *object, const JsonField *fields, void *record)
{
    for (const JsonField *field = fields; field->key; field++)
        decode(arena, field, json_object_get(object, field->key), (char *)record + field->offset);
}
