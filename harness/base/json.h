// The few things that this program does over and over with Jansson.
#ifndef BASE_JSON_H
#define BASE_JSON_H

#include "base/text.h"

#include <jansson.h>

// Any bytes become a valid string; see printable().
json_t *json_text(const char *text);
json_t *json_texts(const Strings *list);
void json_set_text(json_t *object, const char *key, const char *text); // does nothing for NULL

// `fallback` if the key is absent or holds no string. The object owns the result.
const char *json_get_text(const json_t *object, const char *key, const char *fallback);

// For what must come back exactly, such as a path that is not UTF-8: each byte is stored as the
// character of that number. json_get_bytes() is NULL for what is no string.
json_t *json_bytes(const char *bytes);
const char *json_get_bytes(Arena *arena, const json_t *value);
json_t *json_byte_list(const Strings *list);
Strings json_get_byte_list(Arena *arena, const json_t *array);

char *json_line(Arena *arena, const json_t *value); // on one line, with no LF

#endif
