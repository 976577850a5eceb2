#include "codegen/judge.h"

#include "codegen/speller.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { EXPRESSION_LIMIT = 200 };

// Returns what follows it; NULL if there is none.
static const char *take_result(const char *at, Yield *result)
{
    at = skip_space(at);
    if (*at == 'x') {
        *result = (Yield){.gives = GIVES_EXCEPTION};
        return at + 1;
    }
    char *end;
    *result = (Yield){GIVES_VALUE, strtoull(at, &end, 16)};
    return end == at ? NULL : end;
}

static bool is_right(Type type, Yield expected, Yield received)
{
    if (expected.gives != received.gives)
        return false;
    return expected.gives == GIVES_EXCEPTION || bits_agree(type, expected.bits, received.bits);
}

// Keeps the first wrong result of each row in `wrong`, where the others are GIVES_NOTHING. False if
// the line does not have a result for each row.
static bool compare_line(const Program *program, const Yield *right, const char *line, Yield *wrong)
{
    for (size_t row = 0; row < program->rows.count; row++) {
        Yield received;
        line = take_result(line, &received);
        if (!line)
            return false;
        if (wrong[row].gives == GIVES_NOTHING &&
            !is_right(program_entry(program)->type, right[row], received))
            wrong[row] = received;
    }
    return !*skip_space(line);
}

static Answer answer_of_wrong(Arena *arena, const Language *language, const Program *program,
                              const Yield *wrong)
{
    Answer answer = {CHECK_HOLDS, .values = program->rows.count};
    Text places = {.arena = arena}, received = places;
    for (size_t row = 0; row < program->rows.count; row++) {
        if (wrong[row].gives == GIVES_NOTHING)
            continue;
        if (!answer.wrong++)
            answer.detail =
                describe_wrong_value(arena, language, program, (WrongValue){row, wrong[row]});
        text_format(&places, "%zu\n", row);
        text_format(&received, wrong[row].gives == GIVES_VALUE ? "%" PRIx64 "\n" : "x\n",
                    wrong[row].bits);
        answer.kind = CHECK_WRONG;
    }
    answer.places = places.bytes;
    answer.received = received.bytes;
    return answer;
}

// The runtime's own words, such as an assertion: the first line that has a letter, and is no heading.
static const char *last_words(const Strings *lines)
{
    for (size_t i = 0; i < lines->count; i++) {
        const char *line = lines->items[i];
        if (!starts_with_any(line, WORDS("r ", "qemu: ")) && strpbrk(line, "aeiou") &&
            !ends_with(line, ":"))
            return skip_space(line);
    }
    return NULL;
}

// Sizes and addresses differ from one program to the next. A line number, after its colon, stays.
static const char *without_figures(Arena *arena, const char *words)
{
    Text text = {.arena = arena};
    for (const char *at = words; *at;) {
        bool is_figure = isdigit((unsigned char)*at) && (at == words || strchr(" (=", at[-1]));
        text_add_bytes(&text, is_figure ? "N" : at, 1);
        at += is_figure ? strspn(at, "0123456789abcdefx") : 1;
    }
    return text_string(&text);
}

