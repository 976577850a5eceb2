#include "codegen/codegen.h"

#include "codegen/case_writer.h"
#include "codegen/fault.h"
#include "codegen/judge.h"
#include "codegen/kinds.h"
#include "codegen/simplify.h"
#include "codegen/standalone.h"
#include "codegen/steer.h"
#include "codegen/vary.h"

#include <string.h>

enum { BATCH_SIZE = 1000, MATRIX_BATCH_SIZE = 10000, MOST_CRASHES = 60, MOST_SUSPECT_WORDS = 3 };
enum { BULKY_FAMILY = 600000 };

typedef struct {
    Language language;
    CodegenRequest request;
    json_t *suspects; // the fault_key()s of small programs that have failed
} Context;

static const Language *codegen_language(const Generator *generator)
{
    const Context *context = generator->context;
    return &context->language;
}

Strings codegen_kind_names(Arena *arena)
{
    Strings names = {.arena = arena};
    for (const Kind *kind = codegen_kinds; kind->name; kind++)
        strings_add(&names, kind->name);
    strings_add_all(&names, WORDS(RANDOM_KIND, RANDOM_VECTOR_KIND));
    return names;
}

static bool is_wanted(const CodegenRequest *request, const char *kind)
{
    return !request->kinds.count || strings_have(&request->kinds, kind);
}

static void add_kind(Builder *builder, const CodegenRequest *request, const Kind *kind)
{
    const Language *language = builder->language;
    builder->kind = kind->name;
    // A tiered runtime may compile a program otherwise in other company, which --kind must not change.
    if (language->is_tiered || (kind->is_bulky && !request->is_for_matrix))
        builder->family++;
    builder->family_text = 0;
    builder->most_text = kind->is_bulky ? BULKY_FAMILY : 0;
    builder->sample_step = kind->is_bulky && request->is_for_matrix ? language->matrix_sample : 0;
    kind->generate(builder);
    builder->most_text = builder->sample_step = 0;
    arena_free(&builder->scratch);
}

static bool has_vectors(const Language *language)
{
    return language_template(language, "spelling", "pair");
}

static void add_random_vectors(Builder *builder, const CodegenRequest *request, size_t first,
                               size_t count)
{
    builder->kind = RANDOM_VECTOR_KIND;
    if (is_wanted(request, RANDOM_VECTOR_KIND) && has_vectors(builder->language))
        generate_random_vectors(builder, request->seed, first, count);
}

static Lot make_planned(const Context *context, Arena *arena)
{
    const CodegenRequest *request = &context->request;
    Builder builder = {arena, .language = &context->language, .names.arena = arena};
    Strings empty = {.arena = arena};
    builder.constant_step = request->is_for_matrix ? context->language.matrix_step : 1;
    builder.form_step = request->is_for_matrix ? context->language.matrix_share : 0;
    for (const Kind *kind = codegen_kinds; kind->name; kind++) {
        size_t before = builder.checks.count;
        if (is_wanted(request, kind->name) &&
            (!strstr(kind->name, "vector") || has_vectors(builder.language)))
            add_kind(&builder, request, kind);
        if (builder.checks.count == before && strings_have(&request->kinds, kind->name))
            strings_add(&empty, kind->name);
    }
    size_t before = builder.checks.count;
    builder.kind = RANDOM_KIND;
    builder.constant_step = builder.form_step = 1;
    if (is_wanted(request, RANDOM_KIND))
        generate_random(&builder, request->seed, 0, request->count);
    if (builder.checks.count == before && strings_have(&request->kinds, RANDOM_KIND))
        strings_add(&empty, RANDOM_KIND);
    before = builder.checks.count;
    add_random_vectors(&builder, request, 0, request->count);
    if (builder.checks.count == before && strings_have(&request->kinds, RANDOM_VECTOR_KIND))
        strings_add(&empty, RANDOM_VECTOR_KIND);
    builder_end(&builder);
    return (Lot){builder.checks, builder.names, empty, builder.stretchables,
                 builder.stretchable_count};
}

static Steered steer(const Generator *self, Arena *arena, Check check, Checks faults, size_t own)
{
    return program_steer(arena, codegen_language(self), check, faults, own);
}

