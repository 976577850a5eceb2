#include "abi/abi.h"

#include "base/hash.h"
#include "base/path.h"

#include <inttypes.h>
#include <string.h>

enum { BATCH_SIZE = 200 };

typedef struct {
    const Language *language;
    const char *native_flags;
} Context;

static const char *const tellings[] = {"when the runtime calls C", "when C calls the runtime back",
                                       "when the runtime invokes it by reflection"};

static const char *printed_for(const Strings *lines, const Leaf *leaf)
{
    for (size_t i = 0; i < lines->count; i++)
        if (starts_with(lines->items[i], leaf->path) &&
            starts_with(lines->items[i] + strlen(leaf->path), " = "))
            return lines->items[i] + strlen(leaf->path) + strlen(" = ");
    return NULL;
}

static const char *describe_wrong(Arena *arena, const Leaves *leaves, const Leaf *wrong,
                                  const Strings *lines)
{
    Text text = {.arena = arena};
    const char *received = printed_for(lines, wrong);
    text_format(&text, "%s: expected %s, received %.40s", wrong->path, wrong->value, received);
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
    return write_batch(arena, context->language, checks, count, context->native_flags);
}

static bool can_check(const Generator *self, Arena *arena, Check check)
{
    const Context *context = self->context;
    Signature signature = signature_parse(arena, check.text);
    return context->language->can_check(&signature, (Direction)check.kind);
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
    return c_prototype(arena, check.text);
}

static const char *describe(const Generator *self, Arena *arena, Check check, const char *detail)
{
    return format(arena, "%s, %s: %s", spell(self, arena, check), tellings[check.kind], detail);
}

static Reproducer reproducer(const Generator *self, Arena *arena, Check check)
{
    const Context *context = self->context;
    const Language *language = context->language;
    const char *story = format(arena, "Every value arrives intact %s:\n  %s", tellings[check.kind],
                               spell(self, arena, check));
    return (Reproducer){format(arena, "%s-%s-%08" PRIx32 "%s", language->name,
                               direction_name((Direction)check.kind),
                               (uint32_t)hash_text(0, check.text), language->extension),
                        write_reproducer(arena, language, check, story, context->native_flags)};
}

bool abi_generator(Arena *arena, const Lane *lane, const char *native_flags, Generator *generator,
                   Error *error)
{
    Context *context = arena_alloc(arena, sizeof *context);
    *context = (Context){language_find(lane_get(arena, lane, KEY_ABI)), native_flags};
    if (!context->language)
        return fail(error,
                    "%s: `abi` cannot write programs for %s; its key 'abi' must be c, libffi, "
                    "csharp or lua",
                    path_shown(arena, lane->runtime->path), lane->label);
    *generator = (Generator){.name = "abi",
                             .noun = "signatures",
                             .extension = context->language->extension,
                             .batch_size = BATCH_SIZE,
                             .context = context,
                             .write_batch = batch,
                             .judge = abi_judge,
                             .simplify = simplify,
                             .write_reproducer = reproducer,
                             .spell = spell,
                             .describe = describe};
    return true;
}

Lot abi_checks(Arena *arena, const Generator *generator, uint64_t seed, size_t count)
{
    Strings texts = signatures_generate(arena, seed, count);
    Lot lot = {.names.arena = arena};
    for (size_t i = 0; i < texts.count; i++)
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
