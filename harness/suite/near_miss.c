#include "suite/near_miss.h"

#include "base/suggest.h"
#include "suite/keyword.h"

#include <ctype.h>
#include <string.h>

#define LOWER_CASE "abcdefghijklmnopqrstuvwxyz"

// The word that opens a comment or a line, and what follows it.
typedef struct {
    const char *start, *word;
    const char *after; // past the colon, if there is one
    bool in_comment, colon, capitals;
} Opening;

static bool is_one_of(const char *word, size_t length, const char *const *words)
{
    for (; *words; words++)
        if (strlen(*words) == length && starts_with(word, *words))
            return true;
    return false;
}

// Whether one of these is in `text`, with no letter or digit on either side.
static bool mentions(const char *text, const char *const *words)
{
    for (; *words; words++)
        for (const char *at = text; (at = strstr(at, *words)); at++)
            if ((at == text || !isalnum((unsigned char)at[-1])) &&
                !isalnum((unsigned char)at[strlen(*words)]))
                return true;
    return false;
}

static bool names_helper(const char *text)
{
    return mentions(text, WORDS("%cc", "%target_cc", "%run", "%compile", "%exec"));
}

static bool names_case_file(const char *text)
{
    return mentions(text, WORDS("%s", "%S", "%t", "%T"));
}

static bool has_substitution(const char *value)
{
    return *value == '%' || names_helper(value) || names_case_file(value) || strstr(value, "%{");
}

// "Run: ./a.out 10" and "run: make check" are notes for a reader, so only the commands with which
// a script checks something count. Some of those also begin sentences: "Run: not as root".
static bool starts_with_check(const char *value)
{
    size_t length = strcspn(value, " \t");
    if (is_one_of(value, length,
                  WORDS("false", "true", "echo", "printf", "grep", "cmp", "diff", "cat", "sed",
                        "awk", "[", "!", "FileCheck", "/bin/false", "/bin/true")))
        return true;
    const char *rest = skip_space(value + length);
    if (is_one_of(value, length, WORDS("sh", "bash")))
        return *rest == '-';
    if (is_one_of(value, length, WORDS("not")) && starts_with(rest, "true"))
        return true;
    return is_one_of(value, length, WORDS("not", "test", "exit")) &&
           rest[strspn(rest, LOWER_CASE " ,.'")];
}

static bool looks_like_command(const Opening *opening)
{
    const char *value = skip_space(opening->after);
    // In C, a statement may follow a label.
    if (!opening->in_comment && (strstr(value, ");") || strstr(value, "(\"")))
        return false;
    if (!opening->colon && !opening->capitals)
        return *value == '%' && names_helper(value);
    return has_substitution(value) || (opening->in_comment && starts_with_check(value));
}

// Prose says "Needs: a lot of memory"; a directive's value is a single token.
static bool looks_like_value(const char *value)
{
    size_t length = strcspn(value, " \t");
    return length && !*skip_space(value + length) &&
           (strcspn(value, "=*/") < length || isdigit((unsigned char)*value));
}

static bool is_slip_for(Arena *arena, const Opening *opening, DirectiveKind kind, bool has_script)
{
    const char *word = opening->word;
    size_t length = strlen(keyword_text(kind)) - 1;
    size_t distance = edit_distance(word, copy_bytes(arena, keyword_text(kind), length));
    if (distance > (length > 7 ? 2 : 1))
        return false;
    bool plain_word =
        is_one_of(word, strlen(word), WORDS("FAIL", "FUN", "SEEDS", "TRAIL", "TRAIN", "REFINE"));
    bool shouted = opening->colon && opening->capitals && !plain_word;
    if (shouted && (has_script || (opening->in_comment && !distance)))
        return true;
    if (kind != DIRECTIVE_RUN)
        return has_script && (opening->colon || (opening->capitals && !distance)) &&
               looks_like_value(skip_space(opening->after));
    // Most words one letter from RUN mean something, as SUN and RUNS do. These are only slips.
    if (shouted && opening->in_comment &&
        is_one_of(word, strlen(word), WORDS("RNU", "RUNN", "RRUN", "RUUN", "RUM", "RYN", "RIN")))
        return true;
    if (distance && !opening->capitals)
        return opening->colon && has_substitution(skip_space(opening->after)) &&
               looks_like_command(opening);
    return looks_like_command(opening);
}

