// ABIs on which a function pointer points at a descriptor, and code finds its data through a TOC.
#include "explain/rules.h"

#include "base/elf.h"
#include "base/path.h"
#include "evidence/symbols.h"
#include "evidence/tool.h"

#include <stdlib.h>
#include <string.h>

enum { DROPPED_BITS = 3, LOOK_BACK = 96, PATIENCE = 10 };

// The register that still holds the called pointer: it points at code whose first word is the PC.
static const Register *called_pointer(Scene *scene, uint64_t *word)
{
    const Thread *thread = scene->evidence->threads;
    for (size_t i = 0; i < thread->register_count; i++) {
        const Register *each = &thread->registers[i];
        if (!is_executable(scene, each->value))
            continue;
        if (!evidence_word(scene->evidence, each->value, word))
            continue;
        if ((*word & ~(uint64_t)DROPPED_BITS) == (scene->pc & ~(uint64_t)DROPPED_BITS))
            return each;
    }
    return NULL;
}

// Constants share a segment with code, so being executable does not make an address a function's.
static bool starts_function(Scene *scene, uint64_t address)
{
    StackFrame frame = {.pc = address};
    if (is_generated_code(scene, address))
        return true;
    symbolise(scene->evidence, &frame, 1, true);
    return frame.function && !frame.offset;
}

// A branch drops the two low bits of its target. A second register may have kept them.
static uint32_t restore_low_bits(Scene *scene, uint32_t word)
{
    const Thread *thread = scene->evidence->threads;
    for (size_t i = 0; i < thread->register_count; i++)
        if (thread->registers[i].value > word &&
            thread->registers[i].value <= (word | DROPPED_BITS))
            return (uint32_t)thread->registers[i].value;
    for (uint32_t bits = 0; bits <= DROPPED_BITS; bits++)
        if (is_first_instruction(scene, word | bits, 0))
            return word | bits;
    return word;
}

bool code_called_as_descriptor(Scene *scene)
{
    uint64_t word;
    if (!scene->astray || scene->pc < NULL_PAGE ||
        !evidence_has_feature(scene->evidence, "descriptors"))
        return false;
    bool wide = scene->cpu->word == 8;
    const Register *pointer = called_pointer(scene, &word);
    if (!pointer)
        word = wide ? scene->pc : restore_low_bits(scene, (uint32_t)scene->pc);
    uint32_t first = (uint32_t)(wide ? word >> 32 : word);
    bool typical = is_first_instruction(scene, first, 0) &&
                   (pointer || !evidence_region(scene->evidence, scene->pc));
    if (!typical && !(pointer && starts_function(scene, pointer->value)))
        return false;
    const char *text = instruction_for(scene, first);
    if (!text && !typical)
        return false;
    text = text ? format(scene->arena, "`%s`", text) : "a function's first instruction";
    if (pointer)
        observe(scene, "the word at the called pointer (%s = " HEX ") is 0x%08x, which is %s",
                pointer->name, pointer->value, first, text);
    if (wide)
        observe(scene,
                "the address " HEX " is two instructions: %s (0x%08x), and the next less "
                "its low bits",
                scene->pc, text, first);
    else
        observe(scene, "the address " HEX " is %s (0x%08x)%s", scene->pc, text, first,
                first == scene->pc ? ", read as an entry address" : " less its low bits");
    observe_caller(scene);
    return blame(scene, CAUSE_FUNCTION_DESCRIPTOR,
                 "code was called as if it were a function descriptor",
                 "call through a descriptor {entry, TOC, environment}, not the code's address");
}