Answer judge_program(Arena *arena, const Language *language, const Program *program,
                     const Strings *lines, int status)
{
    size_t count = program->rows.count, whole = 0, torn = 0;
    Yield *right = arena_alloc(arena, 2 * count * sizeof *right), *wrong = right + count;
    for (size_t row = 0; row < count; row++) {
        right[row] = oracle_ask(language, program, row, NULL);
        wrong[row].gives = GIVES_NOTHING;
    }
    for (size_t i = 0; i < lines->count; i++) {
        if (!starts_with(lines->items[i], "r "))
            continue;
        if (compare_line(program, right, lines->items[i] + 1, wrong))
            whole++;
        else
            torn++;
    }
    Answer ending =
        answer_from_ending(arena, lines, status, whole && !torn ? "" : " before its results");
    if (torn && !status && ending.kind == CHECK_CRASHED)
        ending.detail =
            format(arena, "its line 'r' does not have one result for each of %zu rows", count);
    Answer answer = answer_of_wrong(arena, language, program, wrong);
    if (ending.kind == CHECK_REFUSED && answer.kind == CHECK_HOLDS)
        return ending;
    if (answer_is_failure(ending)) {
        const char *words = last_words(lines);
        if (ending.kind == CHECK_CRASHED && words)
            ending.detail = format(arena, "%s (%.240s)", ending.detail, words);
        if (ending.kind == CHECK_CRASHED && words && strstr(words, "ssert"))
            ending.assertion = without_figures(arena, words);
        return ending;
    }
    answer.is_interpreted = ending.is_interpreted;
    if (answer.kind == CHECK_HOLDS && answer.is_interpreted && !language->is_interpreted) {
        answer.kind = CHECK_NOT_COMPILED;
        answer.detail = "its results are right, but it stayed in the interpreter";
    }
    return answer;
}

WrongValues wrong_values(Arena *arena, const Answer *answer)
{
    WrongValues values = {0};
    const char *place = answer->places, *at = answer->received;
    while (place && *skip_space(place)) {
        char *end;
        WrongValue *value = APPEND(arena, values.items, values.count);
        value->row = strtoul(place, &end, 10);
        place = end;
        at = take_result(at, &value->received);
    }
    return values;
}

const char *describe_program(Arena *arena, const Language *language, const Program *program)
{
    const char *text = spell_briefly(arena, language, program);
    return strlen(text) > EXPRESSION_LIMIT ? format(arena, "%.*s...", EXPRESSION_LIMIT, text)
                                           : text;
}

const char *describe_operands(Arena *arena, const Language *language, const Program *program,
                              size_t row)
{
    const Node *parameters = function_parameters(program_entry(program));
    Text text = {.arena = arena};
    for (size_t i = 0; i < parameters->count; i++) {
        const Node *parameter = parameters->children[i];

        text_format(&text, "%s%s %s = %s", i ? ", " : "",
                    spell_type(arena, language, parameter->type), parameter->name,
                    bits_text(arena, parameter->type, rows_at(&program->rows, row)[i]));
    }
    return text.bytes;
}

const char *describe_result(Arena *arena, const Program *program, Yield result)
{
    return result.gives == GIVES_EXCEPTION
               ? "an exception"
               : bits_text(arena, program_entry(program)->type, result.bits);
}

void itemise_wrong_value(Arena *arena, const Language *language, const Program *program,
                         WrongValue wrong, Finding *finding)
{
    finding->operands = describe_operands(arena, language, program, wrong.row);
    finding->expected =
        describe_result(arena, program, oracle_ask(language, program, wrong.row, NULL));
    finding->received = describe_result(arena, program, wrong.received);
}

const char *describe_wrong_value(Arena *arena, const Language *language, const Program *program,
                                 WrongValue wrong)
{
    Finding finding;
    itemise_wrong_value(arena, language, program, wrong, &finding);
    return format(arena, "with %s: expected %s, received %s", finding.operands, finding.expected,
                  finding.received);
}

const char *right_line_pattern(Arena *arena, const Language *language, const Program *program)
{
    static const char single_nan[] = "[7f]f[9a-f][0-9a-f]{5}",
                      double_nan[] = "[7f]ff[1-9a-f][0-9a-f]{12}";
    Type type = program_entry(program)->type;
    Text text = {.arena = arena};
    text_add(&text, "r");
    for (size_t row = 0; row < program->rows.count; row++) {
        Yield right = oracle_ask(language, program, row, NULL);
        if (right.gives == GIVES_EXCEPTION)
            text_add(&text, " x");
        else if (bits_are_nan(type, right.bits))
            text_format(&text, " 0*%s", type == F32 ? single_nan : double_nan);
        else
            text_format(&text, " 0*%" PRIx64, right.bits);
    }
    return text.bytes;
}
