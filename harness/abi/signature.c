#include "abi/signature.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

Signature signature_parse(Arena *arena, const char *text)
{
    Strings words = split_words(arena, text);
    Signature signature = {words.items[0], .parameters.arena = arena};
    for (size_t i = 1; i < words.count; i++) {
        signature.variadic = signature.variadic || equal(words.items[i], ".");
        if (!equal(words.items[i], "."))
            strings_add(&signature.parameters, words.items[i]);
        signature.fixed += !signature.variadic;
    }
    return signature;
}

const char *direction_name(Direction direction)
{
    return (const char *[]){"call", "callback", "invoke", "nested", "resumed"}[direction];
}

bool direction_is_callback(Direction direction)
{
    return direction != RUNTIME_CALLS_C && direction != RUNTIME_INVOKES;
}

const Letter *letter_for(char letter)
{
    static const Letter letters[] = {
        {'i', "i32", "int32_t #", NULL},
        {'l', "i64", "int64_t #", NULL},
        {'d', "f64", "double #", NULL},
        {'f', "f32", "float #", NULL},
        {'p', "pointer", "void * #", NULL},
        {'b', "i8", "int8_t #", NULL},
        {'h', "i16", "int16_t #", NULL},
        {'B', "u8", "uint8_t #", NULL},
        {'H', "u16", "uint16_t #", NULL},
        {'I', "u32", "uint32_t #", NULL},
        {'L', "u64", "uint64_t #", NULL},
        {'D', "long-double", "long double #", "long-double"},
        {'q', "i128", "__int128 #", "i128"},
        {'x', "signed-bits", "int32_t #:7", "bit-field"},
        {'y', "unsigned-bits", "uint32_t #:19", "bit-field"},
        {'A', "aligned-i64", "_Alignas(16) int64_t #", "aligned"},
        {'E', "aligned-f64", "_Alignas(16) double #", "aligned"},
        {'z', "gap", "int :0", "bit-field"},
        {'k', "packed", "__attribute__((packed))", "packed"},
        {'a', "aligned", "__attribute__((aligned(16)))", "aligned"},
        {'v', "void", "void #", NULL},
    };
    size_t i = 0;
    while (i + 1 < COUNT(letters) && letters[i].letter != letter)
        i++;
    return &letters[i];
}

bool type_is_aggregate(const char *type)
{
    return *type == '{' || *type == '(';
}

Strings type_members(Arena *arena, const char *type)
{
    Strings members = {.arena = arena};
    for (const char *at = type + 1, *start = at; type_is_aggregate(type) && !strchr("})", *at);
         start = at) {
        at += isdigit((unsigned char)*at) != 0;
        int depth = 0;
        do
            depth += type_is_aggregate(at) - (*at == '}' || *at == ')');
        while (at++, depth);
        strings_add(&members, copy_bytes(arena, start, (size_t)(at - start)));
    }
    return members;
}

// Signed values are negative and unsigned ones have their top bit set, so that a wrong extension
// shows. Both halves of a 64-bit value matter.
static const char *value_for(Arena *arena, char scalar, size_t number)
{
    int64_t n = (int64_t)number;
    switch (scalar) {
    case 'b':
        return format(arena, "%" PRId64, -(n % 120 + 2));
    case 'B':
        return format(arena, "%" PRId64, n % 120 + 130);
    case 'h':
        return format(arena, "%" PRId64, -(n + 1000));
    case 'H':
        return format(arena, "%" PRId64, n + 40000);
    case 'i':
        return format(arena, "%" PRId64, -(n + 100000000));
    case 'I':
        return format(arena, "%" PRId64, n + 3000000000);
    case 'x':
        return format(arena, "%" PRId64, -(n % 60 + 2));
    case 'y':
        return format(arena, "%" PRId64, n + 300000);
    case 'q':
        // Its two halves, the high one first.
        return format(arena, "%" PRId64 ",%" PRId64, -(n + 6000000000),
                      n * 10000000001 + 70000000000);
    case 'l':
    case 'A':
        return format(arena, "%" PRId64, -(n * 10000000001 + 5000000000000000));
    case 'L':
        return format(arena, "%" PRIu64, (uint64_t)n * 10000000001 + 10000000000000000000U);
    case 'p':
        return format(arena, "%" PRId64, n * 16 + 0x100000);
    case 'f':
        return format(arena, "%" PRId64 ".5", n);
    default:
        return format(arena, "%" PRId64 ".1", n + 5000);
    }
}

static void add_leaves(Arena *arena, const char *type, const char *path, size_t salt,
                       Leaves *leaves)
{
    Strings members = type_members(arena, type);
    for (size_t i = 0; i < members.count && (*type == '{' || !i); i++)
        add_leaves(arena, members.items[i], format(arena, "%s.m%zu", path, i), salt, leaves);
    for (int i = 0; isdigit((unsigned char)*type) && i < *type - '0'; i++)
        add_leaves(arena, type + 1, format(arena, "%s[%d]", path, i), salt, leaves);
    if (strchr(SCALARS, *type)) {
        Leaf leaf = {path, *type, value_for(arena, *type, leaves->count + 1 + salt % 17 * 37)};
        *APPEND(arena, leaves->items, leaves->count) = leaf;
    }
}

Leaves signature_leaves(Arena *arena, const Signature *signature, size_t salt)
{
    Leaves leaves = {0};
    for (size_t i = 0; i < signature->parameters.count; i++)
        add_leaves(arena, signature->parameters.items[i], format(arena, "a%zu", i), salt, &leaves);
    add_leaves(arena, signature->result, "result", salt, &leaves);
    return leaves;
}

bool leaf_has_value(const Leaf *leaf, const char *printed)
{
    return equal(leaf->value, printed);
}