bool descriptor_run_as_code(Scene *scene)
{
    const Evidence *evidence = scene->evidence;
    uint64_t entry, toc, current = 0;
    if (!(scene->astray || signal_is(scene, "SIGILL")) ||
        !evidence_has_feature(evidence, "descriptors"))
        return false;
    if (!evidence_word(evidence, scene->pc, &entry))
        return false;
    if (entry % 4 || !is_executable(scene, entry))
        return false;
    if (!evidence_word(evidence, scene->pc + scene->cpu->word, &toc))
        return false;
    evidence_role(evidence, NULL, ROLE_TOC, &current);
    if (toc != current && !starts_function(scene, entry))
        return false;
    observe(scene, "the PC, " HEX ", points at a descriptor: entry " HEX " (%s), TOC " HEX,
            scene->pc, entry, address_name(scene->evidence, entry), toc);
    observe_caller(scene);
    return blame(scene, CAUSE_FUNCTION_DESCRIPTOR,
                 "a function descriptor was run as if it were code",
                 "branch to the descriptor's first word, and load %s from its second",
                 cpu_role(scene->cpu, ROLE_TOC));
}

// The values that the TOC register may have in a file's code: a large program has several TOCs.
static bool toc_range(Scene *scene, const Region *region, uint64_t *low, uint64_t *size)
{
    if (region->is_xcoff) {
        const char *tool = tool_find(scene->evidence, "llvm-nm");
        const char *table =
            tool ? tool_output(scene->evidence, WORDS(tool, region->local), PATIENCE) : NULL;
        const char *anchor = capture(scene, table, "^([0-9a-f]+) . TOC$");
        *low = anchor ? strtoull(anchor, NULL, 16) : 0;
        *size = 1;
        return anchor != NULL;
    }
    ElfFile file;
    GElf_Shdr table = {0};
    bool found = false;
    if (!*cpu_get(scene->cpu, CPU_TOC_BIAS))
        return false;
    if (elf_file_open(region->local, &file, &(Error){0}))
        found = elf_section(&file, ".got", NULL, &table) != NULL;
    elf_file_close(&file);
    *low = table.sh_addr + (uint64_t)cpu_number(scene->cpu, CPU_TOC_BIAS);
    *size = table.sh_size > 2 * (uint64_t)cpu_number(scene->cpu, CPU_TOC_BIAS) ? table.sh_size : 1;
    return found;
}

// Follows the faulting access's base register back to the instruction that took it from the TOC.
static const char *use_of_toc(Scene *scene)
{
    const char *toc = cpu_role(scene->cpu, ROLE_TOC), *text = fault_instruction(scene);
    Strings operands = split(scene->arena, text, " ,()"), sources = {.arena = scene->arena};
    for (size_t i = 2; i < operands.count; i++)
        strings_add(&sources, operands.items[i]);
    const StackFrame *top = scene->evidence->threads->frames;
    size_t reach = top && top->function && top->offset < LOOK_BACK ? top->offset : LOOK_BACK;
    Code code = disassemble_before(scene->evidence, scene->pc, reach, false);
    while (!strings_have(&sources, toc) && code.count) {
        text = code.items[--code.count].text;
        operands = split(scene->arena, text, " ,()");
        if (operands.count < 3 || starts_with(text, "st") ||
            !strings_have(&sources, operands.items[1]))
            continue;
        for (size_t i = 2; i < operands.count; i++)
            strings_add(&sources, operands.items[i]);
    }
    return strings_have(&sources, toc) ? text : NULL;
}

bool toc_not_restored(Scene *scene)
{
    const Region *region = evidence_region(scene->evidence, scene->pc);
    const char *name = cpu_role(scene->cpu, ROLE_TOC);
    uint64_t toc, bias, low, size;
    if (!scene->bad_access || scene->astray || !region || !region->local)
        return false;
    if (!evidence_role(scene->evidence, NULL, ROLE_TOC, &toc))
        return false;
    if (!region_bias(region, &bias))
        return false;
    if (!toc_range(scene, region, &low, &size))
        return false;
    if (toc - (low + bias) < size)
        return false;
    const char *use = use_of_toc(scene);
    if (!use)
        return false;
    observe(scene, "%s is " HEX ", and the TOC of %s is at " HEX, name, toc,
            path_name(region->path), low + bias);
    observe(scene, "%s faulted on an address that came from `%s`", fault_place(scene), use);
    return blame(scene, CAUSE_TOC_NOT_RESTORED, "code ran with a TOC pointer that is not its own",
                 "save %s before a call to other code and reload it afterwards; give each callee "
                 "its own TOC, as its descriptor or its global entry point does",
                 name);
}
