#include "codegen/standalone.h"

#include "codegen/case_writer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static Question question_of(Arena *arena, const Language *language, const Program *program,
                            const Answer *answer)
{
    WrongValues wrong = wrong_values(arena, answer);
    size_t row = wrong.count ? wrong.items[0].row : program->rows.count - 1;
    Yield right = oracle_ask(language, program, row, NULL);
    if (right.gives == GIVES_EXCEPTION)
        return (Question){row, 0, "expect-throw"};
    if (wrong.count && wrong.items[0].received.gives == GIVES_EXCEPTION)
        return (Question){row, right.bits, "expect-no-throw"};
    return (Question){row, right.bits, "expect"};
}

Standalones program_standalones(Arena *arena, const Language *language, const Program *program,
                                const Answer *answer)
{
    const Strings *frames = &language->files.standalones;
    Question question = question_of(arena, language, program, answer);
    Standalones forms = {0};
    if (!language_template(language, "spelling", question.key) ||
        !language_can_spell(language, program->root))
        return forms;
    for (size_t i = 0; i < frames->count; i++) {
        Source source = spell_standalone(arena, language, frames->items[i], program, question);
        *APPEND(arena, forms.items, forms.count) = (Standalone){
            source.text, source.native, write_standalone_script(arena, language, &source)};
    }
    return forms;
}

// The output has "received VALUE", and perhaps its bits after that, as in "received 0 (0x80000000)".
static bool has_received(Arena *arena, const char *output, Type type, Yield received)
{
    static const char mark[] = ", received ";
    if (!strstr(output, mark))
        return false;
    const char *text = first_line(arena, strstr(output, mark) + strlen(mark));
    if (received.gives == GIVES_EXCEPTION)
        return starts_with(text, "an exception");
    const char *hex = strstr(text, "(0x");
    if (hex)
        return bits_agree(type, received.bits, strtoull(hex + 1, NULL, 16));
    char *end;
    Bits bits = bits_parse(type, text, &end);
    return end != text && bits_agree(type, received.bits, bits);
}

static const char *with_bits(Arena *arena, const Program *program, Yield yield)
{
    enum { ONE_DIGIT = 10 };
    const char *text = describe_result(arena, program, yield);
    Type type = program_entry(program)->type;
    if (yield.gives == GIVES_EXCEPTION || (!type_is_real(type) && yield.bits < ONE_DIGIT))
        return text;
    return format(arena, "%s (0x%0*" PRIx64 ")", text, type_width(type) / 4,
                  yield.bits & UINT64_MAX >> (64 - type_width(type)));
}

bool program_mismatch(Arena *arena, const Language *language, const Program *program,
                      const Answer *answer, const char *output, Mismatch *mismatch)
{
    WrongValues wrong = wrong_values(arena, answer);
    if (!wrong.count)
        return false;
    WrongValue first = wrong.items[0];
    if (output && !has_received(arena, output, program_entry(program)->type, first.received))
        return false;
    *mismatch = (Mismatch){
        format(arena, "the result for %s", describe_operands(arena, language, program, first.row)),
        with_bits(arena, program, oracle_ask(language, program, first.row, NULL)),
        with_bits(arena, program, first.received)};
    return true;
}
