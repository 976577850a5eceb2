#include "abi/abi.h"

#include "abi/case_writer.h"
#include "base/hash.h"
#include "base/path.h"

#include <inttypes.h>
#include <string.h>

enum { BATCH_SIZE = 300, FURTHER_SIGNATURES = 200, MOST_OUTLINED_WORDS = 2 };

typedef struct {
    AbiLanguage language;
    AbiRequest request;
} Context;

static const char broken_mark[] = "broken = ";
static const char *const tellings[] = {"when the runtime calls C", "when C calls the runtime back",
                                       "when the runtime invokes it by reflection"};

// The first wrong value of all the rounds; else the right one; NULL if there is none.
static const char *printed_for(const Strings *lines, const Leaf *leaf)
{
    const char *value = NULL;
    for (size_t i = 0; i < lines->count && (!value || leaf_has_value(leaf, value)); i++)
        if (starts_with(lines->items[i], leaf->path) &&
            starts_with(lines->items[i] + strlen(leaf->path), " = "))
            value = lines->items[i] + strlen(leaf->path) + strlen(" = ");
    return value;
}

static const char *describe_wrong(Arena *arena, const Leaves *leaves, const Leaf *wrong,
                                  const Strings *lines)
{
    Text text = {.arena = arena};
    const char *received = printed_for(lines, wrong);
    text_format(&text, "%s: expected %s, received %.40s", wrong->path, wrong->value, received);
    if (strings_have(lines, format(arena, "%s = %s", wrong->path, wrong->value)))
        text_add(&text, " once the call was hot");
    for (EACH(const Leaf, leaf, leaves->items, leaves->count))
        if (leaf_has_value(leaf, received))
            text_format(&text, ", which is the value of %s", leaf->path);
    for (EACH(const Leaf, leaf, leaves->items, leaves->count))
        if (leaf_has_value(wrong, printed_for(lines, leaf)))
            text_format(&text, "; %s turned up in %s", wrong->value, leaf->path);
    return text.bytes;
}

Answer abi_judge(const Generator *self, Arena *arena, Check check, size_t number,
                 const Strings *lines, int status)
{
    (void)self;
    Signature signature = signature_parse(arena, check.text);
    Leaves leaves = signature_leaves(arena, &signature, number);
    const char *when = "";
    // A broken rule may be why a value is wrong, or why it was printed wrongly.
    for (size_t i = 0; i < lines->count; i++)
        if (starts_with(lines->items[i], broken_mark)) {
            const char *rule = lines->items[i] + strlen(broken_mark);
            return (Answer){CHECK_WRONG, .detail = rule, .assertion = rule};
        }
    for (EACH(const Leaf, leaf, leaves.items, leaves.count)) {
        const char *received = printed_for(lines, leaf);
        if (received && !leaf_has_value(leaf, received))
            return (Answer){CHECK_WRONG, .detail = describe_wrong(arena, &leaves, leaf, lines)};
        if (!received && !*when)
            when = format(arena, " before %s was received", leaf->path);
    }
    return answer_from_ending(arena, lines, status, when);
}

static const char *batch(const Generator *self, Arena *arena, const Check *checks, size_t count)
{
    const Context *context = self->context;
    return write_batch(arena, &context->language, (Checks){(Check *)checks, count},
                       context->request.native_flags);
}

static bool can_check(const Generator *self, Arena *arena, Check check)
{
    const Context *context = self->context;
    return abi_language_can_check(arena, &context->language, check.text, (Direction)check.kind);
}

static Checks simplify(const Generator *self, Arena *arena, Check check, const Answer *answer,
                       size_t limit)
{
    (void)answer;
    Strings texts = signature_simplifications(arena, check.text);
    Checks simpler = {0};
    for (size_t i = 0; i < texts.count && simpler.count < limit; i++) {
        Check candidate = {texts.items[i], check.kind};
        if (can_check(self, arena, candidate))
            *APPEND(arena, simpler.items, simpler.count) = candidate;
    }
    return simpler;
}

static const char *spell(const Generator *self, Arena *arena, Check check)
{
    (void)self;
    return signature_prototype(arena, check.text);
}

