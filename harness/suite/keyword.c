#include "suite/keyword.h"

#include "base/suggest.h"

#include <ctype.h>
#include <string.h>

static const char comment_marks[] = "/#*;-!%(";

static const struct {
    const char *text;
    bool is_lits;
} keywords[DIRECTIVE_COUNT] = {
    [DIRECTIVE_RUN] = {"RUN:", true},
    [DIRECTIVE_REQUIRES] = {"REQUIRES:", true},
    [DIRECTIVE_UNSUPPORTED] = {"UNSUPPORTED:", true},
    [DIRECTIVE_XFAIL] = {"XFAIL:", true},
    [DIRECTIVE_NEEDS] = {"NEEDS:", false},
    [DIRECTIVE_ALLOW_RETRIES] = {"ALLOW_RETRIES:", true},
    [DIRECTIVE_TIMEOUT] = {"TIMEOUT:", false},
    [DIRECTIVE_REASON] = {"REASON:", false},
    [DIRECTIVE_FAILS_WITH] = {"FAILS-WITH:", false},
    [DIRECTIVE_END] = {"END.", true},
};

const char *keyword_text(DirectiveKind kind)
{
    return keywords[kind].text;
}

static const char *skip_comment_marks(const char *line)
{
    while (*line && (isspace((unsigned char)*line) || strchr(comment_marks, *line)))
        line++;
    return line;
}

// A comment may follow code on its line, if a space sets its two-character mark apart.
static bool opens_comment(const char *line, const char *at)
{
    if (at == skip_comment_marks(line))
        return true;
    while (at > line && (at[-1] == ' ' || at[-1] == '\t'))
        at--;
    return at - line >= 3 && (starts_with(at - 3, " //") || starts_with(at - 3, " /*"));
}

const char *keyword_find(const char *line, bool lit_rules, DirectiveKind *kind)
{
    for (const char *at = line; *at; at++)
        for (*kind = 0; isupper((unsigned char)*at) && *kind < DIRECTIVE_COUNT; ++*kind) {
            if (!starts_with(at, keywords[*kind].text))
                continue;
            // A label in C has nothing after its colon, and lit honours END. only on its own.
            bool bare = !*skip_space(at + strlen(keywords[*kind].text));
            if (*kind == DIRECTIVE_END && !bare)
                continue;
            if (*kind != DIRECTIVE_END && bare && at == skip_space(line))
                continue;
            if ((lit_rules && keywords[*kind].is_lits) || opens_comment(line, at))
                return at;
        }
    return NULL;
}

// Prose says "Needs: a lot of memory"; a directive's value is a command or a single token.
static bool looks_like_value(const char *value, DirectiveKind kind, bool has_script)
{
    if (kind == DIRECTIVE_RUN)
        return strstr(value, "%s") || strstr(value, "%t") || *value == '%';
    size_t length = strcspn(value, " \t");
    return has_script && length && !*skip_space(value + length) &&
           (strcspn(value, "=*/") < length || isdigit((unsigned char)*value));
}

const char *keyword_near_miss(Arena *arena, const char *line, const char *script,
                              DirectiveKind *meant)
{
    const char *start = skip_comment_marks(line), *end = start;
    while (isalnum((unsigned char)*end) || *end == '_' || *end == '-')
        end++;
    bool in_comment = start != skip_space(line), colon = *skip_space(end) == ':';
    if (end - start < 2 || end - start > 16 || (!in_comment && !colon))
        return NULL;
    const char *word = copy_bytes(arena, start, (size_t)(end - start));
    const char *after = colon ? skip_space(end) + 1 : end;
    bool capitals = !strpbrk(word, "abcdefghijklmnopqrstuvwxyz");
    if (capitals && strstr(script, word))
        return NULL;
    for (*meant = 0; *meant < DIRECTIVE_END; ++*meant) {
        size_t length = strlen(keywords[*meant].text) - 1;
        size_t distance = edit_distance(word, copy_bytes(arena, keywords[*meant].text, length));
        if (distance > (length > 7 ? 2 : 1) || (!colon && (distance || !capitals)))
            continue;
        bool plain_word = equal(word, "FAIL") || equal(word, "FUN") || equal(word, "SEEDS");
        bool certain = colon && capitals && !plain_word && (*script || (in_comment && !distance));
        if (certain || looks_like_value(skip_space(after), *meant, *script))
            return copy_bytes(arena, start, (size_t)(after - start));
    }
    return NULL;
}
