#include "abi/abi.h"

#include "abi/case_writer.h"
#include "abi/places.h"
#include "abi/value.h"
#include "base/hash.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH_SIZE = 1000, MOST_CRASHES = BATCH_SIZE, MOST_CONFIRMED = 60, MOST_OUTLINED_WORDS = 2 };
enum { ODD_CALLBACK_STEP = 8 }; // one signature in so many is tried nested, and after a switch

typedef struct {
    AbiLanguage language;
    AbiRequest request;
} Context;

static const char broken_mark[] = "broken = ";
static const char *const tellings[] = {
    "when the runtime calls C", "when C calls the runtime back",
    "when the runtime invokes it by reflection",
    "when C calls the runtime back from inside a callback",
    "when C resumes a coroutine, and then calls the runtime back"};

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

Answer abi_judge(const Generator *self, Arena *arena, Check check, const Strings *lines, int status)
{
    (void)self;
    Signature signature = signature_parse(arena, check.text);
    Leaves leaves = signature_leaves(arena, &signature, check.salt);
    Answer wrong = {.kind = CHECK_WRONG};
    Text places = {.arena = arena}, values = places;
    const char *when = "";
    // A broken rule may be why a value is wrong, or why it was printed wrongly.
    for (size_t i = 0; i < lines->count && !wrong.detail; i++)
        if (starts_with(lines->items[i], broken_mark)) {
            wrong.detail = wrong.assertion = lines->items[i] + strlen(broken_mark);
            text_format(&places, "%s\n", wrong.detail);
        }
    for (EACH(const Leaf, leaf, leaves.items, leaves.count)) {
        const char *received = printed_for(lines, leaf);
        if (!received && !*when)
            when = format(arena, " before %s was received", leaf->path);
        if (!received || leaf_has_value(leaf, received))
            continue;
        if (!wrong.detail)
            wrong.detail = describe_wrong(arena, &leaves, leaf, lines);
        text_format(&places, "%s\n", leaf->path);
        text_format(&values, "%s\n", received);
    }
    wrong.places = places.bytes;
    wrong.received = values.bytes;
    return wrong.detail ? wrong : answer_from_ending(arena, lines, status, when);
}

// "callback d f {dd}: a1.m0: expected 5001.1, received 0"
static Strings list_symptoms(const Generator *self, Arena *arena, Check check, const Answer *answer)
{
    (void)self;
    Strings lines = {.arena = arena};
    strings_add(&lines, format(arena, "%s %s: %s", direction_name((Direction)check.kind),
                               check.text, answer->detail));
    return lines;
}

static BatchSource batch(const Generator *self, Arena *arena, Checks checks)
{
    const Context *context = self->context;
    return write_batch(arena, &context->language, checks, context->request.native_flags);
}

static bool can_check(const Generator *self, Arena *arena, Check check)
{
    return abi_language_can_check(arena, self->language, check.text, (Direction)check.kind);
}

