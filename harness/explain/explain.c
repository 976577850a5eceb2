#include "explain/explain.h"

#include "base/path.h"
#include "base/signals.h"
#include "evidence/code.h"
#include "evidence/symbols.h"
#include "evidence/unwind.h"
#include "explain/cause.h"

#include <inttypes.h>
#include <string.h>

enum { CODE_SHOWN = 5, LOOKUPS_SHOWN = 40, REGIONS_SHOWN = 300, SIGNAL_COUNT = 64 };

// A name such as trace:3 says little without its line.
static const char *place_of(Arena *arena, const StackFrame *frame)
{
    if (frame->is_generated && frame->source)
        return format(arena, "%s (%s)", frame_name(arena, frame), frame->source);
    return frame_name(arena, frame);
}

static const char *hang_headline(const Evidence *evidence)
{
    Text text = {.arena = evidence->arena};
    text_format(&text, "run again, it had %zu thread%s after %.2g s", evidence->thread_count,
                evidence->thread_count == 1 ? "" : "s", evidence->hung_after);
    for (EACH(const Thread, thread, evidence->threads, evidence->thread_count))
        for (EACH(const StackFrame, frame, thread->frames, thread->frame_count))
            if (frame->is_generated)
                return format(text.arena, "%s, %s %s", text.bytes,
                              frame == thread->frames ? "in" : "in a call from",
                              place_of(text.arena, frame));
    return text.bytes;
}

static const char *headline(Evidence *evidence)
{
    Text text = {.arena = evidence->arena};
    const Thread *thread = evidence->threads;
    if (evidence->hung_after)
        return hang_headline(evidence);
    if (!evidence->signal)
        return NULL;
    text_add(&text, evidence->signal);
    size_t frames = thread ? thread->frame_count : 0;
    if (frames)
        text_format(&text, " at 0x%" PRIx64, thread->frames->pc);
    if (frames && (thread->frames->function || thread->frames->module))
        text_format(&text, " in %s", place_of(text.arena, thread->frames));
    // Where the PC itself is unmapped, the address adds nothing, and qemu-ppc's is wrong.
    if (evidence->has_address &&
        (!frames || (evidence->address != thread->frames->pc &&
                     (!evidence->region_count || evidence_region(evidence, thread->frames->pc)))))
        text_format(&text, ", address 0x%" PRIx64, evidence->address);
    if (frames > 1)
        text_format(&text, ", called from %s", place_of(text.arena, &thread->frames[1]));
    if (evidence->ending && !equal(evidence->ending, evidence->signal))
        text_format(&text, "; its handler ended the program (%s)", evidence->ending);
    return text.bytes;
}

static void add_code(Strings *lines, Code code, size_t first, size_t end, uint64_t marked)
{
    for (size_t i = first; i < code.count && i < end; i++)
        strings_add(lines, format(lines->arena, "%s 0x%" PRIx64 "  %-20s  %s",
                                  code.items[i].address == marked ? "=>" : "  ",
                                  code.items[i].address, code.items[i].bytes, code.items[i].text));
}

static Strings code_at_fault(Evidence *evidence)
{
    Strings lines = {.arena = evidence->arena};
    uint64_t pc;
    unsigned char bytes[4];
    if (!evidence->signal)
        return lines;
    if (!evidence_role(evidence, NULL, ROLE_PC, &pc))
        return lines;
    Code code = disassemble(evidence, pc, 32, evidence_flag(evidence, CPU_THUMB_FLAG));
    add_code(&lines, code, 0, CODE_SHOWN, pc);
    if (code.count)
        return lines;
    if (*evidence->instruction)
        strings_add(&lines, format(lines.arena, "=> 0x%" PRIx64 "  %s", pc, evidence->instruction));
    else if (evidence_read(evidence, pc, bytes, sizeof bytes))
        strings_add(&lines, format(lines.arena, "=> 0x%" PRIx64 "  %02x %02x %02x %02x", pc,
                                   bytes[0], bytes[1], bytes[2], bytes[3]));
    return lines;
}

static Strings code_at_call(Evidence *evidence)
{
    Strings lines = {.arena = evidence->arena};
    if (!evidence->signal || !evidence->thread_count || evidence->threads->frame_count < 2)
        return lines;
    uint64_t back = evidence->threads->frames[1].pc;
    // A frame's PC has lost the bit that says Thumb.
    Code code =
        *cpu_get(&evidence->cpu, CPU_THUMB_FLAG) ? call_site(evidence, back | 1) : (Code){0};
    code = code.count ? code : call_site(evidence, back);
    if (code.count)
        add_code(&lines, code, code.count > CODE_SHOWN ? code.count - CODE_SHOWN : 0, code.count,
                 code.items[code.count - 1].address);
    return lines;
}

