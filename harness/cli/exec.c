#include "base/folder.h"
#include "base/path.h"
#include "base/shell.h"
#include "cli/single.h"
#include "evidence/foreign.h"
#include "evidence/watch.h"
#include "explain/explain.h"
#include "interrupt/search.h"
#include "report/hits.h"
#include "route/notes.h"
#include "run/cell.h"
#include "run/observe.h"
#include "run/runtime.h"

#include <stdio.h>
#include <unistd.h>

// As env(1) and timeout(1) have them, apart from any status that a program is likely to give.
enum { EXIT_TIMED_OUT = 124, EXIT_CANNOT = 125 };

static bool run_and_explain(Arena *arena, const Workspace *workspace, const Launch *launch,
                            Outcome *outcome, Error *error)
{
    const char *folder = format(arena, "%s/exec-%ld", workspace->folder, (long)getpid());
    Evidence evidence =
        evidence_make(arena, &workspace->settings, &workspace->features, workspace->route);
    Recording recording;
    bool recorded = watch_run(arena, workspace, launch, folder, outcome, error);
    if (recorded)
        recorded = recording_load(arena, folder, &recording, error);
    if (recorded)
        recording_read(&recording, &evidence);
    remove_tree(folder);
    if (!recorded)
        return false;
    Explanation explanation = explain(&evidence, true);
    const char *headline = explanation.evidence.headline;
    Text text = {.arena = arena};
    terminal_explanation(&text, &explanation);
    fprintf(stderr, "bringup: %s\n%s", headline ? headline : evidence.ending,
            printable(arena, text_string(&text), text.size));
    return true;
}

static void name_foreign_program(Arena *arena, const Workspace *workspace, const char *program,
                                 const Outcome *outcome)
{
    if (outcome->ending != EXITED || !outcome->code)
        return;
    Evidence evidence =
        evidence_make(arena, &workspace->settings, &workspace->features, workspace->route);
    const char *flaw = foreign_program(&evidence, program, outcome->code);
    if (flaw)
        fprintf(stderr, "bringup: %s is for another CPU: it was %s; check -t\n", program, flaw);
}

static bool run_program(Arena *arena, const Workspace *workspace, const Launch *launch,
                        bool watched, Outcome *outcome, Error *error)
{
    *error = (Error){0};
    bool ran;
    if (watched)
        ran = run_and_explain(arena, workspace, launch, outcome, error);
    else
        ran = route_run(arena, workspace, launch, outcome, error);
    if (!ran)
        return false;
    if (!watched)
        name_foreign_program(arena, workspace, launch->argv.items[0], outcome);
    Notes notes = notes_read(arena, workspace->notes);
    if (notes.override)
        return fail(error, "%s", notes.reason);
    if (notes.leak || (notes.unchecked && outcome_succeeded(outcome)))
        return fail(error, "%s", notes.leak ? notes.leak : notes.unchecked);
    return true;
}

static bool fails_the_audit(Arena *arena, const Workspace *workspace)
{
    Explanation explanation = {0};
    Text text = {.arena = arena};
    Watch audit = observe_audit(arena, workspace, &explanation.cause);
    if (audit.sight == WATCH_CLEAN)
        return false;
    terminal_explanation(&text, &explanation);
    const char *headline = audit.sight == WATCH_BREACH ? AUDIT_STAGE : audit.account;
    fprintf(stderr, "bringup: %s\n%s", text_or(headline, "it ran without the audit"),
            printable(arena, text_string(&text), text.size));
    return true;
}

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

// Returns the exit status.
static int run_interrupted(Rerun *rerun, const Lane *lane)
{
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
    terminal_explanation(&text, &found.explanation);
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

int command_exec(Invocation *invocation)
{
    Launch launch = {0};
    bool watched = false;
    const Option table[] = {
        {"--explain", 0, NULL, "watch it, and say why it failed", .flag = &watched},
        {"--env", 'e', "NAME=VALUE", "set a variable for the program", .each = &launch.environment},
        {"--timeout", 0, "S", "kill it after this long, and exit 124", .number = &launch.seconds},
        {0},
    };
    Error *error = &invocation->error;
    cli_add_lane_options(invocation);
    cli_add_watching_options(invocation);
    cli_start(invocation, table);
    launch.argv = invocation->selection.paths;
    if (!launch.argv.count) {
        error_set(error, "give a program: bringup exec -t TARGET -- PROGRAM [ARG...]");
        return cli_fail(error, EXIT_USAGE);
    }
    Single single = {0};
    Rerun rerun = {invocation, &single.workspace, .launch = launch};
    Outcome outcome = {.ending = EXITED};
    bool has_runtime = invocation->selection.runtimes.count;
    bool ran = single_open(invocation, launch.argv.items[0], &single);
    if (ran && has_runtime)
        ran = runtime_take_launch(invocation->arena, &single.workspace, &launch, &outcome, error);
    if (ran && outcome_succeeded(&outcome))
        ran = run_program(invocation->arena, &single.workspace, &launch, watched, &outcome, error);
    if (ran && invocation->selection.lane.audit &&
        fails_the_audit(invocation->arena, &single.workspace) && outcome_succeeded(&outcome))
        outcome.code = EXIT_UNEXPECTED;
    if (ran && single.lane && invocation->selection.lane.interrupt && outcome_succeeded(&outcome))
        outcome.code = run_interrupted(&rerun, single.lane);
    single_close(&single);
    if (!ran)
        return cli_fail(error, single.lane ? EXIT_CANNOT : EXIT_USAGE);
    if (outcome.ending != TIMED_OUT)
        return cli_end_as(&outcome, error);
    error_set(error, "still running after %g s", launch.seconds);
    return cli_fail(error, EXIT_TIMED_OUT);
}
