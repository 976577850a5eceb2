#include "diagnose/trial.h"

#include "base/folder.h"
#include "base/path.h"
#include "base/pattern.h"
#include "base/shell.h"
#include "route/route.h"

#include <stdio.h>
#include <string.h>

enum { ADDRESS_DIGITS = 7 };

const char *trials_folder(Arena *arena, const FailedCell *failed)
{
    return path_join(arena, failed->workspace->folder, "trial");
}

static void add_comparable_line(Text *text, const Workspace *workspace, const char *line)
{
    const char *const *own =
        WORDS(workspace->folder, workspace->source, path_name(workspace->source));
    while (*line) {
        size_t skipped = 0;
        for (size_t i = 0; own[i] && !skipped; i++)
            skipped = starts_with(line, own[i]) ? strlen(own[i]) : 0;
        if (starts_with(line, "0x") && strspn(line + 2, "0123456789abcdef") >= ADDRESS_DIGITS)
            skipped = 2 + strspn(line + 2, "0123456789abcdef");
        if (!skipped)
            text_add_char(text, *line);
        line += skipped ? skipped : 1;
    }
    text_add_char(text, '\n');
}

static bool is_found(Pattern *pattern, const char *line)
{
    return line && pattern_match(pattern, line, NULL) == MATCH_FOUND;
}

// What a compiler or a linker remarks differs from one to the next, and is not the program's.
static bool is_remark(Pattern *remark, Pattern *caret, const Strings *lines, size_t at)
{
    const char *line = lines->items[at];
    // Older clangs quote the source bare above a caret, and suggest a change below it.
    if (is_found(caret, line) || is_found(caret, lines->items[at + 1]))
        return true;
    if (at && *line == ' ' && is_found(caret, lines->items[at - 1]))
        return true;
    return is_found(remark, line);
}

const char *comparable_output(Arena *arena, const Workspace *workspace, const char *output)
{
    Strings lines = split(arena, output, "\r\n");
    Pattern *remark = pattern_compile(
        arena,
        ": (warning|note|NOTE): |: ([Ii]n function |At top level)|^ +[0-9+]* \\||^In file included|"
        "^In function |^ +(inlined )?from .*:[0-9]+[,:]$|^[0-9]+ warnings? generated",
        PATTERN_EXACT_CASE, &(Error){0});
    Pattern *caret = pattern_compile(arena, "^[ ~]*\\^[ ~]*$", PATTERN_EXACT_CASE, &(Error){0});
    Text text = {.arena = arena};
    for (size_t i = 0; i < lines.count; i++)
        if (!starts_with_any(lines.items[i],
                             WORDS("qemu: uncaught", "Segmentation fault", "Aborted", "Bus error",
                                   "Illegal instruction", "bash: line ")) &&
            !is_remark(remark, caret, &lines, i))
            add_comparable_line(&text, workspace, lines.items[i]);
    return text_string(&text);
}

static bool ended_alike(Arena *arena, const FailedCell *failed, const Trial *trial,
                        const Outcome *outcome)
{
    const Verdict *first = failed->verdict;
    if (!trial->reached_step || !equal(trial->notes.signal, failed->notes.signal))
        return false;
    if (!trial->notes.signal && !equal(outcome_describe(arena, outcome), first->failure.ending))
        return false;
    // A runtime's report of a crash is full of what differs between machines.
    if (trial->notes.signal && *lane_get(arena, failed->cell->lane, KEY_BINARY))
        return true;
    return equal(comparable_output(arena, failed->workspace, first->output),
                 comparable_output(arena, &trial->workspace, trial->output));
}

