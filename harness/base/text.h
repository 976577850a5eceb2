// Growing strings, lists of strings, and small questions about them.
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/arena.h"

// Start one as `Text text = {.arena = arena}`.
typedef struct {
    Arena *arena;
    char *bytes;
    size_t size, capacity;
} Text;

void text_add(Text *text, const char *more);
void text_add_char(Text *text, char more);
void text_add_bytes(Text *text, const void *bytes, size_t size);
void text_format(Text *text, const char *pattern, ...) PRINTF_LIKE(2, 3);
const char *text_string(const Text *text); // never NULL

// Start one as `Strings list = {.arena = arena}`. Once it has an item, `items` ends with NULL and
// so serves as an argv. The list does not copy its strings.
typedef struct {
    Arena *arena;
    const char **items;
    size_t count, capacity;
} Strings;

Strings strings_of(Arena *arena, const char *const *items); // as strings_add_all() takes them
void strings_add(Strings *list, const char *item);
void strings_add_once(Strings *list, const char *item);
void strings_add_all(Strings *list, const char *const *items); // to the NULL; items may be NULL
bool strings_have(const Strings *list, const char *item);
void strings_sort(Strings *list);
const char *strings_join(Arena *arena, const Strings *list, const char *between);

// A NULL-ended array, as in `process_output(arena, WORDS("git", "status"), 10)`.
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

// Cuts at any of the separators and drops empty pieces. `text` may be NULL.
Strings split(Arena *arena, const char *text, const char *separators);
Strings split_words(Arena *arena, const char *text);
// Cuts the next line off *cursor in place, without its LF or CRLF. NULL after the last.
char *next_line(char **cursor);

const char *text_or(const char *text, const char *fallback); // the second if the first is NULL

// The place of `name` in a table that may have gaps; `count` if it is not there, or is NULL.
size_t name_index(const char *name, const char *const *names, size_t count);

bool equal(const char *a, const char *b); // either may be NULL
bool starts_with(const char *text, const char *prefix);
bool starts_with_any(const char *text, const char *const *prefixes); // to the NULL
bool ends_with(const char *text, const char *suffix);
const char *skip_space(const char *text);
char *trim(char *text); // in place
char *first_line(Arena *arena, const char *text);
const char *replace_all(Arena *arena, const char *text, const char *old, const char *new);
const char *with_backslashes(Arena *arena, const char *text, const char *before_these);
size_t hex_decode(const char *digits, unsigned char *bytes, size_t room); // returns how many bytes
bool parse_number(const char *text, double *number); // the whole text, and finite

// Valid UTF-8 with no control character but LF and tab: any other byte becomes \xNN.
const char *printable(Arena *arena, const char *bytes, size_t size);
size_t text_width(const char *text); // in characters

// Where the UTF-8 character that holds the byte at `at` starts.
size_t text_character_start(const char *text, size_t at);

#endif
