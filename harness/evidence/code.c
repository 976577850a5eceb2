#include "evidence/code.h"

#include "base/pattern.h"
#include "base/shell.h"
#include "evidence/tool.h"

#include <stdlib.h>
#include <string.h>

enum { SIZE_LIMIT = 4096, PATIENCE = 20, LEAD_UP = 32, LONGEST = 15 };

typedef struct {
    const char *text;
    Strings encoding; // "0x7c" for a byte; one that holds a branch's offset is spelt otherwise
} Line;

// llvm-mc writes "\tmflr\t0    # encoding: [0x7c,0x08,0x02,0xa6]".
static bool read_instruction(Arena *arena, const char *line, Line *instruction)
{
    const char *mark = strstr(line, " encoding: [");
    if (!mark)
        return false;
    Strings encoding = split(arena, mark + strlen(" encoding: ["), ",]");
    Strings words = split(arena, copy_bytes(arena, line, (size_t)(mark - line)), " \t");
    // The last word is the comment's mark.
    words.count -= words.count > 0;
    *instruction = (Line){strings_join(arena, &words, " "), encoding};
    return true;
}

// Whether the first `count` bytes of the encoding are these.
static bool is_encoded_as(const Line *line, size_t count, const unsigned char *bytes, size_t size)
{
    for (size_t i = 0; i < count && i < line->encoding.count; i++) {
        const char *byte = line->encoding.items[i];
        if (i >= size || (starts_with(byte, "0x") && strtoul(byte, NULL, 16) != bytes[i]))
            return false;
    }
    return true;
}

// llvm-mc prints the encoding that it would choose itself. x86's padding, and a JIT's code, are
// often longer than that, and then only the start of the next instruction tells by how much.
static size_t true_size(const Line *line, const Line *next, const unsigned char *bytes, size_t size)
{
    size_t shortest = line->encoding.count;
    if (!next || is_encoded_as(line, shortest, bytes, size))
        return shortest;
    for (size_t count = LONGEST; count; count = count > 2 ? 2 : count - 1)
        for (size_t at = shortest; at <= LONGEST && at < size; at++)
            if (is_encoded_as(next, count, bytes + at, size - at))
                return at;
    return shortest;
}

static char *run_disassembler(Evidence *evidence, const char *input, bool thumb)
{
    Arena *arena = evidence->arena;
    const char *flags = cpu_get(&evidence->cpu, thumb ? CPU_THUMB_DISASSEMBLER : CPU_DISASSEMBLER);
    const char *tool = *flags ? tool_find(evidence, "llvm-mc") : NULL;
    if (!tool)
        return NULL;
    const char *code =
        format(arena, "%s --disassemble --show-encoding --print-imm-hex %s 2>/dev/null <<< %s",
               shell_quote(arena, tool), flags, shell_quote(arena, input));
    for (EACH(const ToolAnswer, answer, evidence->disassembled, evidence->disassembled_count))
        if (equal(answer->input, code))
            return copy(arena, answer->output);
    Outcome outcome;
    if (!tool_run(evidence, shell_argv(arena, code).items, PATIENCE, &outcome))
        return NULL;
    *APPEND(arena, evidence->disassembled, evidence->disassembled_count) =
        (ToolAnswer){code, outcome.output};
    return copy(arena, outcome.output);
}

// llvm-mc gives up on a bracketed group at its first bad instruction, and then takes the next.
static void add_group(Text *input, const unsigned char *bytes, size_t size)
{
    text_add(input, "[");
    for (size_t i = 0; i < size; i++)
        text_format(input, "0x%02x ", bytes[i]);
    text_add(input, "]\n");
}

Code disassemble_bytes(Evidence *evidence, const unsigned char *bytes, size_t size,
                       uint64_t address, bool thumb)
{
    Text input = {.arena = evidence->arena};
    Code code = {0};
    Line *lines = NULL, read;
    size_t count = 0;
    bool varies = !cpu_number(&evidence->cpu, CPU_INSTRUCTION_SIZE);
    add_group(&input, bytes, size < SIZE_LIMIT ? size : SIZE_LIMIT);
    char *cursor = size ? run_disassembler(evidence, input.bytes, thumb) : NULL;
    for (const char *line; cursor && (line = next_line(&cursor));)
        if (read_instruction(evidence->arena, line, &read))
            *APPEND(evidence->arena, lines, count) = read;
    for (EACH(const Line, line, lines, count)) {
        const Line *following = varies && line + 1 < lines + count ? line + 1 : NULL;
        Instruction next = {.size = true_size(line, following, bytes, size), .text = line->text};
        if (next.size > size)
            continue;
        Text spelt = {.arena = evidence->arena};
        for (size_t i = 0; i < next.size; i++, size--)
            text_format(&spelt, i ? " %02x" : "%02x", *bytes++);
        next.bytes = text_string(&spelt);
        next.address = address;
        address += next.size;
        *APPEND(evidence->arena, code.items, code.count) = next;
    }
    return code;
}

Code disassemble(Evidence *evidence, uint64_t address, size_t size, bool thumb)
{
    unsigned char bytes[SIZE_LIMIT];
    size = size < SIZE_LIMIT ? size : SIZE_LIMIT;
    while (size && !evidence_read(evidence, address, bytes, size))
        size--;
    return disassemble_bytes(evidence, bytes, size, address, thumb);
}

// Where instructions vary in length, a wrong start soon falls into step, or else misses the end.
Code disassemble_before(Evidence *evidence, uint64_t address, size_t size, bool thumb)
{
    long fixed = cpu_number(&evidence->cpu, CPU_INSTRUCTION_SIZE);
    if (fixed <= 0)
        fixed = cpu_number(&evidence->cpu, CPU_CODE_ALIGNMENT);
    size_t step = fixed > 0 ? (size_t)fixed : 1, tries = 0;
    if (thumb)
        step = 2;
    for (size -= size % step; size && tries < LONGEST; size -= step) {
        // Zeros lie between pieces of generated code.
        uint64_t first = 0;
        if (step > sizeof first || !evidence_read(evidence, address - size, &first, step) || !first)
            continue;
        Code code = disassemble(evidence, address - size, size, thumb);
        if (code.count &&
            code.items[code.count - 1].address + code.items[code.count - 1].size == address)
            return code;
        tries++;
    }
    return (Code){0};
}

Code call_site(Evidence *evidence, uint64_t return_address)
{
    const Cpu *cpu = &evidence->cpu;
    bool thumb = *cpu_get(cpu, CPU_THUMB_DISASSEMBLER) && return_address & 1;
    // With a delay slot, the link register is some way past the call; on SPARC it is the call.
    uint64_t end = return_address - thumb;
    if (*cpu_get(cpu, CPU_RETURN_OFFSET))
        end +=
            (uint64_t)(cpu_number(cpu, CPU_INSTRUCTION_SIZE) - cpu_number(cpu, CPU_RETURN_OFFSET));
    Code code = disassemble_before(evidence, end, LEAD_UP, thumb);
    if (!code.count)
        return (Code){0};
    const char *last = code.items[code.count - 1].text;
    return pattern_search(cpu_get(cpu, CPU_CALL), WORDS(last)) == MATCH_FOUND ? code : (Code){0};
}