static void compare_with_failure(Arena *arena, const FailedCell *failed, const ScriptRun *run,
                                 Trial *trial)
{
    const Notes *notes = &run->notes;
    trial->notes = *notes;
    trial->output = printable(arena, run->outcome.output, run->outcome.output_size);
    if (notes->override) {
        trial->detail = notes->reason;
    } else if (run->outcome.ending == TIMED_OUT) {
        trial->hung = true;
        trial->reached_step = notes->step == failed->notes.step && notes->last_run == notes->step;
        trial->detail = format(arena, "it had not ended after %.2g s", run->outcome.seconds);
        if (trial->reached_step)
            trial->effect =
                failed->verdict->failure.manner == MANNER_HANG ? EFFECT_SAME : EFFECT_DIFFERENT;
    } else if (outcome_succeeded(&run->outcome)) {
        trial->effect = EFFECT_PASSED;
    } else if (notes->build_failed && !failed->notes.build_failed) {
        trial->detail = "it did not build";
    } else {
        trial->reached_step =
            notes->step == failed->notes.step && notes->build_failed == failed->notes.build_failed;
        trial->effect =
            ended_alike(arena, failed, trial, &run->outcome) ? EFFECT_SAME : EFFECT_DIFFERENT;
    }
    if (trial->effect == EFFECT_DIFFERENT && !trial->hung)
        trial->detail = notes->signal ? notes->signal : outcome_describe(arena, &run->outcome);
}

static bool run_holding(Arena *arena, const Script *script, const Workspace *workspace,
                        double seconds, ScriptRun *run, Error *error)
{
    Hold hold;
    if (!route_hold(arena, workspace, &hold, error))
        return false;
    bool ran = script_run_afresh(arena, script, workspace, seconds, run, error);
    return route_release(arena, workspace, &hold, error) == LOSS_NONE && ran;
}

const char *first_product(Arena *arena, const FailedCell *failed)
{
    const Workspace *workspace = failed->workspace;
    return format(arena, "%s/" FIRST_WORK "/%s", workspace->folder, path_name(workspace->temp));
}

const char *trial_keep_product(Arena *arena, const FailedCell *failed, const Trial *trial)
{
    const char *kept = path_join(arena, trials_folder(arena, failed), "product");
    return rename(trial->workspace.temp, kept) == 0 ? kept : NULL;
}

// Another runtime's build, and the stand-in's, may make several files.
Script script_reusing(Arena *arena, const Script *script, const Workspace *workspace,
                      const char *product)
{
    Script reusing = *script;
    if (!product || !script->steps[0].only_builds || script->count < 2 || !is_file(product) ||
        workspace->route->has_own_loader || *workspace_get(arena, workspace, KEY_BINARY))
        return reusing;
    size_t size = script->count * sizeof *script->steps;
    reusing.steps = memcpy(arena_alloc(arena, size), script->steps, size);
    reusing.steps[0].command = shell_join(arena, WORDS("cp", product, workspace->temp));
    return reusing;
}

Trial trial_of_failure(Arena *arena, const FailedCell *failed, const TrialPlan *plan)
{
    const Case *subject = failed->cell->subject;
    Trial trial = {EFFECT_UNKNOWN,
                   .workspace = workspace_make(
                       arena, plan->lane, path_join(arena, trials_folder(arena, failed), "cell"),
                       subject->path)};
    trial.workspace.state.coverage = NULL;
    trial.workspace.stack_size = plan->stack_size;
    if (plan->is_watched)
        trial.workspace.mode = (Mode){MODE_WATCHED, failed->notes.last_run, plan->seconds};
    Script script;
    ScriptRun run;
    Error error;
    trial.output = "";
    bool ran = script_make(arena, subject, &trial.workspace, &script, &error);
    if (ran) {
        script = script_reusing(arena, &script, &trial.workspace, plan->product);
        ran = run_holding(arena, &script, &trial.workspace, plan->seconds, &run, &error);
    }
    if (ran)
        compare_with_failure(arena, failed, &run, &trial);
    else
        trial.detail = copy(arena, error.text);
    return trial;
}

void trials_end(Arena *arena, const FailedCell *failed)
{
    remove_tree(trials_folder(arena, failed));
}
