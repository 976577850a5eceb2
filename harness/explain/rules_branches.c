// Control that arrives where it cannot go on.
#include "explain/rules.h"

#include "evidence/symbols.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { PIPELINE = 8, STUB_SIZE = 96, STUBS_READ = 3, PLACES_TRIED = 12 };

// Zeros and text decode as instructions on some CPUs, but nobody meant to run them.
static bool holds_code(Scene *scene)
{
    unsigned char bytes[8];
    size_t letters = 0;
    if (!evidence_read(scene->evidence, scene->pc, bytes, sizeof bytes))
        return !scene->evidence->chunk_count;
    while (letters < sizeof bytes && isprint(bytes[letters]))
        letters++;
    return letters < sizeof bytes && (bytes[0] || bytes[1] || bytes[2] || bytes[3]) &&
           *fault_instruction(scene);
}

// Much data decodes as an instruction or two. Code goes on, without a gap, to a call or a return.
static bool reads_as_routine(Scene *scene)
{
    enum { LONG_ROUTINE = 64 };
    bool thumb = evidence_flag(scene->evidence, CPU_THUMB_FLAG);
    Code code = disassemble(scene->evidence, scene->pc, (size_t)8 * LONG_ROUTINE, thumb);
    Flow flow = flow_follow(scene->evidence, code);
    for (EACH(const Action, action, flow.actions, flow.count)) {
        if (action->is_call || action->leaves)
            return true;
        if (equal(action->instruction->bytes, "00 00") ||
            equal(action->instruction->bytes, "00 00 00 00"))
            return false;
    }
    return !flow.count || flow.count >= LONG_ROUTINE;
}

bool memory_not_executable(Scene *scene)
{
    const Evidence *evidence = scene->evidence;
    const Region *region = evidence_region(evidence, scene->pc);
    if (!scene->astray || !region || !region->readable || !holds_code(scene))
        return false;
    observe(scene, "the PC, " HEX ", is in " HEX "-" HEX "%s%s, which is mapped r%c-", scene->pc,
            region->start, region->end, *region->path ? " " : "", region->path,
            region->writable ? 'w' : '-');
    if (*fault_instruction(scene))
        observe(scene, "the code there begins `%s`", fault_instruction(scene));
    for (size_t i = evidence->failed_call_count; i--;) {
        const FailedCall *call = &evidence->failed_calls[i];
        if (equal(call->name, "mprotect")) {
            observe(scene, "mprotect(%s) had failed with %s",
                    strings_join(scene->arena, &call->arguments, ", "), call->error);
            break;
        }
    }
    observe_caller(scene);
    if (evidence->chunk_count && !reads_as_routine(scene))
        doubt(scene, "check whether code was written there, or the pointer is a stray one");
    return blame(scene, CAUSE_MEMORY_NOT_EXECUTABLE,
                 "code was run from memory that is not executable",
                 "once the code is written, mprotect its whole pages with PROT_READ | PROT_EXEC, "
                 "check the result, and flush the instruction cache");
}

static bool is_direct_branch(Scene *scene, const char *instruction)
{
    return line_matching(scene, instruction, cpu_get(scene->cpu, CPU_DIRECT_BRANCH));
}

static bool lands_on_pc(Scene *scene, const Instruction *branch, uint64_t span)
{
    const char *offset = capture(scene, branch->text, "[ #+.](-?[0-9][0-9a-fx]*)$");
    if (!offset || !is_direct_branch(scene, branch->text))
        return false;
    // The offset counts from the branch on some CPUs, and from a little past it on others.
    uint64_t distance = scene->pc - branch->address;
    return (distance - strtoull(offset, NULL, 0)) % span <= PIPELINE && distance + span / 2 <= span;
}

// What the branch would have reached had its offset kept its high bits.
static bool find_intended(Scene *scene, uint64_t span, StackFrame *intended)
{
    const Evidence *evidence = scene->evidence;
    for (size_t i = 0, tried = 0; i < evidence->region_count && tried < PLACES_TRIED; i++) {
        const Region *region = &evidence->map[i];
        *intended = (StackFrame){.pc = region->start + (scene->pc - region->start) % span};
        if (!region->executable || intended->pc >= region->end || intended->pc == scene->pc)
            continue;
        tried++;
        symbolise(scene->evidence, intended, 1, true);
        if (is_generated_code(scene, intended->pc) || (intended->function && !intended->offset))
            return true;
    }
    return false;
}