static Lot make_further(const Context *context, Arena *arena, const Further *further)
{
    const CodegenRequest *request = &context->request;
    Builder builder = {arena, .language = &context->language, .kind = RANDOM_KIND,
                       .constant_step = 1};
    size_t first = request->count + further->done,
           varied = further->kept.count ? further->count / 2 : 0;
    generate_random(&builder, request->seed, first, further->count - varied);
    add_random_vectors(&builder, request, first, further->count - varied);
    builder.kind = "varied";
    generate_varied(&builder, further->kept, request->seed, further->done, varied);
    builder_end(&builder);
    for (size_t i = 0; i < builder.checks.count; i++) {
        Check steered =
            program_steer(arena, &context->language, builder.checks.items[i], further->faults, 0)
                .check;
        if (!steered.text)
            continue;
        builder.checks.items[i] = steered;
        builder.names.items[i] = steered_name(arena, builder.names.items[i], steered);
    }
    return (Lot){builder.checks, .names = builder.names};
}

static Lot make_lot(const Generator *self, Arena *arena, const Further *further)
{
    return further ? make_further(self->context, arena, further)
                   : make_planned(self->context, arena);
}

static Check stretch(const Generator *self, Arena *arena, size_t series, size_t size)
{
    Builder builder = {arena, .language = codegen_language(self), .kind = "", .constant_step = 1};
    Check check = generate_stretched(&builder, series, size) ? *builder.checks.items : (Check){0};
    builder_end(&builder);
    return check;
}

static bool asks_for(const Generator *self, Arena *arena, const char *name)
{
    const Context *context = self->context;
    for (const Kind *kind = codegen_kinds; kind->name; kind++)
        if (starts_with(name, format(arena, "codegen-%s/", kind->name)))
            return is_wanted(&context->request, kind->name);
    return false;
}

static const Program *parse_all(Arena *arena, Checks checks)
{
    Program *programs = arena_alloc(arena, checks.count * sizeof *programs);
    for (size_t i = 0; i < checks.count; i++)
        programs[i] = program_parse(arena, checks.items[i].text);
    return programs;
}

static BatchSource batch(const Generator *self, Arena *arena, Checks checks)
{
    return write_batch_case(arena, codegen_language(self), parse_all(arena, checks), checks.count);
}

static Answer judge(const Generator *self, Arena *arena, Check check, const Strings *lines,
                    int status)
{
    Program program = program_parse(arena, check.text);
    return judge_program(arena, codegen_language(self), &program, lines, status);
}