static const char *signal_names(Arena *arena, uint64_t mask)
{
    Strings names = {.arena = arena};
    for (int number = 1; number <= SIGNAL_COUNT; number++)
        if (mask >> (number - 1) & 1)
            strings_add(&names, signal_name(arena, number));
    if (!mask)
        return "none";
    return names.count > 50 ? "nearly all" : strings_join(arena, &names, " ");
}

static Strings backtrace(const Evidence *evidence)
{
    Arena *arena = evidence->arena;
    Strings lines = {.arena = arena};
    for (size_t at = 0; at < evidence->thread_count; at++) {
        const Thread *thread = &evidence->threads[at];
        if (thread->has_masks)
            strings_add(&lines, format(arena, "thread %ld; signals blocked: %s; pending: %s",
                                       thread->id, signal_names(arena, thread->blocked),
                                       signal_names(arena, thread->pending)));
        else if (evidence->thread_count > 1)
            strings_add(&lines, format(arena, "thread %ld", thread->id));
        for (size_t i = 0; i < thread->frame_count; i++) {
            const StackFrame *frame = &thread->frames[i];
            strings_add(&lines,
                        format(arena, "#%zu 0x%" PRIx64 " %s%s%s", i, frame->pc,
                               frame->function || frame->module ? frame_name(arena, frame) : "??",
                               frame->source ? " " : "", frame->source ? frame->source : ""));
            if (equal(frame->function, "main"))
                break;
        }
    }
    return lines;
}

static void add_registers(const Thread *thread, EvidenceSummary *summary)
{
    for (EACH(const Register, each, thread->registers, thread->register_count)) {
        if (strings_have(&summary->register_names, each->name))
            continue;
        strings_add(&summary->register_names, each->name);
        strings_add(&summary->register_values,
                    format(summary->register_values.arena, "0x%" PRIx64, each->value));
    }
}

static Strings memory_map(const Evidence *evidence)
{
    Strings lines = {.arena = evidence->arena};
    for (size_t i = 0; i < evidence->region_count && i < REGIONS_SHOWN && evidence->thread_count;
         i++) {
        const Region *region = &evidence->map[i];
        strings_add(&lines, trim(format(lines.arena, "0x%" PRIx64 "-0x%" PRIx64 " %c%c%c %s",
                                        region->start, region->end, region->readable ? 'r' : '-',
                                        region->writable ? 'w' : '-',
                                        region->executable ? 'x' : '-', region->path)));
    }
    return lines;
}

// A search that ended in finding the library is not a failure.
static Strings libraries_not_found(const Evidence *evidence)
{
    Strings names = {.arena = evidence->arena}, found = names;
    for (size_t i = 0; i < evidence->lookup_count; i++)
        if (!evidence->lookups[i].failed)
            strings_add(&found, path_name(evidence->lookups[i].path));
    for (size_t i = 0; i < evidence->lookup_count && names.count < LOOKUPS_SHOWN; i++) {
        const char *name = path_name(evidence->lookups[i].path);
        if (strstr(name, ".so") && !starts_with(name, "ld.so.") && !strings_have(&found, name))
            strings_add_once(&names, name);
    }
    return names;
}

static EvidenceSummary summarise(Evidence *evidence)
{
    Arena *arena = evidence->arena;
    EvidenceSummary summary = {.headline = headline(evidence),
                               .signal = evidence->signal,
                               .register_names.arena = arena,
                               .register_values.arena = arena};
    uint64_t pc;
    bool has_pc = evidence_role(evidence, NULL, ROLE_PC, &pc);
    if (evidence->signal && has_pc) {
        summary.pc = format(arena, "0x%" PRIx64, pc);
        add_registers(evidence->threads, &summary);
    }
    if (evidence->signal && evidence->has_address)
        summary.address = format(arena, "0x%" PRIx64, evidence->address);
    summary.code = code_at_fault(evidence);
    summary.call = code_at_call(evidence);
    summary.backtrace = backtrace(evidence);
    summary.map = memory_map(evidence);
    summary.not_found = libraries_not_found(evidence);
    summary.remarks = evidence->remarks;
    return summary;
}

Explanation explain(Evidence *evidence, bool thorough)
{
    Explanation explanation = {0};
    unwind(evidence, thorough);
    cause_find(evidence, &explanation);
    explanation.evidence = summarise(evidence);
    return explanation;
}
