#include "base/folder.h"
#include "base/path.h"
#include "base/system.h"
#include "facts/facts.h"
#include "run/cell.h"
#include "setup/ready.h"
#include "suite/expression.h"

#include <string.h>

enum { PATIENCE = 120 };

// The programs in platform/facts, and what became of each on each lane.
typedef struct {
    Plan plan;
    Result *results; // beside the plan's cells
} Survey;

static const Verdict *verdict_of(const Survey *survey, const Lane *lane, const char *program)
{
    for (size_t i = 0; i < survey->plan.cell_count; i++) {
        const Cell *cell = &survey->plan.cells[i];
        if (cell->lane == lane && equal(path_name(cell->subject->name), program))
            return &survey->results[i].verdict;
    }
    return NULL;
}

// A program prints "fact NAME VALUE", and its first answer counts.
static const char *printed_value(Arena *arena, const Verdict *verdict, const char *name)
{
    if (!verdict || !verdict->output)
        return NULL;
    const char *mark = format(arena, "\nfact %s ", name);
    const char *found = strstr(format(arena, "\n%s", verdict->output), mark);
    return found ? first_line(arena, found + strlen(mark)) : NULL;
}

static Fact make_fact(Arena *arena, const Ini *ini, size_t heading, const Lane *lane,
                      const Survey *survey)
{
    const char *name = ini->entries[heading].argument;
    Fact fact = {name, ini_value_under(ini, heading, "description"),
                 ini_value_under(ini, heading, "macro"),
                 .type = ini_value_under(ini, heading, "type")};
    const Verdict *verdict = verdict_of(survey, lane, ini_value_under(ini, heading, "case"));
    const char *value = printed_value(arena, verdict, name);
    const char *hidden = ini_value_under(ini, heading, "hidden");
    if (!lane->route->runs_programs) {
        fact.why_not = "build-only runs nothing";
    } else if (hidden && expression_holds(hidden, &lane->features)) {
        fact.why_not = format(arena, "%s cannot tell", lane->route->name);
        fact.seen = value;
    } else if (value && verdict->status != STATUS_UNRESOLVED) {
        fact.value = value;
    } else {
        fact.why_not = verdict && verdict->reason ? verdict->reason : "nothing that was tried fits";
    }
    if (!fact.value)
        fact.compiled = printed_value(arena, verdict_of(survey, lane, "compiler.c"), name);
    return fact;
}

static bool run_programs(const Suite *suite, const Selection *selection, Announce *announce,
                         Survey *survey, Error *error)
{
    const Plan *plan = &survey->plan;
    for (size_t i = 0; i < plan->lane_count; i++) {
        Lane *lane = plan->lanes[i];
        if (lane->route->runs_programs && lane->unavailable)
            return fail(error, "%s: %s", lane->target->name, lane->unavailable);
    }
    CellOptions options = {folder_make_temporary(suite->arena, error), .timeout = PATIENCE};
    if (!options.folder)
        return false;
    system_adopt_orphans();
    Readiness readiness = lanes_ready(suite, &selection->lane, plan, options.folder, announce);
    survey->results = cells_run_isolated(suite->arena, plan->cells, plan->cell_count, &options,
                                         (size_t)system_processors());
    lanes_release(&readiness);
    system_kill_children();
    remove_tree(options.folder);
    for (size_t i = 0; i < plan->lane_count; i++)
        if (plan->lanes[i]->trouble)
            return fail(error, "%s", plan->lanes[i]->trouble);
    return true;
}

bool facts_find(const Suite *suite, Selection selection, Announce *announce, FactSheet **sheets,
                size_t *count, Error *error)
{
    Arena *arena = suite->arena;
    const char *programs = path_join(arena, suite->installed, "platform/facts");
    selection.paths = (Strings){.arena = arena};
    strings_add(&selection.paths, programs);
    Ini ini;
    Survey survey;
    if (!ini_read(arena, path_join(arena, programs, "facts.ini"), &ini, error))
        return false;
    if (!plan_make(suite, &selection, &survey.plan, error))
        return false;
    if (!run_programs(suite, &selection, announce, &survey, error))
        return false;
    for (size_t i = 0; i < survey.plan.lane_count; i++) {
        const Lane *lane = survey.plan.lanes[i];
        FactSheet sheet = {lane->target->name, .route = lane->route};
        for (size_t j = 0; j < ini.count; j++)
            if (!ini.entries[j].key)
                *APPEND(arena, sheet.facts, sheet.count) = make_fact(arena, &ini, j, lane, &survey);
        *APPEND(arena, *sheets, *count) = sheet;
    }
    return true;
}
