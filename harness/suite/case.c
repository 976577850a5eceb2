#include "suite/case.h"

#include "base/file.h"
#include "base/path.h"
#include "base/pattern.h"
#include "suite/expression.h"
#include "suite/keyword.h"
#include "suite/near_miss.h"

#include <string.h>

enum { SIZE_LIMIT = 16 << 20, DIRECTIVE_LIMIT = 10000, VALUE_LIMIT = 1 << 16, RETRY_LIMIT = 100 };

typedef struct {
    Arena *arena, scratch;
    Case *subject;
    Strings lines;
    int line, column; // of what is being parsed
    Text pending;     // a value whose last line ended with a backslash
    DirectiveKind pending_kind;
    int pending_line;
    Error error;
} Reader;

bool directive_is_condition(const Directive *directive)
{
    return directive->kind >= DIRECTIVE_REQUIRES && directive->kind <= DIRECTIVE_XFAIL;
}

static bool add(Reader *reader, DirectiveKind kind, const char *text)
{
    Case *subject = reader->subject;
    *APPEND(reader->arena, subject->directives, subject->directive_count) =
        (Directive){.kind = kind, .line = reader->pending_line, .text = copy(reader->arena, text)};
    if (subject->directive_count > DIRECTIVE_LIMIT)
        return fail(&reader->error, "more than %d directives; split the case", DIRECTIVE_LIMIT);
    return true;
}

static bool add_list(Reader *reader, DirectiveKind kind, const char *value)
{
    Strings items = split(&reader->scratch, value, kind == DIRECTIVE_NEEDS ? ", \t" : ",");
    // A needed case may have a space in its name; then it is alone, or set apart by commas.
    for (size_t i = 0; kind == DIRECTIVE_NEEDS && i < items.count; i++)
        if (!*path_extension(items.items[i])) {
            items = split(&reader->scratch, value, ",");
            break;
        }
    for (size_t i = 0; i < items.count; i++) {
        const char *item = trim(copy(&reader->scratch, items.items[i]));
        if (kind == DIRECTIVE_XFAIL && equal(item, "*"))
            item = "true";
        if (!*item)
            continue;
        if (kind != DIRECTIVE_NEEDS && !expression_check(item, NULL, &reader->error))
            return fail(&reader->error, "in %s %s%s", keyword_text(kind), reader->error.text,
                        equal(item, "*") ? "; write 'true' to mean always" : "");
        if (!add(reader, kind, item))
            return false;
    }
    return true;
}

static bool check_regex(const char *pattern, Error *error)
{
    if (!pattern_check(pattern, error))
        return fail(error, "FAILS-WITH: needs a POSIX extended regular expression (%s)",
                    error->text);
    return true;
}

static bool expects_failure(const Directive *directive)
{
    return directive->kind == DIRECTIVE_XFAIL || directive->kind == DIRECTIVE_TRAIT;
}

// REASON and FAILS-WITH belong to every item of the last condition line, or to the last trait.
static bool annotate(Reader *reader, DirectiveKind kind, const char *value)
{
    Directive *directives = reader->subject->directives;
    size_t at = reader->subject->directive_count;
    while (at && !directive_is_condition(&directives[at - 1]) &&
           !expects_failure(&directives[at - 1]))
        at--;
    if (kind == DIRECTIVE_FAILS_WITH && (!at || !expects_failure(&directives[at - 1])))
        return fail(&reader->error,
                    "FAILS-WITH: belongs below an XFAIL: line or a TRAIT: line; move it there");
    if (!at)
        return fail(&reader->error, "REASON: belongs below an XFAIL:, UNSUPPORTED: or REQUIRES: "
                                    "line; move it there");
    if (kind == DIRECTIVE_FAILS_WITH && directives[at - 1].fails_with)
        return fail(&reader->error, "this %s has a FAILS-WITH: already; join the two with '|'",
                    keyword_text(directives[at - 1].kind));
    if (kind == DIRECTIVE_FAILS_WITH && !check_regex(value, &reader->error))
        return false;
    const char *before = kind == DIRECTIVE_REASON ? directives[at - 1].reason : NULL;
    value = format(reader->arena, "%s%s%s", text_or(before, ""), before ? " " : "", value);
    for (int line = directives[at - 1].line; at && directives[at - 1].line == line; at--)
        if (kind == DIRECTIVE_REASON)
            directives[at - 1].reason = value;
        else
            directives[at - 1].fails_with = value;
    return true;
}

static bool name_versions(Reader *reader, DirectiveKind kind, const char *value)
{
    Directive *directives = reader->subject->directives;
    size_t at = reader->subject->directive_count;
    if (!at || directives[at - 1].kind != DIRECTIVE_XFAIL)
        return fail(&reader->error, "%s belongs below an XFAIL: line; move it there",
                    keyword_text(kind));
    if (!expression_check(value, NULL, &reader->error))
        return fail_with_prefix(&reader->error, "in %s ", keyword_text(kind));
    for (int line = directives[at - 1].line; at && directives[at - 1].line == line; at--) {
        directives[at - 1].bug_in = copy(reader->arena, value);
        directives[at - 1].is_emulators_bug = kind == DIRECTIVE_EMULATOR_BUG;
    }
    return true;
}