static bool has_short_branch(Scene *scene, Code code)
{
    Strings reaches = split_words(scene->arena, cpu_get(scene->cpu, CPU_BRANCH_REACH));
    StackFrame intended;
    for (size_t i = 0; i < code.count; i++)
        for (size_t j = 0; j < reaches.count; j++) {
            const Instruction *branch = &code.items[i];
            uint64_t reach = strtoull(reaches.items[j], NULL, 0);
            if (!reach || !lands_on_pc(scene, branch, 2 * reach))
                continue;
            if (!find_intended(scene, 2 * reach, &intended))
                continue;
            uint64_t distance = intended.pc > branch->address ? intended.pc - branch->address
                                                              : branch->address - intended.pc;
            observe(scene, "`%s` at " HEX " went to " HEX ", where there is no code", branch->text,
                    branch->address, scene->pc);
            observe(scene,
                    "%s has the same low bits; it is %" PRIu64 " MiB away, and the branch "
                    "reaches %" PRIu64 " MiB",
                    frame_name(scene->arena, &intended), distance >> 20, reach >> 20);
            return true;
        }
    return false;
}

// A jump leaves no return address, but a register often still points at the stub that made it.
static bool stub_has_short_branch(Scene *scene)
{
    const Thread *thread = scene->evidence->threads;
    uint64_t thumb_bit = *cpu_get(scene->cpu, CPU_THUMB_FLAG) != '\0';
    for (size_t i = 0, read = 0; i < thread->register_count && read < STUBS_READ; i++) {
        uint64_t value = thread->registers[i].value;
        if (value == scene->pc || !is_generated_code(scene, value))
            continue;
        read++;
        if (has_short_branch(scene, disassemble(scene->evidence, value & ~thumb_bit, STUB_SIZE,
                                                value & thumb_bit)))
            return true;
    }
    return false;
}

bool branch_out_of_range(Scene *scene)
{
    uint64_t word = 1;
    evidence_word(scene->evidence, scene->pc, &word);
    if (!scene->faulted || !scene->has_pc || (!scene->astray && word))
        return false;
    bool found = has_short_branch(scene, last_call(scene));
    if (!found)
        found = stub_has_short_branch(scene);
    if (!found)
        return false;
    return blame(scene, CAUSE_BRANCH_OUT_OF_RANGE,
                 "a branch's offset was cut short to fit its field",
                 "check the distance when emitting a branch; beyond its reach, load the address "
                 "into a register and branch through that");
}

static bool is_trap(Scene *scene)
{
    return line_matching(scene, fault_instruction(scene), cpu_get(scene->cpu, CPU_TRAP));
}

bool missing_landing_pad(Scene *scene)
{
    if (!signal_is(scene, "SIGILL") || !evidence_flag(scene->evidence, CPU_BRANCH_TYPE) ||
        !line_matching(scene, fault_instruction(scene), cpu_get(scene->cpu, CPU_ALWAYS_LEGAL)))
        return false;
    observe(scene, "an indirect branch has just arrived at %s", fault_place(scene));
    observe(scene, "the instruction there is `%s`, which is legal but does not accept that branch",
            fault_instruction(scene));
    observe_caller(scene);
    return blame(scene, CAUSE_MISSING_LANDING_PAD,
                 "an indirect branch into guarded code found no landing pad",
                 "begin every target of an indirect branch with %s",
                 cpu_get(scene->cpu, CPU_LANDING_PAD));
}

// With no memory map, code that has no name and no module is taken for generated.
static bool refused_legal_generated_code(Scene *scene)
{
    const Evidence *evidence = scene->evidence;
    const StackFrame *top = evidence->thread_count ? evidence->threads->frames : NULL;
    if (!signal_is(scene, "SIGILL") || !scene->pc || !top)
        return false;
    bool is_generated = evidence->region_count
                            ? is_generated_code(scene, scene->pc)
                            : top->is_generated || (!top->function && !top->module);
    if (!is_generated ||
        !line_matching(scene, fault_instruction(scene), cpu_get(scene->cpu, CPU_ALWAYS_LEGAL)))
        return false;
    observe(scene, "SIGILL came in generated code at `%s`, which every model of this CPU has",
            fault_instruction(scene));
    return true;
}

