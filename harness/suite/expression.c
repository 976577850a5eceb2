#include "suite/expression.h"

#include "base/pattern.h"

#include <ctype.h>
#include <string.h>

enum { DEPTH_LIMIT = 100 };

typedef struct {
    Arena scratch;
    const char *at, *problem;
    const Strings *features;
    Strings *names;
    int depth;
} Parser;

static bool complain(Parser *parser, const char *expected)
{
    if (!parser->problem && *parser->at)
        parser->problem = format(&parser->scratch, "expected %s at '%.20s'", expected, parser->at);
    else if (!parser->problem)
        parser->problem = format(&parser->scratch, "expected %s at the end", expected);
    return false;
}

static bool accept(Parser *parser, const char *token)
{
    parser->at = skip_space(parser->at);
    if (parser->problem || !starts_with(parser->at, token))
        return false;
    parser->at += strlen(token);
    return true;
}

static bool any_feature_matches(Parser *parser, const char *pattern)
{
    Error error;
    if (!pattern_check(pattern, &error))
        return complain(parser,
                        format(&parser->scratch, "a valid regular expression in {{ }} (%s), ending",
                               error.text));
    Match match =
        parser->features->count ? pattern_search(pattern, parser->features->items) : MATCH_NONE;
    if (match == MATCH_UNFINISHED)
        return complain(parser, "a simpler regular expression in {{ }}, ending");
    return match == MATCH_FOUND;
}

static bool parse_name(Parser *parser)
{
    const char *start = parser->at;
    Text pattern = {.arena = &parser->scratch};
    for (;;) {
        const char *at = parser->at, *close = starts_with(at, "{{") ? strstr(at, "}}") : NULL;
        if (close)
            text_format(&pattern, "(%.*s)", (int)(close - at - 2), at + 2);
        else if (*at && (isalnum((unsigned char)*at) || strchr("-+=._", *at)))
            text_format(&pattern, "[%c]", *at);
        else
            break;
        parser->at = close ? close + 2 : at + 1;
    }
    if (parser->at == start)
        return complain(parser, "a feature, '!' or '('");
    const char *name = copy_bytes(&parser->scratch, start, (size_t)(parser->at - start));
    if (strstr(name, "{{"))
        return any_feature_matches(parser, format(&parser->scratch, "^%s$", pattern.bytes));
    if (equal(name, "true"))
        return true;
    if (parser->names)
        strings_add(parser->names, copy(parser->names->arena, name));
    return strings_have(parser->features, name);
}

static bool parse_or(Parser *parser);

static bool parse_not(Parser *parser)
{
    bool value;
    if (++parser->depth > DEPTH_LIMIT) {
        value = complain(parser, "less than 100 levels of nesting");
    } else if (accept(parser, "!")) {
        value = !parse_not(parser);
    } else if (accept(parser, "(")) {
        value = parse_or(parser);
        if (!accept(parser, ")"))
            complain(parser, "')'");
    } else {
        value = parse_name(parser);
    }
    parser->depth--;
    return value;
}

static bool parse_and(Parser *parser)
{
    bool value = parse_not(parser);
    while (accept(parser, "&&"))
        if (!parse_not(parser))
            value = false;
    return value;
}

static bool parse_or(Parser *parser)
{
    bool value = parse_and(parser);
    while (accept(parser, "||"))
        if (parse_and(parser))
            value = true;
    return value;
}

bool expression_check(const char *text, Strings *names, Error *error)
{
    Parser parser = {.at = text, .features = &(Strings){0}, .names = names};
    parse_or(&parser);
    if (*skip_space(parser.at))
        complain(&parser, "'&&', '||' or ','");
    bool good = !parser.problem;
    if (!good)
        error_set_as(error, ERROR_MALFORMED, "%s", parser.problem);
    arena_free(&parser.scratch);
    return good;
}

bool expression_holds(const char *text, const Strings *features)
{
    Parser parser = {.at = text, .features = features};
    bool value = parse_or(&parser);
    arena_free(&parser.scratch);
    return value;
}
