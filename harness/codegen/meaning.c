#include "codegen/meaning.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LENGTH_LIMIT = 1000 };

typedef struct {
    Arena *arena;
    const char *at;
    Error *error;
} Parser;

// A mark comes before any that it starts with.
static const struct {
    const char *mark;
    int binding;
    const char *before, *between, *after;
} operators[] = {
    {"||", 1, "(select.i32 (ne.i32 ", " i32=0) i32=1 (truth.i32 (ne.i32 ", " i32=0)))"},
    {"&&", 2, "(select.i32 (eq.i32 ", " i32=0) i32=0 (truth.i32 (ne.i32 ", " i32=0)))"},
    {"|", 3, "(or.i32 ", " ", ")"},
    {"^", 4, "(xor.i32 ", " ", ")"},
    {"&", 5, "(and.i32 ", " ", ")"},
    {"==", 6, "(truth.i32 (eq.i32 ", " ", "))"},
    {"!=", 6, "(truth.i32 (ne.i32 ", " ", "))"},
    {"<<", 8, "(shl.i32 ", " ", ")"},
    {">>", 8, "(shr.i32 ", " ", ")"},
    {"<=", 7, "(truth.i32 (le.i32 ", " ", "))"},
    {">=", 7, "(truth.i32 (ge.i32 ", " ", "))"},
    {"<", 7, "(truth.i32 (lt.i32 ", " ", "))"},
    {">", 7, "(truth.i32 (gt.i32 ", " ", "))"},
    {"+", 9, "(add.i32 ", " ", ")"},
    {"-", 9, "(sub.i32 ", " ", ")"},
    {"*", 10, "(mul.i32 ", " ", ")"},
    {"/", 10, "(div.i32 ", " ", ")"},
    {"%", 10, "(rem.i32 ", " ", ")"},
};

static bool take(Parser *parser, const char *mark)
{
    parser->at = skip_space(parser->at);
    if (!starts_with(parser->at, mark))
        return false;
    parser->at += strlen(mark);
    return true;
}

static const char *complain(Parser *parser, const char *wanted)
{
    const char *rest = skip_space(parser->at);
    if (*rest)
        error_set(parser->error, "GIVES: needs %s at '%.20s'", wanted, rest);
    else
        error_set(parser->error, "GIVES: needs %s at its end", wanted);
    return NULL;
}

static const char *parse_choice(Parser *parser);

static const char *parse_leaf(Parser *parser)
{
    const char *at = skip_space(parser->at);
    if ((*at == 'a' || *at == 'b') && !isalnum((unsigned char)at[1])) {
        parser->at = at + 1;
        return *at == 'a' ? "i32:a0" : "i32:a1";
    }
    char *end;
    unsigned long long number = strtoull(at, &end, 0);
    if (!isdigit((unsigned char)*at) || number > INT32_MAX)
        return complain(parser, "a, b or a whole number below 2^31");
    parser->at = end;
    return format(parser->arena, "i32=%llu", number);
}

static const char *parse_operand(Parser *parser)
{
    static const char *const prefixes[][3] = {
        {"-", "(neg.i32 ", ")"}, {"~", "(not.i32 ", ")"}, {"!", "(truth.i32 (eq.i32 i32=0 ", "))"}};
    for (size_t i = 0; i < COUNT(prefixes); i++)
        if (take(parser, prefixes[i][0])) {
            const char *operand = parse_operand(parser);
            return operand
                       ? format(parser->arena, "%s%s%s", prefixes[i][1], operand, prefixes[i][2])
                       : NULL;
        }
    if (!take(parser, "("))
        return parse_leaf(parser);
    const char *inner = parse_choice(parser);
    return !inner || take(parser, ")") ? inner : complain(parser, "')'");
}

static const char *parse_operations(Parser *parser, int least_binding)
{
    const char *left = parse_operand(parser);
    while (left) {
        size_t i = 0;
        while (i < COUNT(operators) && !starts_with(skip_space(parser->at), operators[i].mark))
            i++;
        if (i == COUNT(operators) || operators[i].binding < least_binding)
            break;
        take(parser, operators[i].mark);
        const char *right = parse_operations(parser, operators[i].binding + 1);
        if (!right)
            return NULL;
        left = format(parser->arena, "%s%s%s%s%s", operators[i].before, left, operators[i].between,
                      right, operators[i].after);
    }
    return left;
}

static const char *parse_choice(Parser *parser)
{
    const char *test = parse_operations(parser, 0);
    if (!test || !take(parser, "?"))
        return test;
    const char *chosen = parse_choice(parser);
    if (!chosen)
        return NULL;
    const char *otherwise = take(parser, ":") ? parse_choice(parser) : complain(parser, "':'");
    if (!otherwise)
        return NULL;
    return format(parser->arena, "(select.i32 (ne.i32 %s i32=0) %s %s)", test, chosen, otherwise);
}

const Node *meaning_parse(Arena *arena, const char *text, Error *error)
{
    if (strlen(text) > LENGTH_LIMIT) {
        error_set(error, "GIVES: is longer than %d characters; split the shape", LENGTH_LIMIT);
        return NULL;
    }
    if (strstr(text, "--") || strstr(text, "++")) {
        error_set(error, "GIVES: has no -- or ++; put a space between two signs");
        return NULL;
    }
    Parser parser = {arena, text, .error = error};
    const char *value = parse_choice(&parser);
    if (value && *skip_space(parser.at))
        value = complain(&parser, "an operator");
    if (!value)
        return NULL;
    return node_parse(
        arena,
        format(arena, "(function.i32:0 (parameters i32:a0 i32:a1) (do (return %s)))", value));
}