static bool set_number(Reader *reader, DirectiveKind kind, const char *value)
{
    double number;
    bool is_number = parse_number(value, &number);
    if (kind == DIRECTIVE_TIMEOUT) {
        if (!is_number || number < 0.001 || number > 1e6)
            return fail(&reader->error, "TIMEOUT: needs a number of seconds, not '%s'", value);
        reader->subject->timeout = (float)number;
        return true;
    }
    if (!is_number || number < 0 || number > RETRY_LIMIT || number != (int)number)
        return fail(&reader->error, "ALLOW_RETRIES: needs a whole number up to %d, not '%s'",
                    RETRY_LIMIT, value);
    reader->subject->retries = (int)number;
    return true;
}

static bool set_each_runtime(Reader *reader, const char *value)
{
    if (!equal(value, "codegen") && !equal(value, "abi"))
        return fail(&reader->error, "EACH-RUNTIME: needs 'codegen' or 'abi', not '%s'", value);
    reader->subject->each_runtime = copy(reader->arena, value);
    return true;
}

static bool set_regime(Reader *reader, const char *value)
{
    if (reader->subject->regime || strpbrk(value, " \t,"))
        return fail(&reader->error, "a case has one REGIME:, with one name; remove the others");
    reader->subject->regime = copy(reader->arena, value);
    return true;
}

static bool apply(Reader *reader, DirectiveKind kind, const char *value)
{
    if (!*value)
        return fail(&reader->error, "%s has nothing after it; fill it in or remove it",
                    keyword_text(kind));
    switch (kind) {
    case DIRECTIVE_RUN:
    case DIRECTIVE_TRAIT:
    case DIRECTIVE_DEFINE:
    case DIRECTIVE_REDEFINE:
        return add(reader, kind, value);
    case DIRECTIVE_REASON:
    case DIRECTIVE_FAILS_WITH:
        return annotate(reader, kind, value);
    case DIRECTIVE_RUNTIME_BUG:
    case DIRECTIVE_EMULATOR_BUG:
        return name_versions(reader, kind, value);
    case DIRECTIVE_TIMEOUT:
    case DIRECTIVE_ALLOW_RETRIES:
        return set_number(reader, kind, value);
    case DIRECTIVE_EACH_RUNTIME:
        return set_each_runtime(reader, value);
    case DIRECTIVE_REGIME:
        return set_regime(reader, value);
    default:
        return add_list(reader, kind, value);
    }
}

static bool unfinished(Reader *reader)
{
    reader->line = reader->pending_line;
    return fail(&reader->error, "this %s ends with '\\' and no other continues it; remove the '\\'",
                keyword_text(reader->pending_kind));
}

static bool is_definition(DirectiveKind kind)
{
    return kind == DIRECTIVE_DEFINE || kind == DIRECTIVE_REDEFINE;
}

static bool take(Reader *reader, DirectiveKind kind, char *value)
{
    // Without a substitution after it, the word is prose, or a prefix of FileCheck's.
    if (is_definition(kind) && !reader->pending.size && *value != '%')
        return true;
    if (reader->pending.size && kind != reader->pending_kind)
        return unfinished(reader);
    if (!reader->pending.size)
        reader->pending_line = reader->line;
    reader->pending_kind = kind;
    bool continues = (kind <= DIRECTIVE_NEEDS || is_definition(kind)) && ends_with(value, "\\");
    if (continues)
        value[strlen(value) - 1] = ' ';
    text_add(&reader->pending, value);
    if (reader->pending.size > VALUE_LIMIT)
        return fail(&reader->error, "longer than %d bytes; move it to a script", VALUE_LIMIT);
    if (continues)
        return true;
    const char *whole = text_string(&reader->pending);
    reader->pending = (Text){.arena = &reader->scratch};
    return apply(reader, kind, whole);
}

// The end of a one-line block comment is no part of the value.
static char *value_after(Reader *reader, const char *line, const char *keyword, DirectiveKind kind)
{
    char *value = trim(copy(&reader->scratch, keyword + strlen(keyword_text(kind))));
    const char *opening = skip_space(line);
    if ((starts_with(opening, "/*") && ends_with(value, "*/")) ||
        (starts_with(opening, "(*") && ends_with(value, "*)")))
        value[strlen(value) - 2] = '\0';
    return trim(value);
}

