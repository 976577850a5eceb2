// A bad return address, followed back to where it was lost.
#include "explain/rules.h"

#include "evidence/symbols.h"

#include <stdlib.h>

enum { LONGEST_CALL = 8 }; // with its delay slot

// A return, and where its routine's frame lay.
typedef struct {
    const Flow *flow;
    const Action *action;
    uint64_t entry_sp;
} Return;

static const char *quoted(Scene *scene, const Flow *flow, size_t at)
{
    const Instruction *instruction = flow->actions[at].instruction;
    return format(scene->arena, "`%s` at %s", instruction->text,
                  address_name(scene->evidence, instruction->address));
}

static bool blame_return(Scene *scene, const char *summary, const char *fix)
{
    return blame(scene, CAUSE_RETURN_ADDRESS_OVERWRITTEN, summary, "%s", fix);
}

static bool is_same_code(const Scene *scene, uint64_t a, uint64_t b)
{
    uint64_t state_bit = *cpu_get(scene->cpu, CPU_THUMB_FLAG) != '\0';
    // PowerPC drops the low bits of any target.
    return (a | state_bit) == (b | state_bit) || (!(b % 4) && a / 4 == b / 4);
}

static bool is_return_address(Scene *scene, uint64_t address)
{
    return is_executable(scene, address) && call_site(scene->evidence, address).count;
}

static bool read_slot(const Scene *scene, const Return *back, uint64_t slot, uint64_t *word)
{
    return evidence_word(scene->evidence, back->entry_sp + slot, word);
}

// With no link register, the call itself has pushed the return address.
static bool find_save(const Scene *scene, const Return *back, StackStore *save)
{
    const Flow *flow = back->flow;
    *save = (StackStore){.at = back->action->entry};
    for (EACH(const StackStore, store, flow->stores, flow->store_count))
        if (store->value.kind == VALUE_LINK && flow->actions[store->at].entry == save->at) {
            *save = *store;
            return true;
        }
    return !*cpu_role(scene->cpu, ROLE_LINK);
}

// The ABI lets a callee write below the SP, and on some CPUs a little above it.
static bool slot_was_the_callees(Scene *scene, const Return *back, const StackStore *save)
{
    const Flow *flow = back->flow;
    for (size_t at = save->at; &flow->actions[at] < back->action; at++) {
        const Action *call = &flow->actions[at];
        int64_t offset = (int64_t)(save->slot - call->sp_after.number);
        if (!call->is_call || call->sp_after.kind != VALUE_STACK ||
            offset >= cpu_number(scene->cpu, CPU_CALLEE_AREA))
            continue;
        observe(scene, "%s saves the return address", quoted(scene, flow, save->at));
        observe(scene, "at %s that slot is at %s%+" PRId64 ", where the ABI lets the callee write",
                quoted(scene, flow, at), cpu_role(scene->cpu, ROLE_SP), offset);
        return blame_return(scene, "a callee wrote over its caller's saved return address",
                            "make a whole frame before the call, with the area that the ABI "
                            "keeps for the callee, and save the return address outside that area");
    }
    return false;
}

static bool slot_was_overwritten(Scene *scene, const Return *back, const StackStore *save)
{
    const Flow *flow = back->flow;
    const char *summary = "a saved return address was written over";
    for (EACH(const StackStore, store, flow->stores, flow->store_count))
        if (store->slot == save->slot && store->value.kind != VALUE_LINK && store->at >= save->at &&
            &flow->actions[store->at] < back->action) {
            observe(scene, "%s writes to that slot", quoted(scene, flow, store->at));
            return blame_return(scene, summary,
                                "give the return address a slot that no spill or argument shares");
        }
    if (slot_was_the_callees(scene, back, save))
        return true;
    doubt(scene, "watch that slot in a debugger: a buffer overrun looks the same");
    return blame_return(scene, summary,
                        "check the size of the frame against all that is put in it");
}

