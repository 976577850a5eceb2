#include "abi/signature.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PAIRED = 8 };

size_t signature_weight(const char *text)
{
    size_t weight = 0;
    for (const char *at = text; *at; at++) {
        const char *scalar = strchr(SCALARS, *at);
        size_t times = at > text && isdigit((unsigned char)at[-1]) ? (size_t)(at[-1] - '0') : 1;
        if (scalar)
            weight += times * (30 + (size_t)(scalar - SCALARS));
        else if (*at == ' ')
            weight += 40;
        else if (*at == '(' || strchr(MARKS, *at))
            weight += 2;
        else if (*at != 'v')
            weight++;
    }
    return weight;
}

// Each struct and union needs a value. A mark belongs in a struct, and a member's scalar in either.
static bool is_valid_type(Arena *arena, const char *type, char within)
{
    if (!type_is_aggregate(type)) {
        bool is_array = isdigit((unsigned char)*type);
        if (strchr(MARKS, type[is_array]))
            return within == '{' && !is_array;
        return !strchr(MEMBER_SCALARS, type[is_array]) || (within && !is_array);
    }
    Strings members = type_members(arena, type);
    for (size_t i = 0; i < members.count; i++)
        if (!is_valid_type(arena, members.items[i], *type))
            return false;
    return strpbrk(type, SCALARS) != NULL;
}

// A variadic part needs a parameter before it, and takes only what C's promotions leave alone.
static bool is_valid(Arena *arena, const char *text)
{
    Strings types = split_words(arena, text);
    for (size_t i = 0; i < types.count; i++)
        if (!is_valid_type(arena, types.items[i], 0))
            return false;
    const char *dot = strchr(text, '.');
    if (*text == ' ')
        return false;
    return !dot || (dot > strchr(text, ' ') + 1 && dot[1] && !strpbrk(dot - 2, "{}()bBhHf"));
}

typedef struct {
    Strings found;
    const char *text;
} Search;

static void offer(Search *search, const char *text)
{
    if (is_valid(search->found.arena, text) &&
        signature_weight(text) < signature_weight(search->text))
        strings_add_once(&search->found, text);
}

static void replace(Search *search, const char *start, size_t length, const char *with)
{
    offer(search, format(search->found.arena, "%.*s%s%s", (int)(start - search->text), search->text,
                         with, start + length));
}

// `type` points into the search's text. `nested` says that it is a member of a struct.
static void simplify_type(Search *search, const char *type, size_t length, bool nested)
{
    Arena *arena = search->found.arena;
    if (nested)
        replace(search, type, length, "");
    for (const char *scalar = "ildf"; *scalar; scalar++)
        replace(search, type, length, format(arena, "%c", *scalar));
    if (isdigit((unsigned char)*type)) {
        replace(search, type, 1, *type == '2' ? "" : format(arena, "%c", *type - 1));
        replace(search, type, 2, memset(arena_alloc(arena, 10), type[1], (size_t)(*type - '0')));
        simplify_type(search, type + 1, 1, false);
    }
    if (type_is_aggregate(type) && (nested || type_is_aggregate(type + 1)) &&
        (nested || type_members(arena, type).count == 1))
        replace(search, type, length, copy_bytes(arena, type + 1, length - 2));
    if (*type == '(')
        replace(search, type, length, format(arena, "{%.*s}", (int)length - 2, type + 1));
    Strings members = type_members(arena, type);
    for (size_t i = 0, at = 1; i < members.count; at += strlen(members.items[i++]))
        simplify_type(search, type + at, strlen(members.items[i]), true);
}

// An all-float struct stays one only if its members change together.
static void replace_every(Search *search, const char *scalars, char with)
{
    char *text = copy(search->found.arena, search->text);
    for (char *at = text; (at = strpbrk(at, scalars)); at++)
        *at = with;
    offer(search, text);
}

static void keep_few(Search *search, const Signature *signature)
{
    Arena *arena = search->found.arena;
    const Strings *parameters = &signature->parameters;
    offer(search, signature->result);
    for (size_t i = 0; i < parameters->count; i++) {
        offer(search, format(arena, "v %s", parameters->items[i]));
        for (size_t j = i + 1; j < parameters->count && parameters->count <= MOST_PAIRED; j++)
            if (type_is_aggregate(parameters->items[i]) || type_is_aggregate(parameters->items[j]))
                offer(search, format(arena, "v %s %s", parameters->items[i], parameters->items[j]));
    }
}

static int lightest_first(const void *first, const void *second)
{
    const char *a = *(const char *const *)first, *b = *(const char *const *)second;
    size_t weight_a = signature_weight(a), weight_b = signature_weight(b);
    if (weight_a == weight_b)
        return strcmp(a, b);
    return weight_a < weight_b ? -1 : 1;
}

Strings signature_simplifications(Arena *arena, const char *text)
{
    Search search = {{.arena = arena}, text};
    Signature signature = signature_parse(arena, text);
    keep_few(&search, &signature);
    replace(&search, text, strlen(signature.result), "v");
    replace_every(&search, "f", 'd');
    replace_every(&search, "pbhBHI", 'i');
    replace_every(&search, "lpbhBHIL", 'i');
    for (const char *word = text; *word; word += *word == ' ') {
        size_t length = strcspn(word, " ");
        if (word > text) {
            replace(&search, word - 1, length + 1, "");
            replace(&search, word - 1, strlen(word) + 1, "");
        }
        if (*word != '.')
            simplify_type(&search, word, length, false);
        word += length;
    }
    if (search.found.count)
        qsort(search.found.items, search.found.count, sizeof(char *), lightest_first);
    return search.found;
}
