#include "evidence/symbols.h"

#include "base/elf.h"
#include "base/path.h"
#include "evidence/code_map.h"
#include "evidence/tool.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { PATIENCE = 30 };

bool region_bias(const Region *region, uint64_t *bias)
{
    ElfFile file;
    GElf_Phdr segment;
    bool found = region->is_xcoff;
    *bias = region->start - region->offset;
    if (found || !region->local)
        return found;
    if (elf_file_open(region->local, &file, &(Error){0}))
        // Segments can share a page of the file, and then only their kind tells them apart.
        for (int i = 0; gelf_getphdr(file.elf, i, &segment); i++)
            if (segment.p_type == PT_LOAD && region->offset < segment.p_offset + segment.p_filesz &&
                region->offset + (region->end - region->start) > segment.p_offset &&
                (!found || !(segment.p_flags & PF_X) == !region->executable)) {
                *bias = region->start - region->offset + segment.p_offset - segment.p_vaddr;
                found = true;
            }
    elf_file_close(&file);
    return found;
}

uint64_t region_symbol_address(Arena *arena, const Region *region, const char *name)
{
    ElfFile file;
    uint64_t bias;
    if (!region_bias(region, &bias))
        return 0;
    ElfSymbols symbols = elf_file_open(region->local, &file, &(Error){0})
                             ? elf_symbols(arena, &file)
                             : (ElfSymbols){0};
    elf_file_close(&file);
    const ElfSymbol *symbol = elf_find_symbol(&symbols, name);
    return symbol && symbol->defined ? symbol->value + bias : 0;
}

bool symbol_at(const Evidence *evidence, uint64_t address, const char **name, uint64_t *offset)
{
    const Region *region = evidence_region(evidence, address);
    uint64_t bias;
    if (!region || !region_bias(region, &bias))
        return false;
    ElfSymbols symbols = elf_symbols_at(evidence->arena, region->local);
    for (EACH(const ElfSymbol, symbol, symbols.items, symbols.count)) {
        bool thumb =
            symbol->function && *cpu_get(&evidence->cpu, CPU_THUMB_FLAG) && symbol->value & 1;
        uint64_t into = address - bias - (symbol->value - thumb);
        if (symbol->defined && into < symbol->size) {
            *name = symbol->name;
            *offset = into;
            return true;
        }
    }
    return false;
}

static void take_answer(const Evidence *evidence, const json_t *answer, uint64_t in_file,
                        StackFrame *frame)
{
    Arena *arena = evidence->arena;
    uint64_t thumb_bit = *cpu_get(&evidence->cpu, CPU_THUMB_FLAG) != '\0';
    const json_t *symbol = json_array_get(json_object_get(answer, "Symbol"), 0);
    const char *function = json_get_text(symbol, "FunctionName", ""),
               *start = json_get_text(symbol, "StartAddress", "");
    json_int_t line = json_integer_value(json_object_get(symbol, "Line"));
    if (*function && *start) {
        // On PowerPC a dot tells a function's code from its descriptor.
        frame->function = copy(arena, function + (*function == '.'));
        frame->offset = in_file - (strtoull(start, NULL, 16) & ~thumb_bit);
    }
    if (line)
        frame->source = format(arena, "%s:%lld", path_name(json_get_text(symbol, "FileName", "")),
                               (long long)line);
}

static void symbolise_in(Evidence *evidence, const Region *region, StackFrame *frames, size_t count,
                         bool first_is_pc)
{
    Arena *arena = evidence->arena;
    Strings argv = {.arena = arena};
    uint64_t bias;
    bool readable = region_bias(region, &bias);
    strings_add_all(&argv, WORDS("", "--output-style=JSON", "--no-inlines", "--obj",
                                 readable ? region->local : ""));
    size_t fixed = argv.count;
    for (size_t i = 0; i < count; i++)
        if (!frames[i].function && evidence_region(evidence, frames[i].pc) == region) {
            frames[i].module = path_name(region->path);
            frames[i].offset = frames[i].pc - bias;
            // A call may be the last instruction of its line, or of its function.
            strings_add(&argv,
                        format(arena, "0x%" PRIx64, frames[i].pc - bias - (i || !first_is_pc)));
        }
    if (argv.count == fixed || !readable)
        return;
    argv.items[0] = tool_find(evidence, "llvm-symbolizer");
    if (!argv.items[0])
        return;
    const char *output = tool_output(evidence, argv.items, PATIENCE);
    json_t *answers = json_loads(output ? output : "", 0, NULL);
    for (size_t i = 0, next = 0; i < count; i++)
        if (!frames[i].function && evidence_region(evidence, frames[i].pc) == region)
            take_answer(evidence, json_array_get(answers, next++), frames[i].pc - bias, &frames[i]);
    json_decref(answers);
}

void symbolise(Evidence *evidence, StackFrame *frames, size_t count, bool first_is_pc)
{
    for (size_t i = 0; i < count; i++)
        code_map_name(evidence, &frames[i], i == 0 && first_is_pc);
    for (size_t i = 0; i < evidence->region_count; i++)
        if (*evidence->map[i].path == '/')
            symbolise_in(evidence, &evidence->map[i], frames, count, first_is_pc);
}

const char *frame_name(Arena *arena, const StackFrame *frame)
{
    const char *base = frame->function ? frame->function : frame->module;
    if (base && !frame->offset)
        return base;
    return base ? format(arena, "%s+0x%" PRIx64, base, frame->offset)
                : format(arena, "0x%" PRIx64, frame->pc);
}

const char *address_name(Evidence *evidence, uint64_t address)
{
    StackFrame frame = {.pc = address};
    symbolise(evidence, &frame, 1, true);
    return frame_name(evidence->arena, &frame);
}
