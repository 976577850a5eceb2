#include "base/folder.h"
#include "cli/exec_interrupted.h"
#include "cli/single.h"
#include "evidence/foreign.h"
#include "evidence/watch.h"
#include "explain/explain.h"
#include "route/notes.h"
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
    failure_explanation(&text, &explanation);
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
    failure_explanation(&text, &explanation);
    const char *headline = audit.sight == WATCH_BREACH ? AUDIT_STAGE : audit.account;
    fprintf(stderr, "bringup: %s\n%s", text_or(headline, "it ran without the audit"),
            printable(arena, text_string(&text), text.size));
    return true;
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
    const Launch given = launch;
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
        outcome.code = exec_interrupted(invocation, &single, given);
    single_close(&single);
    if (!ran)
        return cli_fail(error, single.lane ? EXIT_CANNOT : EXIT_USAGE);
    if (outcome.ending != TIMED_OUT)
        return cli_end_as(&outcome, error);
    error_set(error, "still running after %g s", launch.seconds);
    return cli_fail(error, EXIT_TIMED_OUT);
}
