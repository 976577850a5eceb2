#include "evidence/unwind.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "evidence/code.h"
#include "evidence/core_writer.h"
#include "evidence/symbols.h"
#include "evidence/tool.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { FRAME_LIMIT = 40, PATIENCE = 30 };

static void add_frame(Evidence *evidence, Thread *thread, uint64_t pc)
{
    *APPEND(evidence->arena, thread->frames, thread->frame_count) = (StackFrame){.pc = pc};
}

static bool is_code(const Evidence *evidence, uint64_t address)
{
    const Region *region = evidence_region(evidence, address);
    return region && region->executable;
}

bool evidence_return_address(const Evidence *evidence, uint64_t *address)
{
    uint64_t sp;
    if (*cpu_role(&evidence->cpu, ROLE_LINK))
        return evidence_role(evidence, NULL, ROLE_LINK, address);
    if (!evidence_role(evidence, NULL, ROLE_SP, &sp))
        return false;
    return evidence_word(evidence, sp, address);
}

static void set_register(const Evidence *evidence, Thread *thread, Role role, uint64_t value)
{
    for (size_t i = 0; i < thread->register_count; i++)
        if (equal(thread->registers[i].name, cpu_role(&evidence->cpu, role)))
            thread->registers[i].value = value;
}

// The register through which a call goes, as in "blx r3" or "basr %r14, %r1". False if it names none.
static bool called_register(const Evidence *evidence, const Instruction *call, uint64_t *value)
{
    Strings words = split(evidence->arena, call->text, " ,%$");
    return words.count > 1 &&
           evidence_register(evidence, NULL, words.items[words.count - 1], value);
}

// Where a call with a displacement goes, but for the few bytes by which CPUs count differently.
static bool direct_target(const Evidence *evidence, const Instruction *call, uint64_t *target)
{
    Strings words = split(evidence->arena, call->text, " ,#+");
    const char *last = words.count > 1 ? words.items[words.count - 1] : "";
    char *end;
    last += *last == '.';
    *target = call->address + (uint64_t)strtoll(last, &end, 0);
    return end != last && !*end;
}

static bool is_from_file(const Evidence *evidence, uint64_t address)
{
    const Region *region = evidence_region(evidence, address);
    return region && region->executable && region->local && (!region->writable || region->is_xcoff);
}

// A return or a jump leaves the link register as some earlier call set it. A linker does not aim a
// call at nothing, and a call through a register went where that register points.
static bool went_elsewhere(const Evidence *evidence, const Instruction *call, uint64_t pc)
{
    uint64_t target;
    if (!*cpu_role(&evidence->cpu, ROLE_LINK) || !evidence->region_count || is_code(evidence, pc))
        return false;
    if (called_register(evidence, call, &target))
        return target / 4 != pc / 4 &&
               (!is_code(evidence, target) || is_from_file(evidence, target));
    return direct_target(evidence, call, &target) && is_from_file(evidence, call->address);
}

// After a call to where there is no code, or no code that a file describes, gdb loses its way. It
// is given the state of the caller instead; or no registers, if no call led there.
static Thread starting_point(Evidence *evidence, Thread *thread)
{
    Thread start = *thread;
    uint64_t pc = 0, sp = 0, back;
    evidence_role(evidence, thread, ROLE_PC, &pc);
    evidence_role(evidence, thread, ROLE_SP, &sp);
    const Region *region = evidence_region(evidence, pc);
    bool described = region && region->executable && *region->path;
    if (described || !evidence->signal)
        return start;
    if (!evidence_return_address(evidence, &back))
        return start;
    Code call = call_site(evidence, back);
    if (!call.count)
        return start;
    add_frame(evidence, thread, pc);
    if (went_elsewhere(evidence, &call.items[call.count - 1], pc)) {
        strings_add(&evidence->remarks, format(evidence->arena,
                                               "a jump or a return led here, not a call; the link "
                                               "register is left from the call before %s",
                                               address_name(evidence, back & ~(uint64_t)1)));
        return (Thread){.id = thread->id};
    }
    start.registers = memcpy(arena_alloc(evidence->arena, start.register_count * sizeof(Register)),
                             start.registers, start.register_count * sizeof(Register));
    bool thumb = *cpu_get(&evidence->cpu, CPU_THUMB_FLAG) && back & 1;
    set_register(evidence, &start, ROLE_PC, back - thumb);
    if (!*cpu_role(&evidence->cpu, ROLE_LINK))
        set_register(evidence, &start, ROLE_SP, sp + evidence->cpu.word);
    Strings flag = split_words(evidence->arena, cpu_get(&evidence->cpu, CPU_THUMB_FLAG));
    for (size_t i = 0; i < start.register_count && flag.count == 2; i++)
        if (equal(start.registers[i].name, flag.items[0])) {
            uint64_t bit = strtoull(flag.items[1], NULL, 0);
            start.registers[i].value = (start.registers[i].value & ~bit) | (thumb ? bit : 0);
        }
    return start;
}

