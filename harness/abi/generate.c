#include "abi/signature.h"
#include "base/random.h"

#include <string.h>

static const char *repeated(Arena *arena, const char *type, int count)
{
    Text text = {.arena = arena};
    while (count--)
        text_format(&text, " %s", type);
    return text_string(&text);
}

// Short ones, which a JIT compiles inline and across which the runtime keeps live values.
static void add_inline_calls(Strings *all)
{
    for (const char *scalar = PLAIN_SCALARS; *scalar; scalar++)
        strings_add(all, format(all->arena, "%c %c", *scalar, *scalar));
    strings_add_all(all, WORDS("v", "d d d d", "f f f f", "l i l", "v b B h H", "i d i f l",
                               "d i . d d", "v i . i l d p"));
}

// A union's members compete for the register bank, and the first may be the smaller.
static void add_unions(Strings *all)
{
    static const char *const unions[] = {"(if)",    "(fi)",  "(df)",    "(fd)",    "(dl)",
                                         "({ff}d)", "(b3i)", "({dd}l)", "{(fi)f}", "({ff}f)"};
    for (size_t i = 0; i < COUNT(unions); i++)
        strings_add(all, format(all->arena, "%s i %s f", unions[i], unions[i]));
}

// ABIs have 3 to 8 integer registers for arguments, and 2 to 16 for floating point. Each shape is
// put first, and then where it just fits a bank or just does not, with something after it.
static void add_plain(Strings *all)
{
    static const char *const structs[] = {"{b}",        "{3B}",    "{hb}", "{ii}", "{iii}", "{l}",
                                          "{ll}",       "{lll}",   "{f}",  "{ff}", "{fff}", "{d}",
                                          "{dd}",       "{dddd}",  "{4f}", "{if}", "{id}",  "{fd}",
                                          "{{ff}{ff}}", "{b{hd}}", "{5d}"};
    static const char *const in_integers[] = {"b", "l", "{ii}", "{ll}", "{id}"};
    static const char *const in_floats[] = {"f", "{ff}", "{dd}", "{dddd}"};
    static const int integer_counts[] = {1, 3, 4, 5, 7, 8}, float_counts[] = {1, 3, 6, 7, 12, 13};
    Arena *arena = all->arena;
    for (const char *scalar = PLAIN_SCALARS; *scalar; scalar++)
        strings_add(
            all, format(arena, "%c%s", *scalar, repeated(arena, format(arena, "%c", *scalar), 18)));
    for (size_t i = 0; i < COUNT(structs); i++) {
        strings_add(all, format(arena, "%s %s", structs[i], structs[i]));
        strings_add(all, format(arena, "v f %s i f", structs[i]));
    }
    for (size_t i = 0; i < COUNT(integer_counts); i++) {
        for (size_t j = 0; j < COUNT(in_integers); j++)
            strings_add(all, format(arena, "v%s %s i", repeated(arena, "i", integer_counts[i]),
                                    in_integers[j]));
        for (size_t j = 0; j < COUNT(in_floats); j++)
            strings_add(all, format(arena, "v%s %s f", repeated(arena, "d", float_counts[i]),
                                    in_floats[j]));
    }
    strings_add(all, "d i . d i l");
    strings_add(all, format(arena, "i p .%s", repeated(arena, "d l", 9)));
    add_inline_calls(all);
    add_unions(all);
}

static void add_type(Text *text, uint64_t *state, int depth)
{
    static const char *const alphabets[] = {PLAIN_SCALARS, PLAIN_SCALARS, "f", "d", "fd", "bBhH"};
    const char *alphabet = alphabets[random_below(state, COUNT(alphabets))];
    bool is_union = random_below(state, 12) == 0;
    text_add_char(text, is_union ? '(' : '{');
    for (size_t members = 1 + random_below(state, depth ? 2 : 4); members--;) {
        size_t kind = random_below(state, 8);
        if (kind == 0 && depth < 2) {
            add_type(text, state, depth + 1);
            continue;
        }
        if (kind == 1)
            text_add_char(text, (char)('2' + random_below(state, 3)));
        text_add_char(text, alphabet[random_below(state, strlen(alphabet))]);
    }
    text_add_char(text, is_union ? ')' : '}');
}

static void add_any(Text *text, uint64_t *state, const char *scalars, bool structs)
{
    bool is_struct = false;
    if (structs)
        is_struct = random_below(state, 3) == 0;
    if (is_struct)
        add_type(text, state, 0);
    else
        text_add_char(text, scalars[random_below(state, strlen(scalars))]);
}

