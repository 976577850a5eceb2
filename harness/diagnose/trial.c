#include "diagnose/trial.h"

#include "base/folder.h"
#include "base/path.h"
#include "route/route.h"

#include <string.h>

enum { ADDRESS_DIGITS = 7 };

static const char *trial_folder(Arena *arena, const FailedCell *failed)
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

const char *comparable_output(Arena *arena, const Workspace *workspace, const char *output)
{
    Strings lines = split(arena, output, "\r\n");
    Text text = {.arena = arena};
    for (size_t i = 0; i < lines.count; i++)
        if (!starts_with_any(lines.items[i],
                             WORDS("qemu: uncaught", "Segmentation fault", "Aborted", "Bus error",
                                   "Illegal instruction", "bash: line ")))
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
                 comparable_output(arena, &trial->workspace,
                                   printable(arena, outcome->output, outcome->output_size)));
}

static void compare_with_failure(Arena *arena, const FailedCell *failed, const ScriptRun *run,
                                 Trial *trial)
{
    const Notes *notes = &run->notes;
    trial->notes = *notes;
    if (notes->override) {
        trial->detail = notes->reason;
    } else if (run->outcome.ending == TIMED_OUT) {
        trial->detail = format(arena, "it had not ended after %.2g s", run->outcome.seconds);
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
    if (trial->effect == EFFECT_DIFFERENT)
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

Trial trial_of_failure(Arena *arena, const FailedCell *failed, const TrialPlan *plan)
{
    const Case *subject = failed->cell->subject;
    Trial trial = {
        EFFECT_UNKNOWN,
        .workspace = workspace_make(arena, plan->lane, trial_folder(arena, failed), subject->path)};
    trial.workspace.stack_size = plan->stack_size;
    if (plan->is_watched)
        trial.workspace.mode = (Mode){MODE_WATCHED, failed->notes.last_run, plan->seconds};
    Script script;
    ScriptRun run;
    Error error;
    if (script_make(arena, subject, &trial.workspace, &script, &error) &&
        run_holding(arena, &script, &trial.workspace, plan->seconds, &run, &error))
        compare_with_failure(arena, failed, &run, &trial);
    else
        trial.detail = copy(arena, error.text);
    return trial;
}

void trials_end(Arena *arena, const FailedCell *failed)
{
    remove_tree(trial_folder(arena, failed));
}
