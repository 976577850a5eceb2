#include "evidence/code_map.h"

#include <stdlib.h>
#include <string.h>

enum { PIECE_LIMIT = 200000 };

void code_map_read(Evidence *evidence, char *text)
{
    Arena *arena = evidence->arena;
    for (const char *line; evidence->generated_count < PIECE_LIMIT && (line = next_line(&text));) {
        char *at;
        GeneratedCode code = {.start = strtoull(line, &at, 16)};
        code.size = strtoull(at, &at, 16);
        if (!code.size || *at != ' ')
            continue;
        Strings fields = split(arena, printable(arena, at + 1, strlen(at + 1)), "\t");
        if (!fields.count)
            continue;
        code.name = fields.items[0];
        code.source = fields.items[1];
        *APPEND(arena, evidence->generated, evidence->generated_count) = code;
    }
}

void code_map_name(const Evidence *evidence, StackFrame *frame, bool is_pc)
{
    // A call may be the last instruction of its piece.
    uint64_t address = is_pc ? frame->pc : frame->pc - 1;
    for (size_t i = evidence->generated_count; i > 0 && !frame->function; i--) {
        const GeneratedCode *code = &evidence->generated[i - 1];
        if (address - code->start >= code->size)
            continue;
        frame->function = code->name;
        frame->offset = frame->pc - code->start;
        frame->source = code->source;
        frame->is_generated = true;
    }
}
