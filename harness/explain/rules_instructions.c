// What the rules ask about single instructions.
#include "explain/rules.h"

#include "base/path.h"
#include "evidence/debug_info.h"
#include "evidence/unwind.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_FLOWS = 6, MOST_CALLERS = 3, WORDS_NEAR_SP = 32 };

const char *fault_instruction(Scene *scene)
{
    if (!scene->instruction) {
        bool thumb = evidence_flag(scene->evidence, CPU_THUMB_FLAG);
        Code code = scene->has_pc ? disassemble(scene->evidence, scene->pc, 16, thumb) : (Code){0};
        scene->instruction = code.count ? code.items->text : scene->evidence->instruction;
    }
    return scene->instruction;
}

Code last_call(Scene *scene)
{
    uint64_t back;
    if (scene->sought_call)
        return scene->call;
    if (evidence_return_address(scene->evidence, &back))
        scene->call = call_site(scene->evidence, back);
    scene->sought_call = true;
    return scene->call;
}

const char *instruction_for(Scene *scene, uint32_t word)
{
    unsigned char bytes[sizeof word];
    for (size_t i = 0; i < sizeof word; i++)
        bytes[scene->cpu->big_endian ? sizeof word - 1 - i : i] = (unsigned char)(word >> 8 * i);
    Code code = disassemble_bytes(scene->evidence, bytes, sizeof bytes, 0, false);
    return code.count ? code.items->text : NULL;
}

// Each entry is BITS or BITS/MASK.
bool is_first_instruction(const Scene *scene, uint32_t word, uint32_t unknown_bits)
{
    Strings entries = split_words(scene->arena, cpu_get(scene->cpu, CPU_FIRST_INSTRUCTIONS));
    for (size_t i = 0; i < entries.count; i++) {
        char *end;
        unsigned long bits = strtoul(entries.items[i], &end, 16);
        unsigned long mask = *end == '/' ? strtoul(end + 1, NULL, 16) : UINT32_MAX;
        if (!((word ^ bits) & mask & ~unknown_bits))
            return true;
    }
    return false;
}

// The two spellings are "8(%rax)" and "[x0, #8]".
bool operand_address(Scene *scene, const char **base, uint64_t *address)
{
    const char *text = fault_instruction(scene);
    const char *offset = capture(scene, text, " (-?[0-9a-fx]*)\\([%$]?[a-z0-9]+\\)");
    *base = offset ? capture(scene, text, "\\([%$]?([a-z0-9]+)\\)")
                   : capture(scene, text, "\\[%?([a-z0-9]+)((, #|\\+)-?[0-9][0-9a-fx]*)?]");
    if (!offset)
        offset = capture(scene, text, "[#+](-?[0-9][0-9a-fx]*)]");
    // A string instruction has two such operands, and either may be at fault.
    if (!*base || strchr(text, '(') != strrchr(text, '('))
        return false;
    if (!evidence_register(scene->evidence, NULL, *base, address))
        return false;
    *address += offset ? (uint64_t)strtoll(offset, NULL, 0) : 0;
    if (scene->cpu->word == 4)
        *address &= UINT32_MAX;
    return true;
}

bool data_address(Scene *scene, uint64_t *address)
{
    const char *base;
    if (!scene->bad_access || scene->astray)
        return false;
    *address = scene->evidence->address;
    // Some faults come with address 0 for want of a better one.
    if (scene->evidence->has_address && *address)
        return true;
    if (operand_address(scene, &base, address))
        return true;
    return scene->evidence->has_address;
}

static void add_flow(Scene *scene, Flows *flows, uint64_t address)
{
    for (EACH(const Flow, flow, flows->items, flows->count))
        if (flow_action_at(flow, address) && !*cpu_get(scene->cpu, CPU_THUMB_FLAG))
            return;
    Flow flow = flows->count < MOST_FLOWS ? flow_around(scene->evidence, address) : (Flow){0};
    if (flow.count)
        *APPEND(scene->arena, flows->items, flows->count) = flow;
}

static bool is_in_program(const Scene *scene, uint64_t address)
{
    const Region *region = evidence_region(scene->evidence, address);
    return region && region->executable && region->local && scene->program &&
           equal(path_name(region->local), path_name(scene->program));
}

// The assembly that holds the address, or that was called just before it.
static void add_assembly(Scene *scene, Flows *flows, uint64_t address)
{
    Evidence *evidence = scene->evidence;
    if (code_author(evidence, address) != AUTHOR_COMPILER) {
        add_flow(scene, flows, address);
        return;
    }
    Flow call = flow_follow(evidence, call_site(evidence, address));
    const Value *target = call.count ? &call.actions[call.count - 1].target : NULL;
    if (!target || target->kind != VALUE_CONSTANT || !is_in_program(scene, target->number) ||
        code_author(evidence, target->number) == AUTHOR_COMPILER)
        return;
    add_flow(scene, flows, target->number);
    if (*cpu_get(scene->cpu, CPU_THUMB_FLAG))
        add_flow(scene, flows, target->number | 1);
}

// The link register, the other registers, and the stack outwards from the SP; each value once.
static uint64_t *code_pointers(Scene *scene, size_t *count)
{
    const Evidence *evidence = scene->evidence;
    const Thread *thread = evidence->threads;
    size_t most = 1 + thread->register_count + (size_t)2 * WORDS_NEAR_SP, found = 1;
    uint64_t *words = arena_alloc(scene->arena, most * sizeof *words);
    evidence_return_address(evidence, words);
    for (EACH(const Register, each, thread->registers, thread->register_count))
        words[found++] = each->value;
    for (uint64_t i = 0; i < WORDS_NEAR_SP; i++) {
        evidence_word(evidence, scene->sp - (i + 1) * scene->cpu->word, &words[found++]);
        evidence_word(evidence, scene->sp + i * scene->cpu->word, &words[found++]);
    }
    *count = 0;
    for (size_t i = 0; i < found; i++) {
        size_t earlier = 0;
        while (earlier < *count && words[earlier] != words[i])
            earlier++;
        if (earlier == *count && is_executable(scene, words[i]))
            words[(*count)++] = words[i];
    }
    return words;
}

Flows recent_code(Scene *scene, bool assembly)
{
    const Evidence *evidence = scene->evidence;
    Flows flows = {0};
    size_t count = 0;
    const uint64_t *pointers = evidence->thread_count ? code_pointers(scene, &count) : NULL;
    for (size_t i = 0; i < count; i++)
        if (is_generated_code(scene, pointers[i]) &&
            evidence_region(evidence, pointers[i])->path[0] != '[')
            add_flow(scene, &flows, pointers[i]);
    // Nothing need point at a stub any longer, but it often lies at the start of its mapping.
    for (EACH(const Region, region, evidence->map, evidence->region_count)) {
        if (!region->executable || *region->path)
            continue;
        add_flow(scene, &flows, region->start);
        if (*cpu_get(scene->cpu, CPU_THUMB_FLAG))
            add_flow(scene, &flows, region->start | 1);
    }
    for (size_t i = 0, read = 0; assembly && i < count && read < MOST_CALLERS; i++)
        if (is_in_program(scene, pointers[i])) {
            add_assembly(scene, &flows, pointers[i]);
            read++;
        }
    return flows;
}
