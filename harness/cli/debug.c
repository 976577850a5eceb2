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
#include <string.h>

typedef struct {
    Single single;
    Case subject;
    Site site;    // of its own, also when it is called from a cell
    int own_step; // of the case's script, if that is what called it; else -1
    Session session;
} Debugging;

// False if the case is not one for the cell's runtime.
static bool borrow_cell(Invocation *invocation, const Site *cell, Debugging *debugging)
{
    Arena *arena = invocation->arena;
    const char *path = path_real(arena, invocation->selection.paths.items[0]);
    if (!equal(path_extension(path), path_extension(cell->source)))
        return false;
    debugging->subject = (Case){.path = path, .name = path_name(path)};
    case_read(arena, &debugging->subject);
    debugging->site = *cell;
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
    debugging->site = debugging->single.site;
    return opened;
}

static bool open_case(Invocation *invocation, Debugging *debugging)
{
    Arena *arena = invocation->arena;
    Selection *selection = &invocation->selection;
    Error *error = &invocation->error;
    const char *folder = getenv(SITE_VARIABLE);
    Site cell;
    if (selection->paths.count != 1)
        return fail(error, "give one case: bringup debug CASE -t TARGET [--break NAME]");
    const Case *named = catalogue_one(&invocation->suite, selection->paths.items[0], error);
    if (!named)
        return false;
    selection->paths.items[0] = named->path;
    if (folder && !site_load(arena, folder, &cell, error))
        return false;
    if (folder && capture_wanted(arena, &cell))
        return fail(error, "this script is being run for `bringup debug` already");
    bool borrowed =
        folder && !selection->targets.count && borrow_cell(invocation, &cell, debugging);
    if (!selection->targets.count)
        selection->targets = split(arena, folder ? site_get(arena, &cell, "target") : "host", "");
    if (!borrowed && !open_lane(invocation, debugging))
        return false;
    return !debugging->subject.problem || fail(error, "%s", debugging->subject.problem);
}

static bool step_has(const Step *step, const char *one, const char *other)
{
    return step->written && (strstr(step->written, one) || strstr(step->written, other));
}

// A step that calls `debug` fails here, and so does any that checks its output. The program is
// then that of a later %run, unless something is built in between; failing that, it is %t.
static void pass_over_own_calls(Arena *arena, const Debugging *debugging, Script *script)
{
    Script kept = {0};
    bool called = false;
    for (size_t i = 0; i < script->count; i++) {
        Step step = script->steps[i];
        if (called && (int)i > debugging->own_step && step_has(&step, "%cc", "%compile"))
            break;
        called = called || (int)i == debugging->own_step ||
                 step_has(&step, "bringup} debug ", "bringup debug ");
        if (called)
            step.command = format(arena, "{ %s\n} >/dev/null 2>&1 || true", step.command);
        *APPEND(arena, kept.steps, kept.count) = step;
    }
    Bindings bindings = site_bindings(arena, &debugging->site);
    Error ignored;
    if (called)
        *APPEND(arena, kept.steps, kept.count) =
            (Step){.command = substitute(arena, "{ test -e %t || %compile; } && %exec",
                                         &debugging->site.settings, &bindings, &ignored),
                   .failure = "the build failed"};
    *script = kept;
}

static bool build(Arena *arena, Debugging *debugging, Captured *captured, Error *error)
{
    const Site *site = &debugging->site;
    const char *shown = path_shown(arena, site->source);
    Script script;
    Outcome outcome;
    if (!script_make(arena, &debugging->subject, site, &script, error))
        return false;
    pass_over_own_calls(arena, debugging, &script);
    // capture_save() ends the script by killing the leader of its session.
    script.in_own_session = true;
    if (!site_clear(site, error) || !site_save(arena, site, error) ||
        !script_run(arena, &script, site, debugging->session.seconds, &outcome, error))
        return false;
    if (capture_load(arena, site, captured))
        return true;
    Notes notes = notes_read(arena, site->notes);
    fputs(printable(arena, outcome.output, outcome.output_size), stderr);
    if (notes.override)
        return fail(error, "%s: %s", shown, notes.reason);
    if (outcome_succeeded(&outcome) || !script.count)
        return fail(error, "%s has no %%run or %%exec, so there is no program to debug", shown);
    return fail(error, "%s: %s (%s) before any program ran", shown,
                script.steps[(size_t)notes.step < script.count ? notes.step : 0].failure,
                outcome_describe(arena, &outcome));
}

static bool debug_in(Arena *arena, const char *folder, Debugging *debugging, Error *error)
{
    Session *session = &debugging->session;
    Site *site = &debugging->site;
    Lane lane = {.settings = settings_copy(arena, &site->settings), .route = site->route};
    *site = site_make(arena, &lane, folder, debugging->subject.path);
    double scale = debugging->single.lane ? debugging->single.lane->timeout_scale : 10;
    if (!session->seconds)
        session->seconds =
            scale * (debugging->subject.timeout ? debugging->subject.timeout : DEFAULT_TIMEOUT);
    Captured captured;
    capture_request(arena, site);
    return session_configure(arena, site, session, error) &&
           build(arena, debugging, &captured, error) &&
           session_run(arena, site, &captured, session, error);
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
    const char *folder =
        open_case(invocation, &debugging) ? folder_make_temporary(arena, error) : NULL;
    signals_catch_interrupts();
    bool good = folder && debug_in(arena, folder, &debugging, error);
    if (folder)
        remove_tree(folder);
    single_close(&debugging.single);
    if (!good)
        return cli_fail(error, folder ? EXIT_UNEXPECTED : EXIT_USAGE);
    fputs(session->listing, stdout);
    return 0;
}