static Opening read_opening(Arena *arena, const char *text)
{
    const char *start = skip_comment_marks(text), *end = start;
    while (isalnum((unsigned char)*end) || *end == '_' || *end == '-')
        end++;
    Opening opening = {start, copy_bytes(arena, start, (size_t)(end - start)), end,
                       .in_comment = start != skip_space(text), .colon = *skip_space(end) == ':'};
    opening.capitals = !strpbrk(opening.word, LOWER_CASE);
    if (opening.colon)
        opening.after = skip_space(end) + 1;
    else if (*end == ';' && opening.in_comment)
        opening.after++;
    return opening;
}

static bool is_check(const Opening *opening)
{
    return opening->in_comment && opening->colon && opening->capitals &&
           (equal(opening->word, "CHECK") || starts_with(opening->word, "CHECK-"));
}

// `text` is the line, or the comment that follows its code.
static NearMiss find_in_opening(Arena *arena, const char *line, const char *text,
                                const char *script)
{
    Opening opening = read_opening(arena, text);
    size_t length = strlen(opening.word);
    int column = (int)(opening.start - line) + 1;
    if (length < 2 || length > 16 || (!opening.in_comment && !opening.colon))
        return (NearMiss){0};
    if (opening.capitals && strstr(script, opening.word))
        return (NearMiss){0};
    if (!*script && is_check(&opening))
        return (NearMiss){format(arena,
                                 "nothing reads this %s: line, as the case has no RUN: line; add "
                                 "one that pipes into `FileCheck %%s`, or reword the comment",
                                 opening.word),
                          column};
    // END. comes last. A slip for it hides no directive.
    for (DirectiveKind kind = 0; kind < DIRECTIVE_END; kind++)
        if (is_slip_for(arena, &opening, kind, *script))
            return (NearMiss){format(arena, "'%.*s' is not a directive; did you mean '%s'?",
                                     (int)(opening.after - opening.start), opening.start,
                                     keyword_text(kind)),
                              column};
    return (NearMiss){0};
}

// The line as it looks: without the characters that word processors and web pages put in.
static const char *as_it_looks(Arena *arena, const char *line)
{
    static const struct {
        const char *typed, *seen;
    } twins[] = {{"\u00a0", " "}, {"\u2002", " "}, {"\u2003", " "}, {"\u2007", " "},
                 {"\u2009", " "}, {"\u202f", " "}, {"\u3000", " "}, {"\u200b", ""},
                 {"\u200e", ""},  {"\u2060", ""},  {"\ufeff", ""},  {"\u00ad", ""},
                 {"\uff1a", ":"}, {"\xa0", " "}};
    Text seen = {.arena = arena};
    while (*line) {
        size_t i = *line & 0x80 ? 0 : COUNT(twins);
        while (i < COUNT(twins) && !starts_with(line, twins[i].typed))
            i++;
        if (i == COUNT(twins)) {
            text_add_char(&seen, *line++);
        } else {
            text_add(&seen, twins[i].seen);
            line += strlen(twins[i].typed);
        }
    }
    return text_string(&seen);
}

// NULL if there is none, or if it may be inside a string.
static const char *comment_after_code(const char *line)
{
    bool quoted = false;
    for (const char *at = skip_comment_marks(line); *at; at++)
        if (*at == '"')
            quoted = !quoted;
        else if (*at == '\\' && at[1])
            at++;
        else if (!quoted && starts_with_any(at, WORDS("//", "/*")))
            return at;
    return NULL;
}

static NearMiss find_in_line(Arena *arena, const char *line, const char *script)
{
    DirectiveKind kind;
    const char *hidden = keyword_find(line, false, &kind), *comment = comment_after_code(line);
    if (hidden)
        return (NearMiss){format(arena,
                                 "a no-break space, or another character that is not ASCII, hides "
                                 "this %s directive; type the start of the line again",
                                 keyword_text(kind)),
                          (int)(hidden - line) + 1};
    NearMiss miss = find_in_opening(arena, line, line, script);
    if (!miss.problem && comment && skip_comment_marks(line) == skip_space(line))
        miss = find_in_opening(arena, line, comment, script);
    if (skip_comment_marks(line) != skip_space(line))
        comment = skip_space(line);
    if (miss.problem || *script || !comment || !names_helper(comment) || !names_case_file(comment))
        return miss;
    return (NearMiss){"this command would never run; start its comment with 'RUN:'",
                      (int)(comment - line) + 1};
}

NearMiss near_miss_find(Arena *arena, const char *line, const char *script)
{
    Arena scratch = {0};
    NearMiss miss = find_in_line(&scratch, as_it_looks(&scratch, line), script);
    miss.problem = copy(arena, miss.problem);
    arena_free(&scratch);
    return miss;
}
