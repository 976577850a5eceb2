// ARM's two instruction sets: bit 0 of a branch's target chooses between them.
#include "explain/rules.h"

#include "base/elf.h"
#include "evidence/symbols.h"

typedef enum { UNKNOWN, ARM, THUMB } State;

enum { ALWAYS = 0xe };

static const char *const state_names[] = {[ARM] = "ARM", [THUMB] = "Thumb"};

// A Thumb function's symbol has bit 0 set. With `entry`, the address must be the function's first.
static State state_by_symbol(Scene *scene, uint64_t address, bool entry)
{
    const Region *region = evidence_region(scene->evidence, address);
    ElfFile file;
    uint64_t bias;
    if (!region || !region->executable)
        return UNKNOWN;
    if (!region_bias(region, &bias))
        return UNKNOWN;
    ElfSymbols symbols = elf_file_open(region->local, &file, &(Error){0})
                             ? elf_symbols(scene->arena, &file)
                             : (ElfSymbols){0};
    elf_file_close(&file);
    for (size_t i = 0; i < symbols.count; i++) {
        const ElfSymbol *symbol = &symbols.items[i];
        uint64_t into = address - bias - (symbol->value & ~(uint64_t)1);
        if (symbol->function && symbol->defined && (!into || (!entry && into < symbol->size)))
            return symbol->value & 1 ? THUMB : ARM;
    }
    return UNKNOWN;
}

// Nearly every ARM instruction has the condition "always" in its top four bits.
static State state_by_bytes(Scene *scene, uint64_t address)
{
    uint64_t first, second;
    if (!evidence_word(scene->evidence, address, &first))
        return UNKNOWN;
    if (!evidence_word(scene->evidence, address + 4, &second))
        return UNKNOWN;
    if (first >> 28 == ALWAYS && second >> 28 == ALWAYS)
        return ARM;
    Code code = first >> 28 == ALWAYS ? (Code){0} : disassemble(scene->evidence, address, 48, true);
    for (size_t i = 0; i < code.count && !starts_with(code.items[i].bytes, "00 00"); i++)
        if (line_matching(scene, code.items[i].text, i ? "^bx lr|^pop.*pc" : "^bx lr|^push.*lr"))
            return THUMB;
    return UNKNOWN;
}

static bool called_in_wrong_state(Scene *scene)
{
    Code call = last_call(scene);
    const char *text = call.count ? call.items[call.count - 1].text : NULL;
    const char *name = capture(scene, text, "^blx ([a-z][a-z0-9]+)$");
    uint64_t target;
    if (!name || equal(name, "lr"))
        return false;
    if (!evidence_register(scene->evidence, NULL, name, &target))
        return false;
    uint64_t entry = target & ~(uint64_t)1;
    State asked = target & 1 ? THUMB : ARM;
    State real = is_generated_code(scene, entry) ? state_by_bytes(scene, entry)
                                                 : state_by_symbol(scene, entry, true);
    if (real == UNKNOWN || real == asked)
        return false;
    observe(scene, "`%s` went to " HEX ", whose bit 0 asks for %s state, and %s is %s code", text,
            target, state_names[asked], address_name(scene->evidence, entry), state_names[real]);
    observe(scene, "the call is in %s",
            address_name(scene->evidence, call.items[call.count - 1].address));
    return true;
}

static bool stopped_in_wrong_state(Scene *scene)
{
    uint64_t flags;
    Strings flag = split_words(scene->arena, cpu_get(scene->cpu, CPU_THUMB_FLAG));
    if (!flag.count)
        return false;
    if (!evidence_register(scene->evidence, NULL, flag.items[0], &flags))
        return false;
    State now = evidence_flag(scene->evidence, CPU_THUMB_FLAG) ? THUMB : ARM;
    State real = UNKNOWN;
    if (!is_generated_code(scene, scene->pc))
        real = state_by_symbol(scene, scene->pc, false);
    else if (signal_is(scene, "SIGILL") && now == THUMB)
        real = state_by_bytes(scene, scene->pc & ~(uint64_t)3);
    if (real == UNKNOWN || real == now)
        return false;
    observe(scene, "the CPU is in %s state (%s = " HEX ") at %s, which is %s code",
            state_names[now], flag.items[0], flags, fault_place(scene), state_names[real]);
    return true;
}

// One word is little to go by, so this gives a suspect.
static bool met_arm_instruction(Scene *scene)
{
    Evidence *evidence = scene->evidence;
    uint64_t word;
    if (!signal_is(scene, "SIGILL") || !evidence_flag(evidence, CPU_THUMB_FLAG) || scene->pc % 4 ||
        !evidence_word(evidence, scene->pc, &word) || word >> 28 != ALWAYS ||
        disassemble(evidence, scene->pc, 4, true).count)
        return false;
    Code code = disassemble(evidence, scene->pc, 4, false);
    if (!code.count)
        return false;
    observe(scene, "the CPU is in Thumb state at %s, whose bytes are `%s` only in ARM state",
            fault_place(scene), code.items->text);
    doubt(scene, "check which state the code that wrote those bytes is meant for");
    return true;
}

bool thumb_state(Scene *scene)
{
    // Read as Thumb, most ARM instructions are branches, and often make a loop.
    bool spins = scene->evidence->hung_after && scene->evidence->thread_count == 1;
    if (!(scene->faulted || spins) || !*cpu_get(scene->cpu, CPU_THUMB_FLAG))
        return false;
    bool wrong = called_in_wrong_state(scene);
    if (!wrong)
        wrong = stopped_in_wrong_state(scene);
    if (!wrong)
        wrong = met_arm_instruction(scene);
    if (!wrong)
        return false;
    return blame(scene, CAUSE_THUMB_STATE, "code ran in the wrong one of the ARM and Thumb states",
                 "keep bit 0 of a code pointer set for Thumb code and clear for ARM code, and "
                 "branch with bx or blx");
}
