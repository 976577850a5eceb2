// Signatures as people read them, and as faults are named.
#include "abi/signature.h"

#include <ctype.h>
#include <string.h>

// From this many scalars in a row on, their job in a signature is to use up registers.
enum { CROWD = 3 };

// `name` may be "".
static const char *declare(Arena *arena, const char *type, const char *name)
{
    if (isdigit((unsigned char)*type))
        return declare(arena, type + 1, format(arena, "%s[%c]", name, *type));
    if (!type_is_aggregate(type))
        return trim(copy(arena, replace_all(arena, letter_for(*type)->in_c, "#", name)));
    Text head = {.arena = arena}, body = head;
    Strings members = type_members(arena, type);
    for (size_t i = 0; i < members.count; i++) {
        const char *member = declare(arena, members.items[i], format(arena, "m%zu", i));
        if (strchr("ka", *members.items[i]))
            text_format(&head, " %s", member);
        else
            text_format(&body, " %s;", member);
    }
    return format(arena, "%s%s {%s }%s%s", *type == '{' ? "struct" : "union", text_string(&head),
                  text_string(&body), *name ? " " : "", name);
}

const char *signature_prototype(Arena *arena, const char *text)
{
    Signature signature = signature_parse(arena, text);
    const Strings *parameters = &signature.parameters;
    Text prototype = {.arena = arena};
    text_format(&prototype, "%s f(%s", declare(arena, signature.result, ""),
                parameters->count ? "" : "void");
    for (size_t i = 0; i < signature.fixed; i++)
        text_format(&prototype, "%s%s", i ? ", " : "",
                    declare(arena, parameters->items[i], format(arena, "a%zu", i)));
    text_add(&prototype, signature.variadic ? ", ...)" : ")");
    for (size_t i = signature.fixed; i < parameters->count; i++)
        text_format(&prototype, "%s%s%s", i == signature.fixed ? " /* " : ", ",
                    declare(arena, parameters->items[i], ""),
                    i + 1 == parameters->count ? " */" : "");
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
    const char *rare = strpbrk(type, WIDE_SCALARS MEMBER_SCALARS MARKS);
    if (rare)
        return letter_for(*rare)->feature;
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
