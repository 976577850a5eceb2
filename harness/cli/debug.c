#include "base/folder.h"
#include "base/path.h"
#include "base/signals.h"
#include "cli/single.h"
#include "debug/capture.h"
#include "debug/session.h"
#include "route/notes.h"
#include "run/cell.h"
#include "run/script.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    Single single;
    Case subject;
    Workspace workspace; // of its own, also when it is called from a cell
    int own_step;        // of the case's script, if that is what called it; else -1
    Session session;
} Debugging;

// False if the case is not one for the cell's runtime.
static bool borrow_cell(Invocation *invocation, const Workspace *cell, Debugging *debugging)
{
    Arena *arena = invocation->arena;
    const char *path = path_real(arena, invocation->selection.paths.items[0]);
    if (!equal(path_extension(path), path_extension(cell->source)))
        return false;
    debugging->subject = (Case){.path = path, .name = path_name(path)};
    case_read(arena, &debugging->subject);
    debugging->workspace = *cell;
    if (equal(path, path_real(arena, cell->source)))
        debugging->own_step = notes_read(arena, cell->notes).step;
    return true;
}

static bool open_lane(Invocation *invocation, Debugging *debugging)
{
    Selection *selection = &invocation->selection;
    Plan plan;
    if (!plan_make(&invocation->suite, selection, &plan, &invocation->error))
        return false;
    // What a case needs comes before it.
    const Cell *cell = &plan.cells[plan.cell_count - 1];
    debugging->subject = *cell->subject;
    selection->runtimes = split(invocation->arena, cell->lane->label, "");
    bool opened = single_open(invocation, NULL, &debugging->single);
    debugging->workspace = debugging->single.workspace;
    return opened;
}

static bool open_case(Invocation *invocation, Debugging *debugging)
{
    Arena *arena = invocation->arena;
    Selection *selection = &invocation->selection;
    Error *error = &invocation->error;
    const char *folder = getenv(WORKSPACE_VARIABLE);
    Workspace cell;
    if (selection->paths.count != 1)
        return fail(error, "give one case: bringup debug CASE -t TARGET [--break NAME]");
    const Case *named = catalogue_one(&invocation->suite, selection->paths.items[0], error);
    if (!named)
        return false;
    selection->paths.items[0] = named->path;
    if (folder) {
        if (!workspace_load(arena, folder, &cell, error))
            return false;
        if (cell.mode.kind == MODE_CAPTURED) {
            capture_note_debugger(arena, &cell);
            return fail(error, "this script is being run for `bringup debug` already");
        }
    }
    bool borrowed = false;
    if (folder && !selection->targets.count)
        borrowed = borrow_cell(invocation, &cell, debugging);
    if (!selection->targets.count)
        selection->targets =
            split(arena, folder ? workspace_get(arena, &cell, KEY_TARGET) : "host", "");
    if (!borrowed) {
        if (!open_lane(invocation, debugging))
            return false;
    }
    return true;
}

// Where the script asks for the debugger and runs no program before its next build, it means %t.
static bool run_default_program(Arena *arena, Debugging *debugging, ScriptRun *run, Error *error)
{
    Workspace *workspace = &debugging->workspace;
    Case subject =
        case_of_command(arena, workspace->source, "{ test -e %t || %compile; } && %exec", 0);
    Script script;
    capture_forget(arena, workspace);
    if (!script_make(arena, &subject, workspace, &script, error))
        return false;
    script.steps->failure = "the build failed";
    return script_run(arena, &script, workspace, debugging->session.seconds, run, error);
}

