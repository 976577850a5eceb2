#include "base/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8

#include <math.h>
#include <pcre2.h>
#include <string.h>

enum { STEP_LIMIT = 20000000, HEAP_LIMIT_KIB = 32768, MOST_WAYS = 1000, DEPTH_LIMIT = 100 };
enum { FEWEST_STATES = 100, MOST_STATES = 4000, INTS_FOR_A_STATE = 6, SHORT_TEXT = 300 };

struct Pattern {
    // `whole` has the search for a start in it, so that it takes one pass and one limit covers it.
    // With `bare`, PCRE2 skips to likely starts, which is quicker unless the text is long.
    pcre2_code *bare, *whole;
    pcre2_match_data *data;
    pcre2_match_context *context;
};

// pcre2_pattern_convert() would lose GNU's escapes, let [^x] cross lines and make a*+ possessive.
typedef struct {
    const char *at;
    int depth;
    const char *problem;
} Translator;

static void add_literal(Text *perl, char byte)
{
    text_format(perl, "\\x%02x", (unsigned char)byte);
}

// These start just after the character that announces what they translate.
static void translate_bracket(Translator *from, Text *perl)
{
    bool is_negated = *from->at == '^';
    from->at += is_negated;
    text_add(perl, is_negated ? "[^\\n" : "[");
    for (const char *first = from->at; *from->at != ']' || from->at == first; from->at++) {
        const char *at = from->at, *end = NULL;
        if (!*at) {
            from->problem = "a [ is not closed";
            return;
        }
        if (*at == '[' && at[1] && strchr(":.=", at[1]))
            end = strstr(at + 2, (char[]){at[1], ']', 0});
        if (end && at[1] == ':')
            text_add_bytes(perl, at, (size_t)(end + 2 - at));
        else if (end && end != at + 3)
            from->problem = "[. .] and [= =] hold one character";
        else if (*at == '-' && at != first)
            text_add(perl, "-");
        else
            add_literal(perl, at[end ? 2 : 0]);
        if (end)
            from->at = end + 1;
    }
    from->at++;
    text_add(perl, "]");
}

static void translate_escape(Translator *from, Text *perl)
{
    static const char anchors[] = "<>`'";
    static const char *const spellings[] = {"\\b(?=\\w)", "\\b(?!\\w)", "\\A", "\\z"};
    char letter = *from->at++;
    if (!letter)
        from->problem = "it ends with a backslash";
    else if (letter >= '1' && letter <= '9')
        from->problem = "it may have no back-reference";
    else if (strchr(anchors, letter))
        text_add(perl, spellings[strchr(anchors, letter) - anchors]);
    else if (strchr("wWsSbB", letter))
        text_format(perl, "\\%c", letter);
    else
        add_literal(perl, letter);
}

static void translate_bounds(Translator *from, Text *perl)
{
    size_t size = strspn(from->at, "0123456789,");
    const char *comma = memchr(from->at, ',', size);
    if (!size || from->at[size] != '}' || (comma && comma[1 + strcspn(comma + 1, ",}")] == ',')) {
        from->problem = "a { needs bounds, as in {2,5}";
        return;
    }
    text_format(perl, "{%s%.*s}", comma == from->at ? "0" : "", (int)size, from->at);
    from->at += size + 1;
}

// Puts after `atom` the repeats that follow it.
static void translate_repeats(Translator *from, const char *atom, Text *perl)
{
    size_t start = perl->size;
    text_add(perl, atom);
    for (int count = 0; !from->problem && *from->at && strchr("*+?{", *from->at); count++) {
        char repeat = *from->at++;
        if (count == DEPTH_LIMIT)
            from->problem = "it has too many repeats in a row";
        if (count) {
            const char *repeated = copy(perl->arena, perl->bytes + start);
            perl->size = start;
            text_format(perl, "(?:%s)", repeated);
        }
        if (repeat == '{')
            translate_bounds(from, perl);
        else if (repeat == '+' && !count && *atom != '(')
            text_format(perl, "%s*", atom); // pcre2_dfa_match() keeps a state for each count of x+
        else
            text_add_char(perl, repeat);
    }
}

// Up to the end, or to the ) of the group that is open.
static void translate(Translator *from, Text *perl)
{
    while (!from->problem && *from->at && (*from->at != ')' || !from->depth)) {
        Text atom = {.arena = perl->arena};
        char next = *from->at++;
        if (strchr("|^$", next)) {
            text_add_char(perl, next);
            continue;
        }
        if (strchr("*+?{", next)) {
            from->problem = "a repeat follows nothing that can be repeated";
        } else if (next == '(' && from->depth == DEPTH_LIMIT) {
            from->problem = "its groups are nested too deeply";
        } else if (next == '(') {
            from->depth++;
            text_add(&atom, "(");
            translate(from, &atom);
            text_add(&atom, ")");
            from->depth--;
            if (!from->problem && *from->at++ != ')')
                from->problem = "a ( is not closed";
        } else if (next == '[') {
            translate_bracket(from, &atom);
        } else if (next == '\\') {
            translate_escape(from, &atom);
        } else if (next == '.') {
            text_add(&atom, ".");
        } else {
            add_literal(&atom, next);
        }
        translate_repeats(from, text_string(&atom), perl);
    }
}

static void *allocate(size_t size, void *arena)
{
    return arena_alloc(arena, size);
}

static void leave_to_arena(void *memory, void *arena)
{
    (void)memory, (void)arena;
}

