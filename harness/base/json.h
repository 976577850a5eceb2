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

char *json_line(Arena *arena, const json_t *value); // on one line, with no LF

// A table of these, ended by a zeroed one, says how the members of a struct are stored.
typedef struct {
    const char *key;
    size_t offset;
    enum { AS_TEXT, AS_LINES, AS_FLAG, AS_SIZE, AS_REAL, AS_INT } type;
    bool is_exact;            // its texts are stored as by json_bytes()
    bool is_kept_empty;       // a list that is stored even if it has no lines
    size_t limit;             // an enum's count; any other value is read as 0
    const char *const *names; // that an enum is stored by; NULL: by its number
} JsonField;

// The first three members of a JsonField, as in `{MEMBER("log", Result, log)}`.
// clang-format off
#define MEMBER(key, Type, member) key, offsetof(Type, member), .type = _Generic(((Type *)0)->member, \
    const char *: AS_TEXT, Strings: AS_LINES, bool: AS_FLAG, int: AS_INT, size_t: AS_SIZE, \
    double: AS_REAL, unsigned: AS_INT)
// clang-format on

// Adds the members to `object`, and returns that. It leaves out NULL, false, a size of 0, a list with
// no lines, and an enum whose name is NULL.
json_t *json_put_fields(json_t *object, const JsonField *fields, const void *record);

// Sets every member of the table. One that is absent, or of another type, becomes zero.
void json_take_fields(Arena *arena, const json_t *object, const JsonField *fields, void *record);

#endif