static const char *describe(const Generator *self, Arena *arena, Check check, const char *detail)
{
    return format(arena, "%s, %s: %s", spell(self, arena, check), tellings[check.kind], detail);
}

static Reproducer reproducer(const Generator *self, Arena *arena, Check check)
{
    const Context *context = self->context;
    const AbiLanguage *language = &context->language;
    const char *story = format(arena, "Every value arrives intact %s:\n  %s", tellings[check.kind],
                               spell(self, arena, check));
    return (Reproducer){
        format(arena, "%s-%s-%08" PRIx32 "%s", language->name,
               direction_name((Direction)check.kind), (uint32_t)hash_text(0, check.text),
               language->extension),
        write_reproducer(arena, language, check, story, context->request.native_flags)};
}

// Only a signature that is nearly as small as it can be says enough about its fault.
static const char *name_fault(const Generator *self, Arena *arena, Check check,
                              const Answer *answer)
{
    (void)self;
    if (answer->assertion)
        return answer->assertion;
    Signature signature = signature_parse(arena, check.text);
    size_t aggregates = type_is_aggregate(signature.result);
    for (size_t i = 0; i < signature.parameters.count; i++)
        aggregates += type_is_aggregate(signature.parameters.items[i]);
    const char *outline = signature_outline(arena, check.text);
    size_t kinds = split_words(arena, outline).count - (strstr(outline, "crowd") != NULL);
    if (aggregates > 1 || kinds > MOST_OUTLINED_WORDS)
        return format(arena, "%d %s", check.kind, check.text);
    return format(arena, "%s%s", check.kind == RUNTIME_INVOKES ? "invoke " : "", outline);
}

static Lot make_lot(Arena *arena, const Generator *generator, size_t first, size_t count)
{
    const Context *context = generator->context;
    Strings texts = signatures_generate(arena, context->request.seed, first + count);
    Lot lot = {.names.arena = arena};
    for (size_t i = first; i < texts.count; i++)
        for (Direction direction = 0; direction < DIRECTION_COUNT; direction++) {
            Check check = {texts.items[i], direction};
            if (!can_check(generator, arena, check))
                continue;
            *APPEND(arena, lot.checks.items, lot.checks.count) = check;
            // The hash keeps `diff` from pairing the cells of two seeds.
            strings_add(&lot.names,
                        format(arena, "abi-%s/%04zu-%06" PRIx32, direction_name(direction), i,
                               (uint32_t)hash_text(0, check.text) >> 8));
        }
    return lot;
}

Lot abi_checks(Arena *arena, const Generator *generator)
{
    const Context *context = generator->context;
    return make_lot(arena, generator, 0, context->request.count);
}

static Lot make_more(const Generator *self, Arena *arena, size_t number)
{
    const Context *context = self->context;
    return make_lot(arena, self, context->request.count + number * FURTHER_SIGNATURES,
                    FURTHER_SIGNATURES);
}

bool abi_generator(Arena *arena, const Lane *lane, AbiRequest request, Generator *generator,
                   Error *error)
{
    Context *context = arena_alloc(arena, sizeof *context);
    context->request = request;
    bool good = abi_language_load(arena, lane, &context->language, error);
    *generator = (Generator){.name = "abi",
                             .noun = "signatures",
                             .extension = context->language.extension,
                             .batch_size = BATCH_SIZE,
                             .context = context,
                             .write_batch = batch,
                             .judge = abi_judge,
                             .simplify = simplify,
                             .write_reproducer = reproducer,
                             .spell = spell,
                             .describe = describe,
                             .make_more = make_more,
                             .name_fault = name_fault};
    return good;
}

void abi_release(const Generator *generator)
{
    Context *context = generator->context;
    abi_language_free(&context->language);
}

const AbiLanguage *abi_language(const Generator *generator)
{
    const Context *context = generator->context;
    return &context->language;
}

const char *abi_limits(Arena *arena, const Lane *lane)
{
    if (*lane_get(arena, lane, KEY_SHIM))
        return NULL;
    return format(arena,
                  "%s has no shim, so only values are checked: not callee-saved registers, the "
                  "stack's alignment or widening",
                  lane->target->name);
}