static const char *script_text(Reader *reader, bool lit_rules)
{
    Text script = {.arena = &reader->scratch};
    DirectiveKind kind;
    for (size_t i = 0; i < reader->lines.count; i++) {
        const char *keyword = keyword_find(reader->lines.items[i], lit_rules, &kind);
        if (keyword && kind == DIRECTIVE_END)
            break;
        if (keyword && kind == DIRECTIVE_RUN)
            text_format(&script, "%s\n", keyword + strlen("RUN"));
    }
    return text_string(&script);
}

static bool parse_lines(Reader *reader)
{
    bool lit_rules = *script_text(reader, !reader->subject->runtime);
    const char *script = script_text(reader, lit_rules);
    for (size_t i = 0; i < reader->lines.count; i++) {
        DirectiveKind kind;
        const char *line = reader->lines.items[i], *keyword = keyword_find(line, lit_rules, &kind);
        NearMiss miss = keyword ? (NearMiss){0} : near_miss_find(&reader->scratch, line, script);
        if (!keyword && !miss.problem)
            continue;
        reader->line = (int)i + 1;
        reader->column = keyword ? (int)(keyword - line) + 1 : miss.column;
        if (!keyword)
            return fail(&reader->error, "%s", miss.problem);
        if (kind == DIRECTIVE_END)
            break;
        if (!take(reader, kind, value_after(reader, line, keyword, kind)))
            return false;
    }
    if (reader->pending.size)
        return unfinished(reader);
    return true;
}

void case_set_problem(Arena *arena, Case *subject, int line, int column, const char *problem)
{
    if (subject->problem)
        return;
    Arena scratch = {0};
    subject->problem =
        format(arena, "%s:%d:%d: %s", path_shown(&scratch, subject->path), line, column, problem);
    subject->problem_has_place = true;
    arena_free(&scratch);
}

bool case_check(const Case *subject, Error *error)
{
    if (subject->problem)
        return fail_with_message(error, subject->problem, subject->problem_has_place);
    return true;
}

static void note_protocols(Case *subject, const char *text)
{
    for (const char *at = text; (at = strchr(at, '{')); at++)
        if ((at[1] == ' ' || at[1] == '\t') && starts_with(skip_space(at + 1), "dg-"))
            subject->has_dejagnu = true;
    const char *const *sign = WORDS("\"1..", "'1..", "q(1..", "\n1..", "not ok", "\"not \"",
                                    "'not '", "TAP version", "Test::", "tap.h");
    while (*sign && !strstr(text, *sign))
        sign++;
    subject->mentions_tap = *sign;
}

void case_parse(Arena *arena, Case *subject, char *text)
{
    Reader reader = {.arena = arena, .subject = subject};
    note_protocols(subject, text);
    reader.lines.arena = reader.pending.arena = &reader.scratch;
    for (const char *line; (line = next_line(&text));)
        strings_add(&reader.lines, line);
    if (!parse_lines(&reader))
        case_set_problem(arena, subject, reader.line, reader.column, reader.error.text);
    arena_free(&reader.scratch);
}

void case_read(Arena *arena, Case *subject)
{
    Arena scratch = {0};
    Error error;
    char *text = subject->tests ? file_read(&scratch, subject->path, SIZE_LIMIT, NULL, &error)
                                : file_read_text(&scratch, subject->path, SIZE_LIMIT, &error);
    // A suite's own tests have no directives of bringup's, whatever their comments say.
    if (text && subject->tests) {
        note_protocols(subject, text);
    } else if (text) {
        case_parse(arena, subject, text);
    } else {
        subject->problem = copy(arena, error.text);
        subject->problem_has_place = error.has_place;
    }
    arena_free(&scratch);
}

Case case_of_command(Arena *arena, const char *path, const char *command, double timeout)
{
    Case subject = {
        .path = path, .name = path_name(path), .runtime = "c", .timeout = (float)timeout};
    *APPEND(arena, subject.directives, subject.directive_count) =
        (Directive){.kind = DIRECTIVE_RUN, .line = 1, .text = command};
    return subject;
}

bool case_has_script(const Case *subject)
{
    for (size_t i = 0; i < subject->directive_count; i++)
        if (subject->directives[i].kind == DIRECTIVE_RUN)
            return true;
    return false;
}

const Directive *case_condition(const Case *subject, DirectiveKind kind, const Strings *features)
{
    for (EACH(const Directive, each, subject->directives, subject->directive_count))
        if (each->kind == kind &&
            expression_holds(each->text, features) == (kind != DIRECTIVE_REQUIRES))
            return each;
    return NULL;
}

bool xfail_is_certain(const Directive *xfail, const Strings *features)
{
    return !xfail->bug_in || expression_holds(xfail->bug_in, features);
}

const char *case_file_name(Arena *arena, const Case *subject)
{
    size_t rest = subject->only_test ? strlen("#") + strlen(subject->only_test) : 0;
    return copy_bytes(arena, subject->name, strlen(subject->name) - rest);
}
