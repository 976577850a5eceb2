// `bringup lit-cell -t TARGET -o FOLDER CASE`: lays out one cell for real lit to run, and prints
// its features, substitutions and environment for cases/lit.cfg.py.
#include "base/path.h"
#include "cli/cli.h"
#include "route/workspace.h"
#include "setup/setup.h"

#include <stdio.h>

static json_t *substitutions_of(Arena *arena, const Workspace *workspace)
{
    json_t *json = json_object();
    Strings names = key_names(arena, 0);
    for (size_t i = 0; i < workspace->settings.count; i++)
        strings_add_once(&names, key_in_braces(workspace->settings.items[i].key));
    for (size_t i = 0; i < names.count; i++)
        names.items[i] = format(arena, "{%s}", names.items[i]);
    Bindings bindings = workspace_bindings(arena, workspace);
    for (size_t i = 0; i < bindings.count; i++)
        strings_add(&names, bindings.items[i].name);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = format(arena, "%%%s", names.items[i]);
        // A name with no value in this cell is left out.
        json_set_text(json, name,
                      substitute(arena, name, &workspace->settings, &bindings, &(Error){0}));
    }
    return json;
}

// What a case needs comes before it. Of a case for each runtime, lit runs that of its extension.
static const Cell *own_cell(const Plan *plan)
{
    const Cell *last = &plan->cells[plan->cell_count - 1];
    for (EACH(const Cell, cell, plan->cells, plan->cell_count))
        if (cell->subject == last->subject &&
            equal(cell->lane->runtime->name, cell->subject->runtime))
            return cell;
    return last;
}

static bool has_trait(const Case *subject)
{
    for (EACH(const Directive, each, subject->directives, subject->directive_count))
        if (each->kind == DIRECTIVE_TRAIT)
            return true;
    return false;
}

int command_lit_cell(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    Error *error = &invocation->error;
    const char *folder = "lit-cell";
    Plan plan;
    cli_add_lane_options(invocation);
    cli_start(invocation,
              (Option[]){{"--output", 'o', "DIR", "the cell's folder", .text = &folder}, {0}});
    if (!plan_make(&invocation->suite, &invocation->selection, &plan, error))
        return cli_fail(error, EXIT_USAGE);
    const Cell *cell = own_cell(&plan);
    Workspace workspace =
        workspace_make(arena, cell->lane, path_absolute(arena, folder), cell->subject->path);
    if (!setup_prepare(arena, cell->lane, cli_announce, error))
        return cli_fail(error, EXIT_TROUBLE);
    if (!workspace_clear(&workspace, error) || !workspace_save(arena, &workspace, error))
        return cli_fail(error, EXIT_TROUBLE);
    Strings environment = workspace_environment(arena, &workspace);
    json_t *json =
        json_pack("{sososo}", "features", json_texts(&cell->lane->features), "environment",
                  json_texts(&environment), "substitutions", substitutions_of(arena, &workspace));
    const Directive *xfail = case_condition(cell->subject, DIRECTIVE_XFAIL, &cell->lane->features);
    json_object_set_new(json, "may_be_mended",
                        json_boolean(xfail && !xfail_is_certain(xfail, &cell->lane->features)));
    json_object_set_new(json, "has_trait", json_boolean(has_trait(cell->subject)));
    json_set_text(json, "notes", workspace.notes);
    json_set_text(json, "unavailable", cell->lane->unavailable);
    puts(json_line(arena, json));
    json_decref(json);
    return 0;
}
