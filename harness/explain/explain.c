#include "explain/explain.h"

#include "base/path.h"
#include "base/signals.h"
#include "evidence/code.h"
#include "evidence/read_words.h"
#include "evidence/reports.h"
#include "evidence/symbols.h"
#include "evidence/unwind.h"
#include "explain/rules.h"

#include <inttypes.h>
#include <string.h>

enum { CODE_SHOWN = 5, LOOKUPS_SHOWN = 40, REGIONS_SHOWN = 300, SIGNAL_COUNT = 64 };
enum { ABORTING_FRAMES = 24, NEAR_THE_SP = 64 << 10 };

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

// A pasted frame may have a name and no address, which is not the address 0.
static bool has_address(const StackFrame *frame)
{
    return frame->pc || (!frame->function && !frame->module && !frame->source);
}

// The CPU did not stop it, so its registers and code are those of libc's `raise`.
static bool gave_up(const Evidence *evidence)
{
    return equal(evidence->signal, "SIGABRT") || (!evidence->signal && evidence->assertion);
}

// The first frame that is not part of giving up.
static size_t first_own_frame(Evidence *evidence)
{
    const Thread *thread = evidence->threads;
    size_t first = 0;
    if (!evidence->thread_count || !(gave_up(evidence) || evidence->assertion))
        return 0;
    Pattern *aborting = reports_common(evidence, "aborting");
    for (size_t i = 0; i < thread->frame_count && i < ABORTING_FRAMES; i++)
        if (reports_fits(aborting, thread->frames[i].function))
            first = i + 1;
    return first;
}

// An emulator or a kernel may say 0 for want of the address, which the instruction then gives.
static bool fault_address(Scene *scene, uint64_t *address)
{
    *address = scene->evidence->address;
    if (!scene->evidence->signal || !scene->evidence->has_address)
        return false;
    if (!*address)
        data_address(scene, address);
    return true;
}

static const char *signal_headline(Scene *scene)
{
    Evidence *evidence = scene->evidence;
    Text text = {.arena = evidence->arena};
    size_t first = first_own_frame(evidence);
    size_t frames = evidence->thread_count ? evidence->threads->frame_count - first : 0;
    const StackFrame *top = frames ? evidence->threads->frames + first : NULL;
    uint64_t address;
    text_add(&text, evidence->signal);
    if (top && has_address(top) && !first)
        text_format(&text, " at 0x%" PRIx64, top->pc);
    if (top && (top->function || top->module))
        text_format(&text, " in %s", place_of(text.arena, top));
    // Where the PC itself is unmapped, the address adds nothing, and qemu-ppc's is wrong.
    if (fault_address(scene, &address) &&
        (!top || !has_address(top) ||
         (address != top->pc && (!evidence->region_count || evidence_region(evidence, top->pc)))))
        text_format(&text, ", address 0x%" PRIx64, address);
    if (top && frames > 1 && (has_address(&top[1]) || top[1].function || top[1].module))
        text_format(&text, ", called from %s", place_of(text.arena, &top[1]));
    if (evidence->handler_hung)
        text_add(&text, "; its handler never ended");
    else if (evidence->ending && !equal(evidence->ending, evidence->signal))
        text_format(&text, "; its handler ended the program (%s)", evidence->ending);
    return text.bytes;
}

static const char *headline(Scene *scene)
{
    const Evidence *evidence = scene->evidence;
    if (evidence->hung_after)
        return hang_headline(evidence);
    if (!evidence->signal || (evidence->assertion && gave_up(evidence)))
        return evidence->assertion;
    if (!evidence->assertion)
        return signal_headline(scene);
    return format(evidence->arena, "%s; %s", evidence->assertion, signal_headline(scene));
}

