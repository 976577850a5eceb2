#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *make_room(Text *text, size_t more)
{
    if (text->size + more >= text->capacity) {
        text->capacity = (text->size + more) * 2 + 32;
        char *larger = arena_alloc(text->arena, text->capacity);
        text->bytes = memcpy(larger, text_string(text), text->size);
    }
    char *end = text->bytes + text->size;
    text->size += more;
    text->bytes[text->size] = '\0';
    return end;
}

void text_add_bytes(Text *text, const void *bytes, size_t size)
{
    if (size)
        memcpy(make_room(text, size), bytes, size);
}

void text_add(Text *text, const char *more)
{
    text_add_bytes(text, more, strlen(more));
}

void text_add_char(Text *text, char more)
{
    *make_room(text, 1) = more;
}

void text_format(Text *text, const char *pattern, ...)
{
    char draft[256];
    va_list values;
    va_start(values, pattern);
    int length = vsnprintf(draft, sizeof draft, pattern, values);
    va_end(values);
    if (length < (int)sizeof draft) {
        text_add_bytes(text, draft, length < 0 ? 0 : (size_t)length);
        return;
    }
    va_start(values, pattern);
    vsnprintf(make_room(text, (size_t)length), (size_t)length + 1, pattern, values);
    va_end(values);
}

const char *text_string(const Text *text)
{
    return text->bytes ? text->bytes : "";
}

void strings_add(Strings *list, const char *item)
{
    if (list->count + 1 >= list->capacity) {
        list->capacity = list->count * 2 + 4;
        const char **larger = arena_alloc(list->arena, list->capacity * sizeof *larger);
        if (list->count)
            memcpy(larger, list->items, list->count * sizeof *larger);
        list->items = larger;
    }
    list->items[list->count++] = item;
    list->items[list->count] = NULL;
}

void strings_add_once(Strings *list, const char *item)
{
    if (!strings_have(list, item))
        strings_add(list, item);
}

void strings_add_all(Strings *list, const char *const *items)
{
    for (; items && *items; items++)
        strings_add(list, *items);
}

Strings strings_of(Arena *arena, const char *const *items)
{
    Strings list = {.arena = arena};
    strings_add_all(&list, items);
    return list;
}

bool strings_have(const Strings *list, const char *item)
{
    return name_index(item, list->items, list->count) < list->count;
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void strings_sort(Strings *list)
{
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, compare_strings);
}

const char *strings_join(Arena *arena, const Strings *list, const char *between)
{
    Text text = {.arena = arena};
    for (size_t i = 0; i < list->count; i++)
        text_format(&text, "%s%s", i ? between : "", list->items[i]);
    return text_string(&text);
}

Strings split(Arena *arena, const char *text, const char *separators)
{
    Strings list = {.arena = arena};
    while (text) {
        text += strspn(text, separators);
        if (!*text)
            break;
        size_t length = strcspn(text, separators);
        strings_add(&list, copy_bytes(arena, text, length));
        text += length;
    }
    return list;
}

Strings split_words(Arena *arena, const char *text)
{
    return split(arena, text, " \t\r\n,");
}

char *next_line(char **cursor)
{
    char *line = *cursor;
    if (!*line)
        return NULL;
    char *end = line + strcspn(line, "\n");
    *cursor = *end ? end + 1 : end;
    if (end > line && end[-1] == '\r')
        end--;
    *end = '\0';
    return line;
}

const char *text_or(const char *text, const char *fallback)
{
    return text ? text : fallback;
}

size_t name_index(const char *name, const char *const *names, size_t count)
{
    for (size_t i = 0; name && i < count; i++)
        if (equal(name, names[i]))
            return i;
    return count;
}

bool equal(const char *a, const char *b)
{
    return a && b ? *a == *b && strcmp(a, b) == 0 : a == b;
}