// A line for each wrong value, or else one for how it ended.
static Strings list_symptoms(const Generator *self, Arena *arena, Check check, const Answer *answer)
{
    const Language *language = codegen_language(self);
    Program program = program_parse(arena, check.text);
    const char *expression = describe_program(arena, language, &program);
    WrongValues wrong = wrong_values(arena, answer);
    Strings lines = {.arena = arena};
    for (EACH(const WrongValue, value, wrong.items, wrong.count))
        strings_add(&lines, format(arena, "%s %s", expression,
                                   describe_wrong_value(arena, language, &program, *value)));
    if (!wrong.count)
        strings_add(&lines, format(arena, "%s: %s", expression, answer->detail));
    return lines;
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

static Checks blend_steps(const Generator *self, Arena *arena, Check check, Checks steps)
{
    Program program = program_parse(arena, check.text);
    return program_blend_steps(arena, codegen_language(self), &program, steps);
}

static Checks vary(const Generator *self, Arena *arena, Check check, size_t limit)
{
    Program program = program_parse(arena, check.text);
    return program_vary(arena, codegen_language(self), &program, limit);
}

static Reproducer reproducer(const Generator *self, Arena *arena, Checks checks)
{
    return write_reproducer_case(arena, codegen_language(self), parse_all(arena, checks),
                                 checks.count);
}

static Standalones standalones(const Generator *self, Arena *arena, Check check,
                               const Answer *answer)
{
    Program program = program_parse(arena, check.text);
    return program_standalones(arena, codegen_language(self), &program, answer);
}

static bool find_mismatch(const Generator *self, Arena *arena, Check check, const Answer *answer,
                          const char *output, Mismatch *mismatch)
{
    Program program = program_parse(arena, check.text);
    return program_mismatch(arena, codegen_language(self), &program, answer, output, mismatch);
}

static const char *spell(const Generator *self, Arena *arena, Check check)
{
    Program program = program_parse(arena, check.text);
    return describe_program(arena, codegen_language(self), &program);
}

static const Shape *first_shape(const Language *language, const Node *node)
{
    const Shape *shape = node->op == OP_SHAPE ? shapes_find(&language->shapes, node->name) : NULL;
    for (size_t i = 0; i < node->count && !shape; i++)
        shape = first_shape(language, node->children[i]);
    return shape;
}

static const char *describe(const Generator *self, Arena *arena, Check check, const char *detail)
{
    const Shape *shape = first_shape(codegen_language(self), program_parse(arena, check.text).root);
    return format(arena, "%s%s %s%s%s", spell(self, arena, check),
                  starts_with(detail, "with ") ? "" : ":", detail,
                  shape ? "; the shape is at " : "", shape ? shape->place : "");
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

static const char *name_fault(const Generator *self, Arena *arena, Check check)
{
    const Context *context = self->context;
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

static const char *at_most(Arena *arena, Strings keys)
{
    enum { MOST_KEYS = 12 };
    size_t more = keys.count > MOST_KEYS ? keys.count - MOST_KEYS : 0;
    keys.count -= more;
    const char *listed = strings_join(arena, &keys, ", ");
    return more ? format(arena, "%s and %zu more", listed, more) : listed;
}

static Strings list_gaps(const Generator *self, Arena *arena)
{
    Strings gaps = {.arena = arena};
    for (const Kind *kind = codegen_kinds; kind->name; kind++) {
        Builder builder = {arena, .language = codegen_language(self), .kind = kind->name,
                           .constant_step = 1, .lacking.arena = arena};
        kind->generate(&builder);
        size_t made = builder.checks.count;
        if (!made && !builder.lacking.count)
            strings_add(&gaps, format(arena, "%s is left out; it needs %s", kind->name,
                                      text_or(kind->needs, "the kinds above")));
        else if (!made)
            strings_add(&gaps,
                        format(arena, "%s is left out; it needs at least %s; all of it needs %s",
                               kind->name, at_most(arena, builder.least_lacking),
                               at_most(arena, builder.lacking)));
        else if (builder.passed_over)
            strings_add(&gaps, format(arena, "%s has %zu programs; %zu more need %s", kind->name,
                                      made, builder.passed_over, at_most(arena, builder.lacking)));
        builder_end(&builder);
    }
    return gaps;
}

static void release(const Generator *self)
{
    Context *context = self->context;
    language_free(&context->language);
    json_decref(context->suspects);
}

bool codegen_generator(Arena *arena, const Lane *lane, const CodegenRequest *request,
                       Generator *generator, Error *error)
{
    Context *context = arena_alloc(arena, sizeof *context);
    *context = (Context){.request = *request, .suspects = json_object()};
    *generator = (Generator){.name = "codegen",
                             .noun = "programs",
                             .batch_size = BATCH_SIZE,
                             .frames = "frame",
                             .tests_the_compiler = true,
                             .context = context,
                             .write_batch = batch,
                             .judge = judge,
                             .simplify = simplify,
                             .blend_steps = blend_steps,
                             .vary = vary,
                             .stretch = stretch,
                             .steer = steer,
                             .list_gaps = list_gaps,
                             .write_reproducer = reproducer,
                             .write_standalones = standalones,
                             .find_mismatch = find_mismatch,
                             .spell = spell,
                             .describe = describe,
                             .language = &context->language.files,
                             .most_crashes = MOST_CRASHES,
                             .release = release,
                             .make_lot = make_lot,
                             .asks_for = asks_for,
                             .list_symptoms = list_symptoms,
                             .note_failure = note_failure,
                             .name_fault = name_fault,
                             .itemise = itemise};
    const Language *language = &context->language;
    if (!language_load(arena, lane, &context->language, error))
        return false;
    // A cell of the matrix has one CPU, so more batches would only start the runtime more often.
    if (request->is_for_matrix)
        generator->batch_size = MATRIX_BATCH_SIZE;
    if (language->batch_size < generator->batch_size)
        generator->batch_size = language->batch_size;
    if (!language->is_interpreted)
        generator->breakpoint = language_template(language, "language", "breakpoint");
    return true;
}