// At a PC that holds good code, the link register says only that a call has just returned.
static void remark_on_pc(Scene *scene, Strings *remarks)
{
    const Evidence *evidence = scene->evidence;
    uint64_t link, thumb_bit = *cpu_get(scene->cpu, CPU_THUMB_FLAG) != '\0';
    if (!scene->faulted || !scene->has_pc)
        return;
    if (*cpu_role(scene->cpu, ROLE_LINK) && evidence_role(evidence, NULL, ROLE_LINK, &link) &&
        (link | thumb_bit) == (scene->pc | thumb_bit))
        strings_add(remarks, scene->astray
                                 ? "the PC equals the link register, so a return most likely led "
                                   "here, with a wrong return address"
                                 : "the PC equals the link register, so a call has just returned");
    const Region *stack = scene->has_sp ? evidence_region(evidence, scene->sp) : NULL;
    bool is_near = scene->has_sp && scene->pc - scene->sp + NEAR_THE_SP < (uint64_t)2 * NEAR_THE_SP;
    if (stack ? stack == evidence_region(evidence, scene->pc) : is_near && scene->astray)
        strings_add(remarks,
                    format(evidence->arena,
                           "the PC points into the stack, %" PRIu64 " bytes %s the SP",
                           scene->pc < scene->sp ? scene->sp - scene->pc : scene->pc - scene->sp,
                           scene->pc < scene->sp ? "below" : "above"));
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
    if (evidence->threads->frame_count < 2)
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

static const char *frame_line(Arena *arena, size_t number, const StackFrame *frame)
{
    Text line = {.arena = arena};
    text_format(&line, "#%zu", number);
    if (has_address(frame))
        text_format(&line, " 0x%" PRIx64, frame->pc);
    text_format(&line, " %s", frame->function || frame->module ? frame_name(arena, frame) : "??");
    if (frame->source)
        text_format(&line, " %s", frame->source);
    return line.bytes;
}

static Strings backtrace(Evidence *evidence)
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
        for (size_t i = at ? 0 : first_own_frame(evidence); i < thread->frame_count; i++) {
            strings_add(&lines, frame_line(arena, i, &thread->frames[i]));
            if (equal(thread->frames[i].function, "main"))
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

static void drop_harmless_lookups(Evidence *evidence)
{
    Pattern *harmless = evidence->lookup_count ? reports_common(evidence, "harmless") : NULL;
    size_t kept = 0;
    for (EACH(const Lookup, lookup, evidence->lookups, evidence->lookup_count))
        if (!lookup->failed || !reports_fits(harmless, lookup->path))
            evidence->lookups[kept++] = *lookup;
    evidence->lookup_count = kept;
}

static EvidenceSummary summarise(Evidence *evidence)
{
    Arena *arena = evidence->arena;
    Scene scene = scene_make(evidence, NULL);
    Strings none = {.arena = arena};
    EvidenceSummary summary = {
        .headline = headline(&scene), .signal = evidence->signal, .assertion = evidence->assertion};
    uint64_t pc, address;
    summary.register_names = summary.register_values = summary.code = summary.call = none;
    if (evidence->signal && !gave_up(evidence) && evidence_role(evidence, NULL, ROLE_PC, &pc)) {
        summary.pc = format(arena, "0x%" PRIx64, pc);
        add_registers(evidence->threads, &summary);
        summary.code = code_at_fault(evidence);
        summary.call = code_at_call(evidence);
    }
    if (fault_address(&scene, &address))
        summary.address = format(arena, "0x%" PRIx64, address);
    summary.managed = words_managed_stack(evidence);
    summary.backtrace = backtrace(evidence);
    summary.map = memory_map(evidence);
    summary.not_found = libraries_not_found(evidence);
    summary.remarks = none;
    remark_on_pc(&scene, &summary.remarks);
    remark_on_address(&scene, &summary.remarks);
    strings_add_all(&summary.remarks, evidence->remarks.items);
    return summary;
}

Explanation explain(Evidence *evidence, bool thorough)
{
    Explanation explanation = {0};
    unwind(evidence, thorough);
    if (!evidence->is_pasted)
        words_read(evidence);
    drop_harmless_lookups(evidence);
    cause_find(evidence, &explanation);
    explanation.evidence = summarise(evidence);
    return explanation;
}