static const char *random_signature(Arena *arena, uint64_t *state)
{
    static const char *const mixes[] = {PLAIN_SCALARS, PLAIN_SCALARS, "fdi", "ilpbh"};
    Text text = {.arena = arena};
    const char *scalars = mixes[random_below(state, COUNT(mixes))];
    bool variadic = random_below(state, 10) == 0, structs = random_below(state, 4) != 0;
    add_any(&text, state, PLAIN_SCALARS "vv", structs);
    for (size_t count = random_below(state, random_below(state, 4) ? 7 : 15); count--;) {
        text_add_char(&text, ' ');
        add_any(&text, state, scalars, structs);
    }
    if (variadic)
        text_add(&text, " i .");
    for (size_t count = variadic ? 1 + random_below(state, 10) : 0; count--;) {
        text_add_char(&text, ' ');
        add_any(&text, state, "ildpIL", false);
    }
    return text.bytes;
}

// Each goes first, and then after an odd and an even number of registers, and onto the stack.
static void add_rare(Strings *all)
{
    static const char *const types[] = {
        "D",    "q",      "{D}",    "{DD}",  "{q}",   "{ai}",  "{all}", "{add}",  "{A}",
        "{E}",  "{alll}", "{iA}",   "{kbi}", "{kbl}", "{kbd}", "{kff}", "{khhh}", "{kid}",
        "{xy}", "{xf}",   "{fyxd}", "{fzf}", "{dzd}", "{bzb}", "{kbxy}"};
    Arena *arena = all->arena;
    for (size_t i = 0; i < COUNT(types); i++) {
        const char *type = types[i];
        strings_add(all, format(arena, "%s i %s i f", type, type));
        strings_add(all, format(arena, "v%s %s %s i", repeated(arena, "i d", 5 + 2 * (int)(i % 2)),
                                type, type));
        strings_add(all, format(arena, "v%s %s i f", repeated(arena, "i d", 9), type));
    }
    strings_add_all(all, WORDS("D i . D i D", "q i . q i q"));
}

// One type fills every register and goes on onto the stack. A struct of both banks takes the last
// register of one, while the other has been begun.
static void add_crowded(Strings *all)
{
    static const char *const types[] = {"D",      "q",     "{b}",  "{ii}",   "{ll}",
                                        "{llll}", "{fff}", "{dd}", "{dddd}", "{DDD}",
                                        "{4D}",   "{id}",  "{dl}", "{9h}"};
    Arena *arena = all->arena;
    for (size_t i = 0; i < COUNT(types); i++)
        strings_add(all, format(arena, "%s%s", types[i], repeated(arena, types[i], 18)));
    for (int count = 3; count <= 7; count += 2) {
        strings_add(all, format(arena, "v d%s {ld} d i", repeated(arena, "l", count)));
        strings_add(all, format(arena, "v l%s {dl} l f", repeated(arena, "d", count)));
    }
}

// One of its structs gets a mark or a member of a rarer kind. Without a struct, it gets a wide scalar.
static const char *with_rare_part(Arena *arena, const char *signature, uint64_t *state)
{
    static const char parts[] = "kkaazxyAEDq";
    const char *at = strchr(signature, '{');
    for (const char *next = at; next && (next = strchr(next + 1, '{'));)
        at = random_below(state, 2) ? next : at;
    if (at)
        return format(arena, "%.*s%c%s", (int)(at + 1 - signature), signature,
                      parts[random_below(state, strlen(parts))], at + 1);
    size_t result = strcspn(signature, " ");
    return format(arena, "%.*s %c%s", (int)result, signature, WIDE_SCALARS[random_below(state, 2)],
                  signature + result);
}

static Strings systematic(Arena *arena)
{
    Strings all = {.arena = arena};
    add_plain(&all);
    add_rare(&all);
    add_crowded(&all);
    return all;
}

size_t signatures_plain_count(Arena *arena)
{
    Strings all = {.arena = arena};
    add_plain(&all);
    return all.count;
}

size_t signatures_systematic_count(Arena *arena)
{
    return systematic(arena).count;
}

Strings signatures_generate(Arena *arena, uint64_t seed, size_t count)
{
    Strings all = systematic(arena);
    uint64_t other = ~seed;
    while (all.count < count) {
        const char *signature = random_signature(arena, &seed);
        strings_add(&all, all.count % 4 ? signature : with_rare_part(arena, signature, &other));
    }
    all.count = count;
    return all;
}
