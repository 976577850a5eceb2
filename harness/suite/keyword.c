#include "suite/keyword.h"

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
    [DIRECTIVE_EACH_RUNTIME] = {"EACH-RUNTIME:", false},
    [DIRECTIVE_REGIME] = {"REGIME:", false},
    [DIRECTIVE_TRAIT] = {"TRAIT:", false},
    [DIRECTIVE_RUNTIME_BUG] = {"RUNTIME-BUG:", false},
    [DIRECTIVE_EMULATOR_BUG] = {"EMULATOR-BUG:", false},
    [DIRECTIVE_DEFINE] = {"DEFINE:", true},
    [DIRECTIVE_REDEFINE] = {"REDEFINE:", true},
    [DIRECTIVE_END] = {"END.", true},
};

const char *keyword_text(DirectiveKind kind)
{
    return keywords[kind].text;
}

const char *skip_comment_marks(const char *line)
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