static bool build(Arena *arena, Debugging *debugging, Captured *captured, Error *error)
{
    Workspace *workspace = &debugging->workspace;
    const char *shown = path_shown(arena, workspace->source);
    Script script;
    ScriptRun run;
    if (!script_make(arena, &debugging->subject, workspace, &script, error))
        return false;
    if (!workspace_clear(workspace, error))
        return false;
    if (!workspace_save(arena, workspace, error))
        return false;
    if (!script_run(arena, &script, workspace, debugging->session.seconds, &run, error))
        return false;
    if (capture_load(arena, workspace, captured))
        return true;
    if (path_exists(workspace_mark(arena, workspace, MARK_DEBUGGER_WANTED))) {
        if (!run_default_program(arena, debugging, &run, error))
            return false;
        if (capture_load(arena, workspace, captured))
            return true;
    }
    fputs(printable(arena, run.outcome.output, run.outcome.output_size), stderr);
    if (run.notes.override)
        return fail(error, "%s: %s", shown, run.notes.reason);
    if (outcome_succeeded(&run.outcome))
        return fail(error, "%s has no %%run or %%exec, so there is no program to debug", shown);
    return fail(error, "%s: %s (%s) before any program ran", shown, run.last->failure,
                outcome_describe(arena, &run.outcome));
}

// Each run gets the files that the script makes, and not what the run before it left.
static bool build_again(Arena *arena, Debugging *debugging, Captured *captured, Error *error)
{
    // A session leaves this process in the work folder, which is about to be removed.
    if (chdir(debugging->workspace.folder) != 0)
        return fail(error, "cannot enter %s", debugging->workspace.folder);
    capture_forget(arena, &debugging->workspace);
    return build(arena, debugging, captured, error);
}

static bool run_to_fault(Arena *arena, Debugging *debugging, Error *error)
{
    Session *session = &debugging->session;
    Captured captured;
    if (!session->batch)
        fprintf(stderr, "bringup: the program faulted and ended before %s; running it again\n",
                session->name);
    if (!build_again(arena, debugging, &captured, error))
        return false;
    Fault *fault = arena_alloc(arena, sizeof *fault);
    *fault = fault_find(arena, &debugging->workspace, &captured, session->seconds);
    session->fault = fault;
    if (!build_again(arena, debugging, &captured, error))
        return false;
    return session_run(arena, &debugging->workspace, &captured, session, error);
}

static bool debug_in(Arena *arena, const char *folder, Debugging *debugging, Error *error)
{
    Session *session = &debugging->session;
    Workspace *workspace = &debugging->workspace;
    *workspace = workspace_like(arena, workspace, folder, debugging->subject.path);
    workspace->mode = (Mode){MODE_CAPTURED, .step = debugging->own_step};
    double scale = debugging->single.lane ? debugging->single.lane->timeout_scale : 10;
    if (!session->seconds)
        session->seconds =
            scale * (debugging->subject.timeout ? debugging->subject.timeout : DEFAULT_TIMEOUT);
    Captured captured;
    if (!session_configure(arena, workspace, session, error))
        return false;
    if (!build(arena, debugging, &captured, error))
        return false;
    if (session_run(arena, workspace, &captured, session, error))
        return true;
    if (!session->died_of_passed_fault)
        return false;
    return run_to_fault(arena, debugging, error);
}

int command_debug(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    Error *error = &invocation->error;
    Debugging debugging = {.own_step = -1, .session = {.name = "main"}};
    Session *session = &debugging.session;
    const Option table[] = {
        {"--break", 0, "NAME", "the C function, or the runtime's method (default: main)",
         .text = &session->name},
        {"--batch", 0, NULL, "print the registers and its code, and exit", .flag = &session->batch},
        {"--timeout", 0, "S", "for the build, and for --batch (default: the case's)",
         .number = &session->seconds},
        {0},
    };
    cli_add_lane_options(invocation);
    cli_start(invocation, table);
    const char *folder = NULL;
    if (open_case(invocation, &debugging))
        folder = folder_make_temporary(arena, error);
    signals_catch_interrupts();
    bool good = false;
    if (folder) {
        good = debug_in(arena, folder, &debugging, error);
        remove_tree(folder);
    }
    single_close(&debugging.single);
    if (!good)
        return cli_fail(error, folder ? EXIT_UNEXPECTED : EXIT_USAGE);
    fputs(session->listing, stdout);
    return 0;
}
