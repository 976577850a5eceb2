// Signatures as people read them, and as faults are named.
#include "abi/signature.h"

#include <ctype.h>
#include <string.h>

// From this many scalars in a row on, their job in a signature is to use up registers.
enum { CROWD = 3 };

static const char *scalar_name(char scalar)
{
    static const char *const names[] = {"int32_t",  "int64_t",  "double",  "float",
                                        "void *",   "int8_t",   "int16_t", "uint8_t",
                                        "uint16_t", "uint32_t", "uint64_t"};
    return scalar == 'v' ? "void" : names[strchr(SCALARS, scalar) - SCALARS];
}

static const char *spell(Arena *arena, const char *type)
{
    if (!type_is_aggregate(type))
        return scalar_name(type[isdigit((unsigned char)*type) != 0]);
    Text text = {.arena = arena};
    Strings members = type_members(arena, type);
    text_add(&text, *type == '{' ? "struct {" : "union {");
    for (size_t i = 0; i < members.count; i++) {
        const char *member = members.items[i];
        text_format(&text, isdigit((unsigned char)*member) ? " %s m%zu[%c];" : " %s m%zu;",
                    spell(arena, member), i, *member);
    }
    text_add(&text, " }");
    return text.bytes;
}

const char *signature_prototype(Arena *arena, const char *text)
{
    Signature signature = signature_parse(arena, text);
    const Strings *parameters = &signature.parameters;
    Text prototype = {.arena = arena};
    text_format(&prototype, "%s f(%s", spell(arena, signature.result),
                parameters->count ? "" : "void");
    for (size_t i = 0; i < signature.fixed; i++)
        text_format(&prototype, "%s%s a%zu", i ? ", " : "", spell(arena, parameters->items[i]), i);
    text_add(&prototype, signature.variadic ? ", ...)" : ")");
    for (size_t i = signature.fixed; i < parameters->count; i++)
        text_format(&prototype, "%s%s%s", i == signature.fixed ? " /* " : ", ",
                    scalar_name(*parameters->items[i]), i + 1 == parameters->count ? " */" : "");
    return prototype.bytes;
}

static const char *bank_of(const char *type)
{
    if (!strpbrk(type, "fd"))
        return "integer";
    return strpbrk(type, "ilpbhBHIL") ? "mixed" : "real";
}

static const char *outline_type(Arena *arena, const char *type)
{
    if (!type_is_aggregate(type))
        return strchr("bhBH", *type) ? "narrow" : bank_of(type);
    if (strchr(type, '('))
        return "union";
    const char *form = strchr(type + 1, '{') ? "nested" : "struct";
    return format(arena, "%s-%s", bank_of(type), strpbrk(type, "23456789") ? "array" : form);
}

const char *signature_outline(Arena *arena, const char *text)
{
    Signature signature = signature_parse(arena, text);
    Strings kinds = {.arena = arena};
    size_t scalars = 0;
    if (*signature.result != 'v')
        strings_add(&kinds, outline_type(arena, signature.result));
    for (size_t i = 0; i < signature.parameters.count; i++) {
        strings_add_once(&kinds, outline_type(arena, signature.parameters.items[i]));
        scalars += !type_is_aggregate(signature.parameters.items[i]);
    }
    if (scalars >= CROWD)
        strings_add(&kinds, "crowd");
    if (signature.variadic)
        strings_add(&kinds, "variadic");
    strings_sort(&kinds);
    return strings_join(arena, &kinds, " ");
}