static Checks simplify(const Generator *self, Arena *arena, Check check, const Answer *answer,
                       size_t limit)
{
    (void)answer;
    Strings texts = signature_simplifications(arena, check.text);
    Checks simpler = {0};
    for (size_t i = 0; i < texts.count && simpler.count < limit; i++) {
        Check candidate = {texts.items[i], .kind = check.kind};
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

static Reproducer reproducer(const Generator *self, Arena *arena, Checks checks)
{
    Check check = checks.items[checks.count - 1];
    const Context *context = self->context;
    const AbiLanguage *language = &context->language;
    const char *story = format(arena, "Every value arrives intact %s:\n  %s", tellings[check.kind],
                               spell(self, arena, check));
    return (Reproducer){
        format(arena, "%s-%s-%08" PRIx32 "%s", language->name,
               direction_name((Direction)check.kind), (uint32_t)hash_text(0, check.text),
               language->own.extension),
        write_reproducer(arena, language, checks, story, context->request.native_flags)};
}

static Standalones standalones(const Generator *self, Arena *arena, Check check,
                               const Answer *answer)
{
    const Context *context = self->context;
    // Only the shim sees a broken rule.
    if (answer->assertion)
        return (Standalones){0};
    return write_standalones(arena, &context->language, check, context->request.native_flags);
}

// What comes in place of a value is mostly what a register happened to hold, so it may differ.
static bool find_mismatch(const Generator *self, Arena *arena, Check check, const Answer *answer,
                          const char *output, Mismatch *mismatch)
{
    (void)self;
    Signature signature = signature_parse(arena, check.text);
    Leaves leaves = signature_leaves(arena, &signature, check.salt);
    Strings paths = split(arena, answer->places, "\n"),
            values = split(arena, answer->received, "\n");
    for (EACH(const Leaf, leaf, leaves.items, leaves.count)) {
        if (answer->assertion || !strings_have(&paths, leaf->path))
            continue;
        const char *received = values.items[0];
        if (output) {
            const char *line = strstr(output, format(arena, "%s: expected ", leaf->path));
            received = line ? strstr(first_line(arena, line), ", received ") : NULL;
            if (!received)
                continue;
            received += strlen(", received ");
        }
        *mismatch = (Mismatch){leaf->path, value_with_bits(arena, leaf->scalar, leaf->value),
                               value_with_bits(arena, leaf->scalar, received)};
        return !equal(mismatch->expected, mismatch->received);
    }
    return false;
}

static const char *locate(const Generator *self, Arena *arena, Check check, const Bench *bench)
{
    const Context *context = self->context;
    // The shim's marks are for whole registers and words.
    if (self->limits || check.kind >= RUNTIME_INVOKES ||
        strpbrk(check.text, WIDE_SCALARS MEMBER_SCALARS "k"))
        return NULL;
    return places_find(arena, &context->language, check, context->request.native_flags, bench);
}

// Only a signature that is nearly as small as it can be says enough about its fault.
static const char *name_fault(const Generator *self, Arena *arena, Check check)
{
    (void)self;
    Signature signature = signature_parse(arena, check.text);
    size_t aggregates = type_is_aggregate(signature.result);
    for (size_t i = 0; i < signature.parameters.count; i++)
        aggregates += type_is_aggregate(signature.parameters.items[i]);
    const char *outline = signature_outline(arena, check.text);
    size_t kinds = split_words(arena, outline).count - (strstr(outline, "crowd") != NULL);
    // What goes wrong in these seldom rests on the signature.
    if (check.kind > RUNTIME_INVOKES && equal(check.text, "v"))
        return direction_name((Direction)check.kind);
    const char *way = check.kind == RUNTIME_INVOKES ? "invoke " : "";
    if (aggregates > 1 || kinds > MOST_OUTLINED_WORDS)
        return format(arena, "%d %s", check.kind, check.text);
    return format(arena, "%s%s", way, outline);
}

// The first two batches are small. Further ones are twice as large, since each costs two builds.
static size_t family_of(size_t number)
{
    size_t hundreds = number / RANDOM_FAMILY;
    return hundreds < 2 ? hundreds : 1 + hundreds / 2;
}

// The hash keeps `diff` from pairing the cells of two seeds.
static const char *name_ending(Arena *arena, const char *signature)
{
    return format(arena, "-%06" PRIx32, (uint32_t)hash_text(0, signature) >> 8);
}

static Lot make_lot(const Generator *generator, Arena *arena, const Further *further)
{
    const AbiRequest *request = &((const Context *)generator->context)->request;
    size_t first = further ? request->count + further->done : 0;
    Strings texts = signatures_generate(arena, request->seed,
                                        further ? first + further->count : request->count);
    Lot lot = {.names.arena = arena};
    for (size_t i = first; i < texts.count; i++)
        for (Direction direction = 0; direction < DIRECTION_COUNT; direction++) {
            Check check = {texts.items[i], direction, i * CALLBACKS_NEST + direction,
                           .family = request->is_for_matrix ? 0 : family_of(i)};
            bool is_its_turn = direction <= RUNTIME_INVOKES ||
                               (i % ODD_CALLBACK_STEP == 0 && !request->is_for_matrix);
            if (!is_its_turn || !can_check(generator, arena, check))
                continue;
            *APPEND(arena, lot.checks.items, lot.checks.count) = check;
            strings_add(&lot.names, format(arena, "abi-%s/%04zu%s", direction_name(direction), i,
                                           name_ending(arena, check.text)));
        }
    return lot;
}

static bool asks_for(const Generator *self, Arena *arena, const char *name)
{
    const Context *context = self->context;
    if (!starts_with(name, "abi-") || !strchr(name, '/'))
        return false;
    size_t number = strtoul(strchr(name, '/') + 1, NULL, 10);
    if (number >= context->request.count || number >= signatures_systematic_count(arena))
        return false;
    return ends_with(name,
                     name_ending(arena, signatures_generate(arena, 0, number + 1).items[number]));
}

// C's side resets the handlers of the fatal signals, which some runtimes need for a callback.
static const char *advise(const Generator *self, Checks checks, const Part *parts)
{
    size_t crashed = 0;
    for (size_t i = 0; i < checks.count; i++) {
        if (checks.items[i].kind != C_CALLS_BACK || parts[i].fate == FATE_UNREACHED ||
            parts[i].fate == FATE_SKIPPED)
            continue;
        if (parts[i].fate != FATE_FAILED || parts[i].manner != MANNER_CRASH)
            return NULL;
        crashed++;
    }
    if (crashed < 2 || language_flag(self->language, "language", "keeps-handlers"))
        return NULL;
    return "every callback crashed; if the runtime needs its own signal handlers, set "
           "'keeps-handlers = yes' in its abi/language.ini";
}

static Strings list_gaps(const Generator *self, Arena *arena)
{
    Strings gaps = {.arena = arena}, types = {.arena = arena};
    for (Direction direction = 0; direction <= RUNTIME_INVOKES; direction++)
        if (!abi_language_has(arena, self->language, direction))
            strings_add(&gaps, format(arena, "%s is left out; it needs check.%s",
                                      direction_name(direction), direction_name(direction)));
    Strings all =
        split_words(arena, "i8 u8 i16 u16 i32 u32 i64 u64 f32 f64 pointer struct union void");
    for (EACH(const char *, type, all.items, all.count))
        if (!language_text(self->language, *type, "name"))
            strings_add(&types, *type);
    if (types.count)
        strings_add(&gaps,
                    format(arena, "some signatures are left out; they need a name in [type %s]",
                           strings_join(arena, &types, " ")));
    return gaps;
}

static void release(const Generator *self)
{
    Context *context = self->context;
    language_folder_free(&context->language.own);
    language_folder_free(&context->language.c);
}

bool abi_generator(Arena *arena, const Lane *lane, AbiRequest request, Generator *generator,
                   Error *error)
{
    Context *context = arena_alloc(arena, sizeof *context);
    context->request = request;
    if (request.is_for_matrix)
        context->request.count = signatures_plain_count(arena);
    *generator = (Generator){.name = "abi",
                             .noun = "signatures",
                             .language = &context->language.own,
                             .batch_size = BATCH_SIZE,
                             .most_crashes = MOST_CRASHES,
                             .most_confirmed = MOST_CONFIRMED,
                             .context = context,
                             .release = release,
                             .make_lot = make_lot,
                             .asks_for = asks_for,
                             .write_batch = batch,
                             .judge = abi_judge,
                             .list_symptoms = list_symptoms,
                             .simplify = simplify,
                             .write_reproducer = reproducer,
                             .write_standalones = standalones,
                             .find_mismatch = find_mismatch,
                             .locate = locate,
                             .advise = advise,
                             .list_gaps = list_gaps,
                             .flags = request.native_flags,
                             .spell = spell,
                             .describe = describe,
                             .name_fault = name_fault};
    if (!*lane_get(arena, lane, KEY_SHIM))
        generator->limits =
            format(arena,
                   "%s has no shim, so only values are checked: not callee-saved registers, the "
                   "stack's alignment or widening",
                   lane->target->name);
    if (!abi_language_load(arena, lane, &context->language, error))
        return false;
    if (!context->language.has_c_side)
        generator->limits =
            format(arena, "%s has no calls to or from C on %s, so only reflection is checked",
                   lane->label, lane->target->name);
    return true;
}
