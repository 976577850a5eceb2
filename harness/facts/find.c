#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/system.h"
#include "facts/facts.h"
#include "run/run.h"
#include "suite/expression.h"

#include <string.h>

enum { LOG_LIMIT = 1 << 20, PATIENCE = 120 };

static const char *key_of(const Ini *ini, const char *name, const char *key)
{
    for (size_t i = 0; i < ini->count; i++)
        if (equal(ini->entries[i].argument, name) && equal(ini->entries[i].key, key))
            return ini->entries[i].value;
    return NULL;
}

static const char *printed_value(Arena *arena, const char *folder, const Result *result,
                                 const char *name)
{
    json_t *details = result_details(result);
    const char *path = path_join(arena, folder, json_get_text(details, "log", ""));
    json_decref(details);
    const char *log = file_read(arena, path, LOG_LIMIT, NULL, &(Error){0});
    const char *mark = format(arena, "\nfact %s ", name), *found = log ? strstr(log, mark) : NULL;
    return found ? first_line(arena, found + strlen(mark)) : NULL;
}

static const Result *result_of(const Results *results, const Lane *lane, const char *program)
{
    for (size_t i = 0; i < results->count; i++)
        if (equal(results->cells[i].target, lane->target->name) &&
            equal(path_name(results->cells[i].name), program))
            return &results->cells[i];
    return NULL;
}

static Fact make_fact(const Ini *ini, const char *name, const Lane *lane, const Results *results,
                      const char *folder)
{
    Arena *arena = results->arena;
    Fact fact = {name, key_of(ini, name, "description"), key_of(ini, name, "macro"),
                 .type = key_of(ini, name, "type")};
    const Result *result = result_of(results, lane, key_of(ini, name, "case"));
    const char *value = result ? printed_value(arena, folder, result, name) : NULL;
    const char *hidden = key_of(ini, name, "hidden");
    if (lane->route == ROUTE_BUILD_ONLY) {
        fact.why_not = "build-only runs nothing";
    } else if (hidden && expression_holds(hidden, &lane->features)) {
        fact.why_not = format(arena, "%s cannot tell", route_name(lane->route));
        fact.seen = value;
    } else if (value && result->status != STATUS_UNRESOLVED) {
        fact.value = value;
    } else {
        fact.why_not = !result           ? "interrupted"
                       : *result->reason ? result->reason
                                         : "nothing that was tried fits";
    }
    return fact;
}

static void ignore(const Result *result, void *context)
{
    (void)result, (void)context;
}

static bool run_programs(const Suite *suite, const Selection *selection, Plan *plan,
                         Announce *announce, const char *folder, Results *results, Error *error)
{
    for (size_t i = 0; i < plan->lane_count; i++)
        if (plan->lanes[i]->route == ROUTE_BUILD_ONLY)
            plan->lanes[i]->unavailable = route_meaning(ROUTE_BUILD_ONLY);
        else if (plan->lanes[i]->unavailable)
            return fail(error, "%s: %s", plan->lanes[i]->target->name, plan->lanes[i]->unavailable);
    Schedule schedule = {
        (size_t)system_processors(),
        {.timeout = PATIENCE, .no_evidence = true, .program = "", .repeat_flags = ""},
        .observe = ignore};
    Run run = {suite, selection, plan, schedule, .announce = announce};
    Journal journal;
    bool good = journal_open(suite->arena, folder, NULL, &journal, error) &&
                run_all(&run, &journal, results, error);
    journal_close(&journal);
    for (size_t i = 0; i < plan->lane_count && good; i++)
        good = !plan->lanes[i]->trouble || fail(error, "%s", plan->lanes[i]->trouble);
    return good;
}

bool facts_find(const Suite *suite, Selection selection, Announce *announce, FactSheet **sheets,
                size_t *count, Error *error)
{
    Arena *arena = suite->arena;
    const char *programs = path_join(arena, suite->installed, "platform/facts"), *folder = NULL;
    selection.paths = (Strings){.arena = arena};
    strings_add(&selection.paths, programs);
    Ini ini;
    Plan plan;
    Results results = {0};
    bool good = ini_read(arena, path_join(arena, programs, "facts.ini"), &ini, error) &&
                plan_make(suite, &selection, &plan, error) &&
                (folder = folder_make_temporary(arena, error)) &&
                run_programs(suite, &selection, &plan, announce, folder, &results, error);
    for (size_t i = 0; good && i < plan.lane_count; i++) {
        const Lane *lane = plan.lanes[i];
        FactSheet sheet = {lane->target->name, .route = lane->route};
        for (size_t j = 0; j < ini.count; j++)
            if (!ini.entries[j].key)
                *APPEND(arena, sheet.facts, sheet.count) =
                    make_fact(&ini, ini.entries[j].argument, lane, &results, folder);
        *APPEND(arena, *sheets, *count) = sheet;
    }
    results_free(&results);
    if (folder)
        remove_tree(folder);
    return good;
}