static bool returned_through_slot(Scene *scene, const Return *back)
{
    const Value *target = &back->action->target;
    const Flow *flow = back->flow;
    StackStore save;
    uint64_t word;
    if (!read_slot(scene, back, target->number, &word) || !is_same_code(scene, word, scene->pc) ||
        !find_save(scene, back, &save))
        return false;
    bool is_own_slot = save.slot == target->number;
    if (!is_own_slot &&
        (!read_slot(scene, back, save.slot, &word) || !is_return_address(scene, word)))
        return false;
    observe(scene, "%s takes the return address from " HEX ", which holds " HEX,
            quoted(scene, flow, target->at), back->entry_sp + target->number, scene->pc);
    if (is_own_slot)
        return slot_was_overwritten(scene, back, &save);
    observe(scene, "the true one, %s, is still at " HEX, address_name(scene->evidence, word),
            back->entry_sp + save.slot);
    if (*cpu_role(scene->cpu, ROLE_LINK))
        observe(scene, "%s put it there", quoted(scene, flow, save.at));
    return blame_return(scene, "a function took its return address from the wrong slot",
                        "make the epilogue undo exactly what the prologue did: the same offsets, "
                        "and as many bytes popped as were pushed");
}

static bool returned_through_register(Scene *scene, const Return *back)
{
    const Value *target = &back->action->target;
    uint64_t held;
    if (!target->holder || !evidence_register(scene->evidence, NULL, target->holder, &held) ||
        !is_same_code(scene, held, scene->pc))
        return false;
    observe(scene, "the return address was kept in %s during %s, and %s came back as " HEX,
            target->holder, quoted(scene, back->flow, target->at), target->holder, held);
    return blame_return(scene, "a call changed the register that held the return address",
                        "save the return address on the stack before making a call");
}

// A return leaves its target in the link register, or just below the SP.
static bool may_have_returned(const Scene *scene)
{
    uint64_t word;
    if (!scene->astray || !scene->has_sp)
        return false;
    if (evidence_role(scene->evidence, NULL, ROLE_LINK, &word) &&
        is_same_code(scene, word, scene->pc))
        return true;
    return evidence_word(scene->evidence, scene->sp - scene->cpu->word, &word) &&
           is_same_code(scene, word, scene->pc);
}

// Several routines may fit, and one whose own instructions are at fault is preferred.
bool return_went_astray(Scene *scene)
{
    Flows flows = may_have_returned(scene) ? recent_code(scene, true) : (Flows){0};
    Return doubted = {0};
    for (EACH(const Flow, flow, flows.items, flows.count))
        for (EACH(const Action, action, flow->actions, flow->count)) {
            Return back = {flow, action, scene->sp - action->sp_after.number};
            if (!action->leaves || action->sp_after.kind != VALUE_STACK)
                continue;
            if (action->target.kind == VALUE_LINK && returned_through_register(scene, &back))
                return true;
            if (action->target.kind != VALUE_SLOT || !returned_through_slot(scene, &back))
                continue;
            if (!is_doubted(scene))
                return true;
            if (is_generated_code(scene, action->instruction->address))
                doubted = back;
            forget_observations(scene);
        }
    return doubted.action && returned_through_slot(scene, &doubted);
}

// A call that never returns may be followed by another function.
static bool is_one_function(const Scene *scene, const Action *call, const Action *end)
{
    uint64_t start = call->instruction->address, stop = end->instruction->address, offset;
    const char *first = NULL, *second = NULL;
    symbol_at(scene->evidence, start, &first, &offset);
    symbol_at(scene->evidence, stop, &second, &offset);
    return first == second || equal(first, second)
               ? call->target.kind != VALUE_CONSTANT || call->target.number - start > stop - start
               : false;
}