bool starts_with(const char *text, const char *prefix)
{
    while (*prefix && *text == *prefix)
        text++, prefix++;
    return !*prefix;
}

bool starts_with_any(const char *text, const char *const *prefixes)
{
    while (*prefixes && !starts_with(text, *prefixes))
        prefixes++;
    return *prefixes != NULL;
}

bool ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && equal(text + length - suffix_length, suffix);
}

const char *skip_space(const char *text)
{
    return text + strspn(text, " \t\r\n");
}

char *trim(char *text)
{
    text += skip_space(text) - text;
    for (char *end = text + strlen(text); end > text && isspace((unsigned char)end[-1]);)
        *--end = '\0';
    return text;
}

char *first_line(Arena *arena, const char *text)
{
    text = skip_space(text);
    return trim(copy_bytes(arena, text, strcspn(text, "\n")));
}

const char *replace_all(Arena *arena, const char *text, const char *old, const char *new)
{
    Text result = {.arena = arena};
    for (const char *at; *old && (at = strstr(text, old)); text = at + strlen(old)) {
        text_add_bytes(&result, text, (size_t)(at - text));
        text_add(&result, new);
    }
    text_add(&result, text);
    return text_string(&result);
}

const char *with_backslashes(Arena *arena, const char *text, const char *before_these)
{
    Text result = {.arena = arena};
    for (; *text; text++)
        text_format(&result, strchr(before_these, *text) ? "\\%c" : "%c", *text);
    return text_string(&result);
}

size_t hex_decode(const char *digits, unsigned char *bytes, size_t room)
{
    size_t size = 0;
    for (; size < room && isxdigit((unsigned char)digits[0]) && isxdigit((unsigned char)digits[1]);
         digits += 2)
        bytes[size++] = (unsigned char)strtoul((char[]){digits[0], digits[1], '\0'}, NULL, 16);
    return size;
}

bool parse_number(const char *text, double *number)
{
    char *end;
    *number = strtod(text, &end);
    return end != text && !*end && isfinite(*number);
}

// The length of the UTF-8 sequence that a byte above ASCII starts, or 0 if it starts none.
static size_t sequence_length(unsigned lead)
{
    if (lead < 0xc0 || lead >= 0xf8)
        return 0;
    if (lead >= 0xf0)
        return 4;
    return lead >= 0xe0 ? 3 : 2;
}

// The length of the printable character at `bytes`, or 0 if there is none.
static size_t character_length(const unsigned char *bytes, size_t size)
{
    static const unsigned long least[] = {0, 0, 0xa0, 0x800, 0x10000};
    unsigned lead = bytes[0];
    if (lead < 0x80)
        return (lead >= ' ' && lead != 0x7f) || lead == '\n' || lead == '\t';
    size_t length = sequence_length(lead);
    if (!length || length > size)
        return 0;
    unsigned long code = lead & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    bool reserved = (code >= 0xd800 && code <= 0xdfff) || code == 0xfffe || code == 0xffff;
    return code >= least[length] && code <= 0x10ffff && !reserved ? length : 0;
}

const char *printable(Arena *arena, const char *bytes, size_t size)
{
    Text text = {.arena = arena};
    for (size_t at = 0; at < size;) {
        size_t length = character_length((const unsigned char *)bytes + at, size - at);
        bool line_end = bytes[at] == '\r' && at + 1 < size && bytes[at + 1] == '\n';
        if (length)
            text_add_bytes(&text, bytes + at, length);
        else if (!line_end)
            text_format(&text, "\\x%02x", (unsigned char)bytes[at]);
        at += length ? length : 1;
    }
    return text_string(&text);
}

size_t text_width(const char *text)
{
    size_t width = 0;
    for (; *text; text++)
        if ((*text & 0xc0) != 0x80)
            width++;
    return width;
}

size_t text_character_start(const char *text, size_t at)
{
    while (at && (text[at] & 0xc0) == 0x80)
        at--;
    return at;
}
