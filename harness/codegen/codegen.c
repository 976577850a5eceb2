#include "codegen/codegen.h"

#include "base/suggest.h"
#include "codegen/case_writer.h"
#include "codegen/fault.h"
#include "codegen/judge.h"
#include "codegen/kinds.h"
#include "codegen/simplify.h"

#include <string.h>

enum {
    BATCH_SIZE = 500,
    MATRIX_BATCH_SIZE = 10000,
    FURTHER_PROGRAMS = 200,
    MOST_SUSPECT_WORDS = 3
};

static const char random_kind[] = "random";

typedef struct {
    Language language;
    CodegenRequest request;
    json_t *suspects; // the fault_key()s of small programs that have failed
} Context;

const Language *codegen_language(const Generator *generator)
{
    const Context *context = generator->context;
    return &context->language;
}

bool codegen_check_kinds(Arena *arena, const Strings *kinds, Error *error)
{
    Strings names = {.arena = arena};
    for (const Kind *kind = codegen_kinds; kind->name; kind++)
        strings_add(&names, kind->name);
    strings_add(&names, random_kind);
    for (size_t i = 0; i < kinds->count; i++)
        if (!strings_have(&names, kinds->items[i]))
            return fail(error, "unknown kind '%s'; %s", kinds->items[i],
                        suggest(arena, kinds->items[i], &names));
    return true;
}

static bool is_wanted(const CodegenRequest *request, const char *kind)
{
    return !request->kinds.count || strings_have(&request->kinds, kind);
}

static Lot finish_lot(Builder *builder)
{
    builder_end(builder);
    return (Lot){builder->checks, builder->names};
}

Lot codegen_checks(Arena *arena, const Generator *generator)
{
    const Context *context = generator->context;
    const CodegenRequest *request = &context->request;
    Builder builder = {arena, .language = &context->language};
    builder.constant_step = request->is_for_matrix ? context->language.matrix_step : 1;
    builder.shape_step = request->is_for_matrix ? context->language.matrix_share : 0;
    for (const Kind *kind = codegen_kinds; kind->name; kind++) {
        builder.kind = kind->name;
        if (is_wanted(request, kind->name))
            kind->generate(&builder);
        arena_free(&builder.scratch);
    }
    builder.kind = random_kind;
    builder.constant_step = builder.shape_step = 1;
    if (is_wanted(request, random_kind))
        generate_random(&builder, request->seed, 0, request->count);
    return finish_lot(&builder);
}

static Lot make_more(const Generator *self, Arena *arena, size_t number)
{
    const Context *context = self->context;
    Builder builder = {arena, .language = &context->language, .kind = random_kind,
                       .constant_step = 1};
    generate_random(&builder, context->request.seed,
                    context->request.count + number * FURTHER_PROGRAMS, FURTHER_PROGRAMS);
    return finish_lot(&builder);
}

static const char *batch(const Generator *self, Arena *arena, const Check *checks, size_t count)
{
    Program *programs = arena_alloc(arena, count * sizeof *programs);
    for (size_t i = 0; i < count; i++)
        programs[i] = program_parse(arena, checks[i].text);
    return write_batch_case(arena, codegen_language(self), programs, count);
}

static Answer judge(const Generator *self, Arena *arena, Check check, size_t number,
                    const Strings *lines, int status)
{
    (void)number;
    Program program = program_parse(arena, check.text);
    return judge_program(arena, codegen_language(self), &program, lines, status);
}

// Each candidate of a hang would cost the whole wait, and each that does not build a search.
static Checks simplify(const Generator *self, Arena *arena, Check check, const Answer *answer,
                       size_t limit)
{
    const Context *context = self->context;
    if (answer->kind == CHECK_HUNG || answer->kind == CHECK_NOT_BUILT)
        return (Checks){0};
    Program program = program_parse(arena, check.text);
    WrongValues wrong = wrong_values(arena, answer);
    return program_simplify(arena, &context->language, &program,
                            wrong.count ? wrong.items[0].row : SIZE_MAX, context->suspects, limit);
}

static Reproducer reproducer(const Generator *self, Arena *arena, Check check)
{
    Program program = program_parse(arena, check.text);
    return write_reproducer_case(arena, codegen_language(self), &program);
}

static const char *spell(const Generator *self, Arena *arena, Check check)
{
    Program program = program_parse(arena, check.text);
    return describe_program(arena, codegen_language(self), &program);
}

static const char *describe(const Generator *self, Arena *arena, Check check, const char *detail)
{
    return format(arena, "%s%s %s", spell(self, arena, check),
                  starts_with(detail, "with ") ? "" : ":", detail);
}

static void note_failure(const Generator *self, Check check)
{
    const Context *context = self->context;
    Arena scratch = {0};
    const char *key = fault_key(&scratch, program_parse(&scratch, check.text).root, NULL);
    if (split_words(&scratch, key).count <= MOST_SUSPECT_WORDS)
        json_object_set_new(context->suspects, key, json_true());
    arena_free(&scratch);
}

static const char *name_fault(const Generator *self, Arena *arena, Check check,
                              const Answer *answer)
{
    const Context *context = self->context;
    if (answer->assertion)
        return answer->assertion;
    return fault_key(arena, program_parse(arena, check.text).root, context->suspects);
}

static void itemise(const Generator *self, Arena *arena, Check check, const Answer *answer,
                    Finding *finding)
{
    Program program = program_parse(arena, check.text);
    WrongValues wrong = wrong_values(arena, answer);
    finding->expression = describe_program(arena, codegen_language(self), &program);
    if (wrong.count)
        itemise_wrong_value(arena, codegen_language(self), &program, wrong.items[0], finding);
    else if (program.rows.count == 1)
        finding->operands = describe_operands(arena, codegen_language(self), &program, 0);
}

bool codegen_generator(Arena *arena, const Lane *lane, const CodegenRequest *request,
                       Generator *generator, Error *error)
{
    Context *context = arena_alloc(arena, sizeof *context);
    *context = (Context){.request = *request, .suspects = json_object()};
    *generator = (Generator){.name = "codegen",
                             .noun = "programs",
                             .batch_size = BATCH_SIZE,
                             .tests_the_compiler = true,
                             .context = context,
                             .write_batch = batch,
                             .judge = judge,
                             .simplify = simplify,
                             .write_reproducer = reproducer,
                             .spell = spell,
                             .describe = describe,
                             .make_more = make_more,
                             .note_failure = note_failure,
                             .name_fault = name_fault,
                             .itemise = itemise};
    const Language *language = &context->language;
    if (!language_load(arena, lane, &context->language, error))
        return false;
    generator->extension = language->extension;
    // A cell of the matrix has one CPU, so more batches would only start the runtime more often.
    if (request->is_for_matrix)
        generator->batch_size = MATRIX_BATCH_SIZE;
    if (language->batch_size && language->batch_size < generator->batch_size)
        generator->batch_size = language->batch_size;
    if (*language->breakpoint && !language->is_interpreted)
        generator->breakpoint = language->breakpoint;
    return true;
}

void codegen_release(const Generator *generator)
{
    Context *context = generator->context;
    language_free(&context->language);
    json_decref(context->suspects);
}