// Whether the thread is between a call and a return that leads back to just after that call.
static bool thread_returns_to_itself(Scene *scene, const Thread *thread)
{
    enum { EPILOGUE = 256 };
    uint64_t link, pc, sp, word;
    if (!evidence_role(scene->evidence, thread, ROLE_LINK, &link) ||
        !evidence_role(scene->evidence, thread, ROLE_PC, &pc) ||
        !evidence_role(scene->evidence, thread, ROLE_SP, &sp) || pc + 1 - link > EPILOGUE ||
        !is_executable(scene, link))
        return false;
    Flow flow = flow_around(scene->evidence, link);
    const Action *here = flow_action_at(&flow, pc), *call = NULL, *end = NULL;
    for (size_t at = here ? here->entry : flow.count; at < flow.count && !end; at++) {
        const Action *action = &flow.actions[at];
        if (action->is_call)
            call = action;
        if (action->leaves)
            end = action;
    }
    if (!call || !end || link - call->instruction->address > LONGEST_CALL ||
        !is_one_function(scene, call, end))
        return false;
    if (end->target.kind == VALUE_CALL_LINK) {
        observe(scene, "%s sets %s, and nothing restores it before %s",
                quoted(scene, &flow, end->target.at), cpu_role(scene->cpu, ROLE_LINK),
                quoted(scene, &flow, (size_t)(end - flow.actions)));
        observe(scene, "so the function returns to itself; the PC, " HEX ", is between the two",
                pc);
        return blame_return(scene, "a function made a call without saving its return address",
                            "save the link register in the prologue of any function that makes "
                            "a call, and restore it before returning");
    }
    Return back = {&flow, end, sp - here->sp_before.number};
    StackStore save;
    return end->target.kind == VALUE_SLOT && here->sp_before.kind == VALUE_STACK &&
           read_slot(scene, &back, end->target.number, &word) && word == link &&
           find_save(scene, &back, &save) && slot_was_the_callees(scene, &back, &save);
}

bool returns_to_itself(Scene *scene)
{
    const Evidence *evidence = scene->evidence;
    if (!scene->faulted && !evidence->hung_after)
        return false;
    for (EACH(const Thread, thread, evidence->threads, evidence->thread_count))
        if (thread_returns_to_itself(scene, thread))
            return true;
    return false;
}

static bool blame_signature(Scene *scene)
{
    return blame(scene, CAUSE_RETURN_ADDRESS_SIGNED,
                 "a return address was used with its pointer-authentication signature, or with "
                 "the wrong one",
                 "strip a saved return address (xpaclri) before using it; sign one that you "
                 "replace, and authenticate it with the key and the SP that signed it");
}

// A smashed slot fails authentication too, but what is left of it is no address of code.
bool return_address_signed(Scene *scene)
{
    uint64_t bits = strtoull(cpu_get(scene->cpu, CPU_SIGNATURE_BITS), NULL, 0), address = scene->pc;
    if (!bits || !scene->faulted)
        return false;
    if (signal_is(scene, "SIGILL")) {
        if (!line_matching(scene, fault_instruction(scene),
                           cpu_get(scene->cpu, CPU_AUTHENTICATE)) ||
            !evidence_role(scene->evidence, NULL, ROLE_LINK, &address) ||
            !is_executable(scene, address & ~bits))
            return false;
        observe(scene, "`%s` at %s refused " HEX ", which is %s but for its signature",
                fault_instruction(scene), fault_place(scene), address,
                address_name(scene->evidence, address & ~bits));
        if (!(address & bits))
            doubt(scene, "check whether this CPU has that instruction at all");
        return blame_signature(scene);
    }
    if (!scene->astray && !data_address(scene, &address))
        return false;
    uint64_t plain = address & ~bits;
    if (plain == address || evidence_region(scene->evidence, address) ||
        !is_executable(scene, plain))
        return false;
    observe(scene, "%s " HEX " is %s with 0x%" PRIx64 " in the bits that hold a signature",
            scene->astray ? "the PC" : "the address", address, address_name(scene->evidence, plain),
            address & bits);
    // A stack walker reads the call just before a return address.
    if (!is_return_address(scene, plain) &&
        !is_return_address(scene, plain + (uint64_t)cpu_number(scene->cpu, CPU_INSTRUCTION_SIZE)))
        doubt(scene, "check whether those bits are a tag of the program's own");
    return blame_signature(scene);
}
