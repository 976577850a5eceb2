#include "explain/rules.h"

#include "base/path.h"
#include "base/pattern.h"
#include "evidence/symbols.h"

#include <ctype.h>
#include <string.h>

enum { QUOTE_LIMIT = 600, LONGEST_STEP = 6 };

static bool search(const char *text, const char *pattern, Groups *found)
{
    if (!text || !*pattern)
        return false;
    Arena scratch = {0};
    Pattern *compiled = pattern_compile(&scratch, pattern, PATTERN_ANY_CASE, &(Error){0});
    Match match = pattern_match(compiled, text, found);
    arena_free(&scratch);
    return match == MATCH_FOUND;
}

const char *line_matching(Scene *scene, const char *text, const char *pattern)
{
    Groups found;
    if (!search(text, pattern, &found))
        return NULL;
    const char *match = found.start[0], *start = match;
    while (start > text && start[-1] != '\n' && match - start < QUOTE_LIMIT / 2)
        start--;
    size_t size = strcspn(start, "\r\n");
    return skip_space(printable(scene->arena, start, size < QUOTE_LIMIT ? size : QUOTE_LIMIT));
}

const char *capture(Scene *scene, const char *text, const char *pattern)
{
    Groups found;
    if (!search(text, pattern, &found) || !found.start[1])
        return NULL;
    return group_text(scene->arena, &found, 1);
}

// Indented lines are a stack trace. A closing line with no figure in it, such as "giving up",
// reports no result of its own, so the line before it counts too.
static const char *last_words(Scene *scene)
{
    Strings lines = split(scene->arena, scene->evidence->output, "\r\n");
    const char *words = NULL;
    for (size_t i = lines.count; i--;) {
        const char *line = lines.items[i];
        if (isspace((unsigned char)*line) || starts_with(line, "qemu: uncaught"))
            continue;
        if (line_matching(scene, line,
                          "\\b(optional|continuing|ignor(ed|ing)|skipp(ed|ing)|falling back|"
                          "(going|carrying) on)\\b|^(warning|note)\\b"))
            break;
        if (words)
            return format(scene->arena, "%s\n%s", line, words);
        words = line;
        if (strpbrk(line, "0123456789") ||
            line_matching(scene, line, "wrong|mismatch|expected|incorrect"))
            break;
    }
    return words ? words : "";
}

static bool was_faulted(const Scene *scene)
{
    const Evidence *evidence = scene->evidence;
    // A pasted backtrace may not name its signal.
    if (!evidence->signal)
        return scene->has_pc && !evidence->hung_after && !evidence->ending;
    bool sent = evidence->has_code && evidence->code <= 0;
    return !sent && strstr("SIGSEGV SIGBUS SIGILL SIGFPE SIGTRAP", evidence->signal);
}

static bool is_astray(const Scene *scene)
{
    const Evidence *evidence = scene->evidence;
    const StackFrame *top = evidence->threads->frames;
    if (evidence->region_count && evidence_region(evidence, scene->pc))
        return !is_executable(scene, scene->pc);
    if (top && (top->function || top->module))
        return false;
    return evidence->region_count || !evidence->has_address || !evidence->address ||
           evidence->address / 4 == scene->pc / 4 || scene->pc < NULL_PAGE;
}

Scene scene_make(Evidence *evidence, Cause *cause)
{
    Scene scene = {evidence, evidence->arena, &evidence->cpu, .cause = cause};
    scene.has_pc = evidence_role(evidence, NULL, ROLE_PC, &scene.pc);
    scene.has_sp = evidence_role(evidence, NULL, ROLE_SP, &scene.sp);
    if (!scene.has_pc && evidence->thread_count && evidence->threads->frame_count &&
        (evidence->threads->frames->pc || !evidence->threads->frames->function)) {
        scene.has_pc = true;
        scene.pc = evidence->threads->frames->pc;
    }
    scene.faulted = was_faulted(&scene);
    // Some CPUs have stepped over an instruction by the time that they refuse it.
    if (signal_is(&scene, "SIGILL") && evidence->has_address &&
        scene.pc - evidence->address <= LONGEST_STEP)
        scene.pc = evidence->address;
    scene.bad_access = scene.faulted && (!evidence->signal || signal_is(&scene, "SIGSEGV") ||
                                         signal_is(&scene, "SIGBUS"));
    scene.astray = scene.faulted && scene.has_pc && is_astray(&scene);
    scene.last_words = last_words(&scene);
    scene.program = evidence_program(evidence);
    return scene;
}