// qemu never runs stale code.
bool stale_code_in_sight(Scene *scene)
{
    bool is_under_qemu = scene->evidence->argv.count && scene->evidence->route->is_emulated;
    if (is_under_qemu || !*settings_get(scene->arena, scene->evidence->settings, KEY_AUDIT) ||
        !refused_legal_generated_code(scene))
        return false;
    doubt(scene,
          "run the program under `bringup exec --audit`, which shows a missing flush every time");
    return blame(scene, CAUSE_CACHE_NOT_FLUSHED,
                 "the CPU ran what was there before the code was written",
                 "flush the instruction cache over the whole range after every write and patch");
}

bool landing_pad_in_sight(Scene *scene)
{
    Strings flag = split_words(scene->arena, cpu_get(scene->cpu, CPU_BRANCH_TYPE));
    if (!flag.count || evidence_register(scene->evidence, NULL, flag.items[0], &(uint64_t){0}) ||
        !refused_legal_generated_code(scene))
        return false;
    doubt(
        scene,
        format(
            scene->arena,
            "print %s at the fault: the bits %s are set after an indirect branch into guarded code",
            flag.items[0], flag.items[flag.count - 1]));
    return blame(scene, CAUSE_MISSING_LANDING_PAD,
                 "an indirect branch into guarded code found no landing pad",
                 "begin every target of an indirect branch with %s",
                 cpu_get(scene->cpu, CPU_LANDING_PAD));
}

// A pasted frame that has a module or a source is in a file, unless the report says otherwise.
static bool is_compiled(const Scene *scene)
{
    const Evidence *evidence = scene->evidence;
    const StackFrame *top = evidence->thread_count ? evidence->threads->frames : NULL;
    if (evidence->region_count)
        return !is_generated_code(scene, scene->pc);
    return top && !top->is_generated && (top->function || top->module || top->source);
}

// A pasted report may name the function and give no address. An interpreter's frames do not count.
static bool names_its_code(Scene *scene)
{
    const StackFrame *top = scene->evidence->thread_count ? scene->evidence->threads->frames : NULL;
    return top && (top->is_generated || top->module ||
                   line_matching(scene, top->source, "\\.(c|cc|cpp|h|hpp|rs|s):[0-9]"));
}

bool illegal_instruction(Scene *scene)
{
    const CauseId id = CAUSE_ILLEGAL_INSTRUCTION;
    unsigned char bytes[4];
    if (!signal_is(scene, "SIGILL") || (scene->has_pc ? !scene->pc : !names_its_code(scene)) ||
        (scene->astray && scene->evidence->region_count))
        return false;
    const char *text = fault_instruction(scene);
    if (*text)
        observe(scene, "the CPU refused `%s` at %s", text, fault_place(scene));
    else if (evidence_read(scene->evidence, scene->pc, bytes, sizeof bytes))
        observe(scene, "the bytes at %s, %02x %02x %02x %02x, are no instruction",
                fault_place(scene), bytes[0], bytes[1], bytes[2], bytes[3]);
    else
        observe(scene, "SIGILL came at %s", fault_place(scene));
    observe_caller(scene);
    if (is_trap(scene))
        return blame(scene, id, "the program ran an instruction that is undefined on purpose",
                     "find what led there: it marks __builtin_trap(), a path that the compiler "
                     "took to be impossible, or code that was never written");
    bool is_legal = line_matching(scene, text, cpu_get(scene->cpu, CPU_ALWAYS_LEGAL));
    if (is_legal)
        return blame(scene, id, "SIGILL came at an instruction that every model of this CPU has",
                     "%scheck how the branch here was made",
                     is_compiled(scene) ? "this is a file's own code, so "
                                        : "the CPU may have run other bytes than these: flush the "
                                          "instruction cache after writing code, and ");
    if (is_compiled(scene))
        return blame(scene, id,
                     *text
                         ? "the CPU refused an instruction that it may lack, or may not allow here"
                         : "the CPU refused the code of a compiled file",
                     "build that file for this CPU (-march, -mcpu, -mfpu), or test for the feature "
                     "before using it; `objdump -d` shows what is there, and under qemu check the "
                     "emulator's -cpu");
    if (*text)
        return blame(
            scene, id, "the CPU refused an instruction that it may lack, or may not allow here",
            "test for the feature before emitting it; under qemu, check the emulator's -cpu");
    return blame(scene, id, "the CPU met bytes that it cannot run",
                 "check the encoding that was emitted there, that this CPU has it, that the code "
                 "ends in a return, and "
                 "that the instruction cache was flushed");
}
