// A bad address, followed back to the instructions that made it.
#include "explain/rules.h"

#include "evidence/symbols.h"
#include "evidence/unwind.h"

enum {
    NEARBY = 0x10000,           // how far an index may lead from the address that was built
    UNLIKELY_NUMBER = 0x100000, // a smaller constant need not be meant as an address at all
    OBJECT_SIZE = 256,
    ODDS = 32, // against a mapped address that fits by chance
    PLACES_TRIED = 64,
    PIECE = 16,
};

// An address that generated code built from immediates and the PC.
typedef struct {
    Flow flow;
    const Action *user;
    Value value;
} Built;

// What may have been meant.
typedef struct {
    uint64_t address;
    const char *mistake;
    bool is_telling; // something else points there
    bool is_rare;    // chance would seldom give such a fit
} Meaning;

typedef struct {
    Meaning *items;
    size_t count;
} Meanings;

static bool bad_address(Scene *scene, uint64_t *address)
{
    *address = scene->pc;
    if (!scene->bad_access || !scene->has_pc || !scene->evidence->region_count)
        return false;
    if (!scene->astray && !data_address(scene, address))
        return false;
    return *address >= NULL_PAGE && !is_readable(scene, *address);
}

static uint64_t as_word(const Scene *scene, uint64_t number)
{
    return scene->cpu->word == 4 ? number & UINT32_MAX : number;
}

static Flow flow_at_fault(Scene *scene)
{
    return flow_around(scene->evidence, scene->pc | evidence_flag(scene->evidence, CPU_THUMB_FLAG));
}

// Some CPUs report only the page of a fault. A direct branch is for branch_out_of_range().
static bool leads_to(const Scene *scene, const Value *value, uint64_t address)
{
    uint64_t number = as_word(scene, value->number);
    if (value->kind != VALUE_CONSTANT && value->kind != VALUE_INDEXED)
        return false;
    if (number < NULL_PAGE || is_readable(scene, number) ||
        (value->is_pc_relative && !value->field_count))
        return false;
    if (value->kind == VALUE_INDEXED && number >= NEARBY)
        return address - number + NULL_PAGE < NEARBY;
    return value->kind == VALUE_CONSTANT && address - number + NULL_PAGE < (uint64_t)2 * NULL_PAGE;
}

// The target of a call or jump, or a constant that it handed on.
static bool find_passed(const Scene *scene, uint64_t address, Built *built)
{
    for (EACH(const Action, action, built->flow.actions, built->flow.count)) {
        built->user = action;
        built->value = action->target;
        if (scene->astray && leads_to(scene, &action->target, address))
            return true;
        for (EACH(const Value, value, action->constants, action->constant_count)) {
            built->value = *value;
            if (leads_to(scene, value, address))
                return true;
        }
    }
    return false;
}

static bool find_built(Scene *scene, uint64_t address, Built *built)
{
    if (!scene->astray && is_generated_code(scene, scene->pc)) {
        built->flow = flow_at_fault(scene);
        built->user = flow_action_at(&built->flow, scene->pc);
        if (!built->user)
            return false;
        built->value = built->user->address;
        return leads_to(scene, &built->value, address);
    }
    Flows flows = recent_code(scene, false);
    for (EACH(const Flow, flow, flows.items, flows.count)) {
        built->flow = *flow;
        if (find_passed(scene, address, built))
            return true;
    }
    return false;
}

static void add_meaning(Scene *scene, Meanings *meanings, Meaning meaning)
{
    const char *name;
    uint64_t offset;
    meaning.address = as_word(scene, meaning.address);
    if (scene->astray ? !is_executable(scene, meaning.address)
                      : !is_readable(scene, meaning.address))
        return;
    for (EACH(const Meaning, each, meanings->items, meanings->count))
        if (each->address == meaning.address)
            return;
    meaning.is_telling = is_still_held(scene, meaning.address, OBJECT_SIZE) ||
                         (symbol_at(scene->evidence, meaning.address, &name, &offset) && !offset);
    *APPEND(scene->arena, meanings->items, meanings->count) = meaning;
}

// How many of the address's bits the instructions could give.
static unsigned width_of(const Value *value)
{
    uint64_t size = (int64_t)value->number < 0 ? ~value->number : value->number;
    unsigned width = 0;
    for (size_t i = 0; i < value->field_count; i++)
        if (value->fields[i].edge > width)
            width = value->fields[i].edge;
    while (!value->is_pc_relative && width < 64 && size >> width)
        width += PIECE - width % PIECE;
    return width;
}

static void add_beyond_reach(Scene *scene, const Value *value, Meanings *meanings)
{
    const Evidence *evidence = scene->evidence;
    unsigned width = width_of(value);
    if (!width || width >= 8 * scene->cpu->word)
        return;
    uint64_t span = (uint64_t)1 << width, mapped = 0;
    for (EACH(const Region, region, evidence->map, evidence->region_count))
        mapped += region->readable ? region->end - region->start : 0;
    const char *mistake =
        format(scene->arena,
               value->is_pc_relative ? "its distance from the code does not fit in the %u bits of "
                                       "the instruction's reach"
                                     : "the instructions give only its low %u bits",
               width);
    bool is_rare = mapped < span / ODDS && as_word(scene, value->number) >= UNLIKELY_NUMBER;
    for (EACH(const Region, region, evidence->map, evidence->region_count)) {
        uint64_t into = (value->number - region->start) % span;
        if (into < region->end - region->start && meanings->count < PLACES_TRIED)
            add_meaning(scene, meanings, (Meaning){region->start + into, mistake, false, is_rare});
    }
}

