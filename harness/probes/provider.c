#include "base/file.h"
#include "probes/probes.h"

#include <ctype.h>
#include <string.h>

enum { SIZE_LIMIT = 16 << 20 };

// Skips space, comments and the preprocessor's lines.
static const char *skip(const char *at)
{
    for (;;) {
        at = skip_space(at);
        const char *end = starts_with(at, "/*") ? strstr(at + 2, "*/") : NULL;
        if (end)
            at = end + 2;
        else if (*at == '#' || starts_with(at, "//"))
            at += strcspn(at, "\n");
        else
            return at;
    }
}

// A name or a single other character; "" at the end.
static const char *next_token(Arena *arena, const char **cursor)
{
    const char *start = skip(*cursor), *end = start;
    while (isalnum((unsigned char)*end) || *end == '_')
        end++;
    *cursor = end + (end == start && *end);
    return copy_bytes(arena, start, (size_t)(*cursor - start));
}

static bool read_probe(Arena *arena, const char **cursor, Declaration *probe)
{
    probe->name = next_token(arena, cursor);
    probe->types.arena = arena;
    if (!equal(next_token(arena, cursor), "("))
        return false;
    Text type = {.arena = arena};
    for (int depth = 1; depth;) {
        const char *token = next_token(arena, cursor);
        if (!*token || *token == ';')
            return false;
        depth += (*token == '(') - (*token == ')');
        if (depth > 1 || (depth && *token != ',')) {
            text_format(&type, "%s%s", type.size ? " " : "", token);
        } else if (type.size) {
            strings_add(&probe->types, type.bytes);
            type = (Text){.arena = arena};
        }
    }
    return true;
}

bool provider_read(Arena *arena, const char *path, Declarations *declarations, Error *error)
{
    const char *text = file_read_text(arena, path, SIZE_LIMIT, error), *cursor = text;
    const char *provider = NULL, *before[2] = {"", ""};
    size_t first = declarations->count;
    if (!text)
        return false;
    for (const char *token; *(token = next_token(arena, &cursor));) {
        const char *start = cursor;
        Declaration probe = {.provider = provider};
        if (*token == '{' && equal(before[0], "provider"))
            provider = before[1];
        else if (*token == '}')
            provider = NULL;
        before[0] = before[1];
        before[1] = token;
        if (!provider || !equal(token, "probe"))
            continue;
        if (!read_probe(arena, &cursor, &probe)) {
            int line = 1;
            for (const char *at = text; at < start; at++)
                line += *at == '\n';
            return fail_at(error, path, line, 0, "expected 'probe NAME(TYPE, ...);'");
        }
        *APPEND(arena, declarations->items, declarations->count) = probe;
    }
    if (declarations->count == first)
        return fail(error,
                    "%s:1: this declares no probes; expected 'provider NAME { probe NAME(); };'",
                    path);
    return true;
}