void observe(Scene *scene, const char *pattern, ...)
{
    va_list values;
    va_start(values, pattern);
    strings_add(&scene->cause->evidence, format_list(scene->arena, pattern, values));
    va_end(values);
}

void observe_caller(Scene *scene)
{
    const Thread *thread = scene->evidence->threads;
    if (scene->evidence->thread_count && thread->frame_count > 1)
        observe(scene, "the call is in %s%s", frame_name(scene->arena, &thread->frames[1]),
                thread->frames[1].source ? format(scene->arena, " (%s)", thread->frames[1].source)
                                         : "");
}

bool blame(Scene *scene, CauseId id, const char *summary, const char *fix, ...)
{
    va_list values;
    va_start(values, fix);
    scene->cause->id = cause_name(id);
    scene->cause->summary = summary;
    scene->cause->fix = format_list(scene->arena, fix, values);
    va_end(values);
    return true;
}

void doubt(Scene *scene, const char *settle)
{
    scene->settle = settle;
}

void doubt_unless_port(Scene *scene, const char *settle)
{
    if (!evidence_passes_elsewhere(scene->evidence))
        doubt(scene, settle);
}

void forget_observations(Scene *scene)
{
    scene->cause->evidence = (Strings){.arena = scene->arena};
    scene->settle = NULL;
}

bool is_doubted(const Scene *scene)
{
    return scene->settle != NULL;
}

bool signal_is(const Scene *scene, const char *name)
{
    return scene->faulted && equal(scene->evidence->signal, name);
}

bool is_readable(const Scene *scene, uint64_t address)
{
    const Region *region = evidence_region(scene->evidence, address);
    return region && region->readable;
}

bool is_executable(const Scene *scene, uint64_t address)
{
    const Region *region = evidence_region(scene->evidence, address);
    return region && region->executable;
}

bool is_generated_code(const Scene *scene, uint64_t address)
{
    const Region *region = evidence_region(scene->evidence, address);
    return region && region->executable &&
           (!region->local || (region->writable && !region->is_xcoff));
}

const char *fault_place(Scene *scene)
{
    const Thread *thread = scene->evidence->threads;
    if (!scene->evidence->thread_count || !thread->frame_count)
        return "the program";
    const char *name = frame_name(scene->arena, thread->frames), *source = thread->frames->source;
    if (signal_is(scene, "SIGILL") && thread->frames->pc - scene->pc - 1 < LONGEST_STEP)
        name = format(scene->arena, HEX ", just before %s", scene->pc, name);
    return source ? format(scene->arena, "%s (%s)", name, source) : name;
}

bool gave_up_with(Scene *scene, const char *pattern)
{
    const Evidence *evidence = scene->evidence;
    if (scene->faulted || evidence->hung_after)
        return false;
    return (!evidence->signal && !*skip_space(evidence->output)) ||
           line_matching(scene, scene->last_words, pattern);
}

bool stated_in_the_report(Scene *scene)
{
    const Statement *statement = &scene->evidence->statement;
    if (!statement->cause)
        return false;
    observe(scene, "%s \"%s\"", scene->evidence->is_pasted ? "the report says" : "it printed",
            statement->line);
    if (!statement->is_asserted || evidence_fails_everywhere(scene->evidence))
        doubt(scene, statement->settle);
    // A program that was never loaded cannot go on to fail in its own code.
    if (!statement->is_asserted && !statement->settle && scene->evidence->assertion &&
        !strstr(scene->evidence->assertion, statement->line))
        doubt(scene, "check that these words are about this failure, since the program got as far "
                     "as an assertion");
    scene->cause->id = statement->cause;
    scene->cause->summary = statement->summary;
    scene->cause->fix = statement->fix;
    return true;
}