// An access just outside an object also lies one carry from mapped memory.
static void add_carries(Scene *scene, const Built *built, Meanings *meanings)
{
    const Value *value = &built->value;
    bool is_apart = !is_readable(scene, as_word(scene, value->number + OBJECT_SIZE)) &&
                    !is_readable(scene, as_word(scene, value->number - OBJECT_SIZE));
    for (size_t i = 0; i < value->field_count; i++) {
        const Field *field = &value->fields[i];
        if (!field->has_top_bit || field->edge >= 8 * scene->cpu->word)
            continue;
        uint64_t carry = (uint64_t)1 << field->edge;
        const char *mistake = format(
            scene->arena,
            field->is_signed
                ? "`%s` extends the sign of its piece, which takes off 2^%u, and nothing adds that"
                : "`%s` does not extend the sign of its piece, so the 2^%u that was added for it "
                  "is too much",
            built->flow.actions[field->at].instruction->text, field->edge);
        bool is_rare =
            field->edge >= 32 || (is_apart && evidence_passes_elsewhere(scene->evidence));
        add_meaning(scene, meanings,
                    (Meaning){value->number + (field->is_signed ? carry : -carry), mistake, false,
                              is_rare});
    }
}

// NULL unless one stands out.
static const Meaning *evident_meaning(const Meanings *meanings)
{
    const Meaning *telling = NULL;
    for (EACH(const Meaning, each, meanings->items, meanings->count)) {
        if (each->is_telling && telling)
            return NULL;
        if (each->is_telling)
            telling = each;
    }
    if (!telling && meanings->count == 1 && meanings->items->is_rare)
        return meanings->items;
    return telling;
}

// A page that the program unmapped or protected is one that it once meant.
static bool was_given_up(const Evidence *evidence, uint64_t address)
{
    for (EACH(const RangeCall, call, evidence->range_calls, evidence->range_call_count))
        if (address - call->start < call->size)
            return true;
    return false;
}

bool address_was_built(Scene *scene)
{
    uint64_t address;
    return bad_address(scene, &address) && find_built(scene, address, &(Built){0});
}

bool address_miscomputed(Scene *scene)
{
    uint64_t address;
    Built built;
    Meanings meanings = {0};
    if (!bad_address(scene, &address) || was_given_up(scene->evidence, address) ||
        !find_built(scene, address, &built))
        return false;
    if (built.value.is_pc_relative)
        add_beyond_reach(scene, &built.value, &meanings);
    add_carries(scene, &built, &meanings);
    if (!built.value.is_pc_relative)
        add_beyond_reach(scene, &built.value, &meanings);
    const Meaning *meaning = evident_meaning(&meanings);
    // A guard page is there to be hit.
    if (!meaning && evidence_region(scene->evidence, address))
        return false;
    Strings makers = flow_makers(scene->arena, &built.flow, built.user, &built.value);
    observe(scene, "`%s` at " HEX ", in generated code, uses " HEX ", which cannot be reached",
            built.user->instruction->text, built.user->instruction->address,
            as_word(scene, built.value.number));
    if (makers.count)
        observe(scene, "that address is built by %s", strings_join(scene->arena, &makers, ", "));
    if (!meaning) {
        doubt(scene, "print the address that the code generator was given, and compare the two");
        meaning = meanings.count == 1 ? meanings.items : NULL;
    }
    if (meaning)
        observe(scene, HEX " is mapped, and would come out so: %s", meaning->address,
                meaning->mistake);
    return blame(scene, CAUSE_ADDRESS_MISCOMPUTED,
                 "generated code builds another address than the one that was meant",
                 "check that each piece fits its field, allow for the pieces that the CPU "
                 "sign-extends, and use a longer sequence where the address is out of reach");
}

void remark_on_address(Scene *scene, Strings *remarks)
{
    uint64_t address, back;
    Flow flow = {0};
    const Action *user = NULL;
    if (!bad_address(scene, &address))
        return;
    // address_miscomputed() shows these itself.
    if (!evidence_region(scene->evidence, address) && !was_given_up(scene->evidence, address) &&
        address_was_built(scene))
        return;
    if (!scene->astray) {
        flow = flow_at_fault(scene);
        user = flow_action_at(&flow, scene->pc);
    } else if (evidence_return_address(scene->evidence, &back) && scene->evidence->thread_count &&
               scene->evidence->threads->frame_count > 1 && last_call(scene).count) {
        Code call = last_call(scene);
        flow = flow_around(scene->evidence, back);
        user = flow_action_at(&flow, call.items[call.count - 1].address);
    }
    if (!user)
        return;
    Strings makers =
        flow_makers(scene->arena, &flow, user, scene->astray ? &user->target : &user->address);
    if (makers.count)
        strings_add(remarks,
                    format(scene->arena, "in the code before `%s`, its address comes from %s",
                           user->instruction->text,
                           strings_join(scene->arena, &makers, ", then ")));
}