Pattern *pattern_compile(Arena *arena, const char *pattern, PatternCase letters, Error *error)
{
    Text body = {.arena = arena};
    Translator translator = {.at = pattern};
    translate(&translator, &body);
    if (translator.problem) {
        error_set_as(error, ERROR_MALFORMED, "%s", translator.problem);
        return NULL;
    }
    uint32_t options = PCRE2_MULTILINE | PCRE2_ALT_CIRCUMFLEX | PCRE2_NO_AUTO_POSSESS;
    if (letters == PATTERN_ANY_CASE)
        options |= PCRE2_CASELESS;
    pcre2_general_context *memory = pcre2_general_context_create(allocate, leave_to_arena, arena);
    int problem;
    size_t offset;
    Pattern *compiled = arena_alloc(arena, sizeof *compiled);
    pcre2_compile_context *context = pcre2_compile_context_create(memory);
    const char *bare = format(arena, "(*LF)%s", text_string(&body));
    const char *whole = format(arena, "(*LF)\\A(?s:.*?)(%s)(?C)", text_string(&body));
    compiled->whole =
        pcre2_compile((PCRE2_SPTR)whole, strlen(whole), options, &problem, &offset, context);
    if (compiled->whole)
        compiled->bare =
            pcre2_compile((PCRE2_SPTR)bare, strlen(bare), options, &problem, &offset, context);
    if (!compiled->bare) {
        PCRE2_UCHAR reason[256];
        pcre2_get_error_message(problem, reason, sizeof reason);
        error_set_as(error, ERROR_MALFORMED, "%s", (const char *)reason);
        return NULL;
    }
    compiled->data = pcre2_match_data_create(1, memory);
    compiled->context = pcre2_match_context_create(memory);
    pcre2_set_heap_limit(compiled->context, HEAP_LIMIT_KIB);
    return compiled;
}

// One pass with no backtracking. A byte costs up to the square of the number of live states, so a
// longer text is allowed fewer.
static Match scan(Pattern *pattern, const char *text, size_t size)
{
    int workspace[MOST_STATES * INTS_FOR_A_STATE];
    double states = fmin(fmax(sqrt(1e10 / ((double)size + 1)), FEWEST_STATES), MOST_STATES);
    pcre2_set_callout(pattern->context, NULL, NULL);
    int result = pcre2_dfa_match(size < SHORT_TEXT ? pattern->bare : pattern->whole,
                                 (PCRE2_SPTR)text, size, 0, PCRE2_DFA_SHORTEST, pattern->data,
                                 pattern->context, workspace, (size_t)states * INTS_FOR_A_STATE);
    if (result == PCRE2_ERROR_NOMATCH)
        return MATCH_NONE;
    return result < 0 ? MATCH_UNFINISHED : MATCH_FOUND;
}

typedef struct {
    Groups *best;
    int ways;
} Longest;

// PCRE2 would stop at the first way to match, and POSIX wants the longest. 1 asks for the next.
static int keep_longest(pcre2_callout_block *way, void *data)
{
    Longest *longest = data;
    Groups *best = longest->best;
    const char *text = (const char *)way->subject;
    const size_t *bounds = way->offset_vector + 2;
    if (longest->ways && text + bounds[0] != best->start[0])
        return PCRE2_ERROR_CALLOUT;
    if (!longest->ways || bounds[1] - bounds[0] > best->size[0]) {
        *best = (Groups){0};
        for (size_t i = 0; i < PATTERN_GROUPS && i + 1 < way->capture_top; i++)
            if (bounds[2 * i] != PCRE2_UNSET) {
                best->start[i] = text + bounds[2 * i];
                best->size[i] = bounds[2 * i + 1] - bounds[2 * i];
            }
    }
    return ++longest->ways < MOST_WAYS && bounds[1] < way->subject_length;
}

Match pattern_match(Pattern *pattern, const char *text, Groups *groups)
{
    if (!pattern)
        return MATCH_UNFINISHED;
    size_t size = strlen(text);
    pcre2_set_match_limit(pattern->context, (uint32_t)fmin(STEP_LIMIT + 10.0 * (double)size, 4e9));
    Match match = scan(pattern, text, size);
    if (match != MATCH_FOUND || !groups)
        return match;
    Longest longest = {groups, 0};
    pcre2_set_callout(pattern->context, keep_longest, &longest);
    pcre2_match(pattern->whole, (PCRE2_SPTR)text, size, 0, 0, pattern->data, pattern->context);
    return longest.ways ? MATCH_FOUND : MATCH_UNFINISHED;
}

char *group_text(Arena *arena, const Groups *groups, size_t number)
{
    const char *start = groups->start[number];
    return copy_bytes(arena, text_or(start, ""), groups->size[number]);
}

bool pattern_check(const char *pattern, Error *error)
{
    Arena scratch = {0};
    bool compiles = pattern_compile(&scratch, pattern, PATTERN_EXACT_CASE, error);
    arena_free(&scratch);
    return compiles;
}

Match pattern_search(const char *pattern, const char *const *texts)
{
    Arena scratch = {0};
    Pattern *compiled = pattern_compile(&scratch, pattern, PATTERN_EXACT_CASE, &(Error){0});
    Match best = MATCH_NONE;
    for (; *texts && best != MATCH_FOUND; texts++) {
        Match match = pattern_match(compiled, *texts, NULL);
        if (match != MATCH_NONE)
            best = match;
    }
    arena_free(&scratch);
    return best;
}
