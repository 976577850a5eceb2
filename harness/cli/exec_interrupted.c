#include "cli/exec_interrupted.h"

#include "base/path.h"
#include "base/shell.h"
#include "interrupt/search.h"
#include "report/hits.h"
#include "run/cell.h"

#include <stdio.h>

typedef struct {
    Invocation *invocation;
    const Workspace *workspace;
    Launch launch;        // as it was given
    const char *expected; // what it prints undisturbed; NULL until that is known
} Rerun;

// It gets no input, and its output is kept from the terminal.
static Attempt run_again(void *context, const Lane *lane, double seconds)
{
    Rerun *rerun = context;
    Arena *arena = rerun->invocation->arena;
    Workspace workspace =
        workspace_make(arena, lane, path_join(arena, rerun->workspace->folder, "again"), "");
    Script script = {&(Step){.failure = "it failed"}, .count = 1};
    Strings argv = strings_of(arena, WORDS(workspace_get(arena, &workspace, KEY_BRINGUP), "exec"));
    for (EACH(const char *, setting, rerun->launch.environment.items,
              rerun->launch.environment.count))
        strings_add_all(&argv, WORDS("-e", *setting));
    if (rerun->invocation->selection.runtimes.count)
        strings_add_all(&argv, WORDS("-r", lane->label));
    strings_add(&argv, "--");
    strings_add_all(&argv, rerun->launch.argv.items);
    script.steps->command = format(arena, "cd %s && %s", shell_quote(arena, rerun->workspace->work),
                                   shell_join(arena, argv.items));
    ScriptRun run;
    Error error;
    if (!script_run_afresh(arena, &script, &workspace, seconds, &run, &error))
        return (Attempt){FATE_UNTOLD, .reason = copy(arena, error.text)};
    const char *output = printable(arena, run.whole_output, run.whole_size);
    Attempt made = {
        FATE_FAILED,         outcome_describe(arena, &run.outcome), output, workspace.landings,
        run.outcome.seconds, run.outcome.ending == TIMED_OUT};
    rerun->expected = text_or(rerun->expected, output);
    if (outcome_succeeded(&run.outcome) && equal(output, rerun->expected))
        made.fate = FATE_PASSED;
    else if (outcome_succeeded(&run.outcome))
        made.reason = "it printed something else";
    return made;
}

int exec_interrupted(Invocation *invocation, const Single *single, Launch launch)
{
    Rerun *rerun = &(Rerun){invocation, &single->workspace, .launch = launch};
    const Lane *lane = single->lane;
    Arena *arena = rerun->invocation->arena;
    Interruption found = {.watch = {WATCH_COULD_NOT_TELL, lane->not_interrupted}};
    double seconds =
        rerun->launch.seconds ? rerun->launch.seconds : DEFAULT_TIMEOUT * lane->timeout_scale;
    Attempt plain = lane->not_interrupted ? (Attempt){0} : run_again(rerun, lane, seconds);
    Quarry quarry = {lane,    run_again,     rerun,
                     seconds, plain.seconds, path_join(arena, rerun->workspace->folder, "ledger")};
    if (plain.fate == FATE_PASSED)
        found = interrupt_search(arena, &quarry);
    Text text = {.arena = arena};
    failure_explanation(&text, &found.explanation);
    if (found.explanation.hits_count)
        text_format(&text, "%s\n", hits_words(arena, &found.explanation));
    if (found.explanation.interrupt_at)
        text_format(&text, "To repeat it, give --interrupt-at %s\n",
                    found.explanation.interrupt_at);
    fprintf(stderr, "bringup: %s\n%s",
            found.watch.sight == WATCH_CLEAN
                ? "it passed wherever an event landed"
                : text_or(found.watch.account,
                          "it cannot be interrupted, since it fails with no input"),
            printable(arena, text_string(&text), text.size));
    if (found.watch.sight == WATCH_CLEAN)
        return 0;
    return found.watch.sight == WATCH_BREACH ? EXIT_UNEXPECTED : EXIT_TROUBLE;
}
