// What the rules ask about single instructions.
#include "explain/rules.h"

#include "evidence/unwind.h"

#include <stdlib.h>
#include <string.h>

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