// A call into a library goes by way of a stub, so only its direction can be checked.
static bool may_have_called(Evidence *evidence, const StackFrame *callee, const StackFrame *caller)
{
    enum { PIPELINE = 8 };
    uint64_t target;
    Code call = call_site(evidence, caller->pc);
    if (!call.count || !direct_target(evidence, &call.items[call.count - 1], &target))
        return true;
    if (!equal(callee->module, caller->module))
        return !caller->module || !starts_with_any(caller->module, WORDS("libc.", "libc-", "ld"));
    return callee->pc - callee->offset - target + PIPELINE <= (uint64_t)2 * PIPELINE;
}

// The link register names the caller until the function has made a call of its own.
static void add_caller_of_leaf(Evidence *evidence, Thread *thread)
{
    StackFrame pair[2] = {thread->frames[0]};
    if (!*cpu_role(&evidence->cpu, ROLE_LINK))
        return;
    if (!evidence_role(evidence, thread, ROLE_LINK, &pair[1].pc))
        return;
    symbolise(evidence, pair, COUNT(pair), true);
    if (pair[0].function && pair[1].function && !equal(pair[0].function, pair[1].function) &&
        may_have_called(evidence, &pair[0], &pair[1]))
        add_frame(evidence, thread,
                  pair[1].pc - (*cpu_get(&evidence->cpu, CPU_THUMB_FLAG) && pair[1].pc & 1));
}

// What the registers alone say, where gdb has said nothing.
static void add_first_frames(Evidence *evidence, const Thread *start, Thread *thread)
{
    uint64_t pc;
    if (!evidence_role(evidence, start, ROLE_PC, &pc))
        return;
    add_frame(evidence, thread, pc);
    if (thread->frame_count == 1)
        add_caller_of_leaf(evidence, thread);
}

// AIX's frames are a list, each with its caller's return address two words in. gdb cannot read XCOFF.
static void follow_back_chain(Evidence *evidence, const Thread *start, Thread *thread)
{
    uint64_t frame = 0, outer, back;
    size_t known = thread->frame_count;
    evidence_role(evidence, start, ROLE_SP, &frame);
    while (thread->frame_count < FRAME_LIMIT) {
        if (!evidence_word(evidence, frame, &outer))
            return;
        if (outer <= frame)
            return;
        frame = outer;
        if (!evidence_word(evidence, frame + 2 * evidence->cpu.word, &back))
            continue;
        bool is_repeat =
            known && thread->frame_count == known && back == thread->frames[known - 1].pc;
        if (is_code(evidence, back) && !is_repeat)
            add_frame(evidence, thread, back);
    }
}

