#include "evidence/read_text.h"

#include "base/path.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { FRAME_LIMIT = 200, ROW = 16, CHUNK_LIMIT = 20000 };

typedef struct {
    Thread native, managed;
    const char *signal;
    bool has_pc;
    uint64_t pc;
} Report;

// "0x7f21c3a4 - /usr/bin/mono : mono_runtime_invoke", or the older "mono(main+0x1c) [0x4a77ca]".
static void read_native_frame(Arena *arena, const char *line, Thread *thread)
{
    const char *bracket = text_after(line, "[0x"), *name = text_after(line, " : ");
    StackFrame frame = {.pc = strtoull(bracket ? bracket : line, NULL, 16)};
    if (!(bracket ? ends_with(line, "]") : starts_with(line, "0x") && strstr(line, " - ")))
        return;
    name = bracket ? text_after(line, "(") : name;
    if (name && !strchr("(+)", *name))
        frame.function = copy_bytes(arena, name, strcspn(name, "+)"));
    const char *module = bracket ? line : text_after(line, " - ");
    module = path_name(copy_bytes(arena, module, strcspn(module, " ([")));
    frame.source = *module && !equal(module, "Unknown") ? module : NULL;
    if (thread->frame_count < FRAME_LIMIT)
        *APPEND(arena, thread->frames, thread->frame_count) = frame;
}

// "at Program:Main <0x00012>", or "at Program.Main () [0x00001] in <id>:0"
static void read_managed_frame(Arena *arena, const char *line, Thread *thread)
{
    const char *name = line + strlen("at "), *offset = strstr(line, " <0x");
    // Mono 5 gives the offset in the method's IL, which is none in its code.
    bool is_in_il = !offset;
    if (is_in_il)
        offset = strstr(line, " [0x");
    if (!offset || offset < name || starts_with(name, "<unknown>") ||
        thread->frame_count == FRAME_LIMIT)
        return;
    uint64_t into = strtoull(offset + strlen(" <"), NULL, 16);
    *APPEND(arena, thread->frames, thread->frame_count) =
        (StackFrame){.function = copy_bytes(arena, name, (size_t)(offset - name)),
                     .offset = into == UINT32_MAX || is_in_il ? 0 : into};
}

// "0x7f21c3a0  7c 08 02 a6 ...  |..."
static void read_row(Evidence *evidence, const char *line)
{
    Strings words = split(evidence->arena, line, " \t");
    unsigned char *bytes = arena_alloc(evidence->arena, ROW);
    Chunk chunk = {.bytes = bytes};
    if (!words.count)
        return;
    if (!parse_address(words.items[0], &chunk.address))
        return;
    while (chunk.size < ROW && chunk.size + 1 < words.count &&
           strlen(words.items[chunk.size + 1]) == 2 &&
           hex_decode(words.items[chunk.size + 1], bytes + chunk.size, 1))
        chunk.size++;
    if (chunk.size && evidence->chunk_count < CHUNK_LIMIT)
        *APPEND(evidence->arena, evidence->memory, evidence->chunk_count) = chunk;
}

// "Got a SIGSEGV while executing native code", or "Got a segv while ...".
static const char *signal_got(Arena *arena, const char *line)
{
    const char *word = text_after(line, "Got a ");
    if (!word || starts_with(word, "SIG"))
        return word ? signal_spelt(arena, word) : NULL;
    if (!starts_with_any(word, WORDS("segv ", "bus ", "ill ", "abrt ", "fpe ", "trap ")))
        return NULL;
    char *name = format(arena, "SIG%.*s", (int)strcspn(word, " "), word);
    for (char *at = name; *at; at++)
        *at = (char)toupper((unsigned char)*at);
    return name;
}

static void read_line(Evidence *evidence, const char *line, Report *report)
{
    const char *pc = text_after(line, "pointer (0x");
    if (!report->signal)
        report->signal = signal_got(evidence->arena, line);
    if (!report->has_pc && ((pc && strchr(pc, ')')) || strstr(line, "pointer is NULL"))) {
        report->has_pc = true;
        report->pc = pc ? strtoull(pc, NULL, 16) : 0;
    }
    // The first row of memory is on the line of its heading.
    if (pc && text_after(pc, "):"))
        line = text_after(pc, "):");
    if (starts_with(line, "at "))
        read_managed_frame(evidence->arena, line, &report->managed);
    else
        read_native_frame(evidence->arena, line, &report->native);
    if (report->has_pc)
        read_row(evidence, line);
}

static bool is_report(const Strings *lines)
{
    for (size_t i = 0; i < lines->count; i++)
        if (strstr(lines->items[i], "Native Crash Reporting") ||
            strstr(lines->items[i], "Native stacktrace:") ||
            (strstr(lines->items[i], "Got a ") && strstr(lines->items[i], "while executing")))
            return true;
    return false;
}

// The native stack may start inside Mono's handler: what comes before the PC is not the fault's.
static Thread stack_of(Arena *arena, const Report *report)
{
    Thread thread = {0};
    size_t first = 0;
    while (report->has_pc && first < report->native.frame_count &&
           (report->native.frames[first].pc | 1) != (report->pc | 1))
        first++;
    if (report->has_pc && first == report->native.frame_count)
        APPEND(arena, thread.frames, thread.frame_count)->pc = report->pc;
    for (size_t i = first; i < report->native.frame_count; i++)
        *APPEND(arena, thread.frames, thread.frame_count) = report->native.frames[i];
    for (size_t i = 0; i < report->managed.frame_count; i++)
        *APPEND(arena, thread.frames, thread.frame_count) = report->managed.frames[i];
    return thread;
}

bool mono_report_read(Evidence *evidence, const Strings *lines)
{
    Report report = {0};
    uint64_t pc;
    if (!is_report(lines))
        return false;
    for (size_t i = 0; i < lines->count; i++)
        read_line(evidence, lines->items[i], &report);
    Thread thread = stack_of(evidence->arena, &report);
    if (!report.signal && !thread.frame_count)
        return false;
    evidence->signal = report.signal ? report.signal : evidence->signal;
    // Mono may have had gdb print a backtrace too, which is the better one if it is of the fault.
    bool gdb_has_pc = evidence_role(evidence, NULL, ROLE_PC, &pc);
    if (gdb_has_pc && (!report.has_pc || pc == report.pc)) {
        evidence->thread_count = 1;
        return true;
    }
    evidence->thread_count = 0;
    if (thread.frame_count)
        *APPEND(evidence->arena, evidence->threads, evidence->thread_count) = thread;
    if (report.has_pc)
        paste_pc(evidence, report.pc);
    else
        strings_add(&evidence->remarks, "the report does not say where the fault was, so the first "
                                        "frames may be those of Mono's handler");
    return true;
}