static const char *gdb_script(Evidence *evidence, const char *core)
{
    Text script = {.arena = evidence->arena};
    text_format(
        &script,
        "set osabi GNU/Linux\nset debug-file-directory /nonexistent\nset debuginfod enabled off\n"
        "set auto-load python-scripts off\nset confirm off\nset backtrace past-main on\n"
        "set backtrace limit %d\nset print frame-info location-and-address\n"
        "set print frame-arguments none\ncore-file %s\n",
        FRAME_LIMIT, core);
    for (size_t i = 0; i < evidence->region_count; i++) {
        const Region *region = &evidence->map[i];
        uint64_t bias;
        if (!region->executable || region->is_xcoff)
            continue;
        if (!region_bias(region, &bias))
            continue;
        if (!strpbrk(region->local, "\n\"\\"))
            text_format(&script, "add-symbol-file \"%s\" -o 0x%" PRIx64 "\n", region->local, bias);
    }
    text_add(&script, "thread apply all -ascending -c frame apply all -q -c printf \"@pc %lx\\n\", "
                      "(unsigned long)$pc\n");
    return script.bytes;
}

// gdb prints "Thread N ...:" and then a line for each frame.
static void read_frames(Evidence *evidence, char *output)
{
    Thread *thread = NULL;
    for (const char *line; (line = next_line(&output));) {
        size_t number =
            starts_with(line, "Thread ") ? strtoul(line + strlen("Thread "), NULL, 10) : 0;
        if (number)
            thread = number <= evidence->thread_count ? &evidence->threads[number - 1] : NULL;
        if (!thread || !starts_with(line, "@pc "))
            continue;
        uint64_t pc = strtoull(line + strlen("@pc "), NULL, 16);
        // Past the first word that is not code gdb is guessing.
        if (thread->frame_count && !is_code(evidence, pc))
            thread = NULL;
        else
            add_frame(evidence, thread, pc);
    }
}

static void run_gdb(Evidence *evidence, const Thread *starts, const char *gdb, const char *folder)
{
    Arena *arena = evidence->arena;
    const char *core = path_join(arena, folder, "core");
    const char *commands = path_join(arena, folder, "commands");
    const char *script = gdb_script(evidence, core);
    Outcome outcome;
    Error ignored;
    if (!core_write(evidence, starts, core, &ignored))
        return;
    if (!file_write(commands, script, strlen(script), &ignored))
        return;
    if (tool_run(evidence, WORDS(gdb, "-nx", "-batch", "-x", commands), PATIENCE, &outcome))
        read_frames(evidence, copy(arena, outcome.output));
}

static void ask_gdb(Evidence *evidence, const Thread *starts)
{
    Arena *arena = evidence->arena;
    const char *gdb = tool_find(evidence, "gdb-multiarch");
    const char *folder = gdb ? folder_make_temporary(arena, &(Error){0}) : NULL;
    if (!folder)
        return;
    run_gdb(evidence, starts, gdb, folder);
    remove_tree(folder);
}

// Generated code has no unwind tables, so whatever was found beyond it is a guess.
static void end_at_generated_code(Thread *thread)
{
    for (size_t i = 0; i < thread->frame_count; i++)
        if (thread->frames[i].is_generated)
            thread->frame_count = i + 1;
}

void unwind(Evidence *evidence, bool thorough)
{
    Thread *starts = arena_alloc(evidence->arena, evidence->thread_count * sizeof *starts);
    size_t *before = arena_alloc(evidence->arena, evidence->thread_count * sizeof *before);
    bool has_frames = evidence->thread_count && evidence->threads->frame_count;
    bool by_chain = equal(settings_get(evidence->arena, evidence->settings, KEY_OS), "aix");
    for (size_t i = 0; i < evidence->thread_count && !has_frames; i++) {
        starts[i] = starting_point(evidence, &evidence->threads[i]);
        before[i] = evidence->threads[i].frame_count;
    }
    if (evidence->thread_count && !has_frames && thorough && !by_chain && starts->register_count)
        ask_gdb(evidence, starts);
    for (size_t i = 0; i < evidence->thread_count; i++) {
        Thread *thread = &evidence->threads[i];
        if (!has_frames && thread->frame_count == before[i])
            add_first_frames(evidence, &starts[i], thread);
        if (!has_frames && by_chain)
            follow_back_chain(evidence, &starts[i], thread);
        symbolise(evidence, thread->frames, thread->frame_count, true);
        if (!evidence->is_pasted)
            end_at_generated_code(thread);
    }
}
