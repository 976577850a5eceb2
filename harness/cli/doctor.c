#include "base/file.h"
#include "base/signals.h"
#include "cli/cli.h"
#include "run/about.h"
#include "run/cell.h"
#include "run/setup.h"

#include <stdio.h>

typedef struct {
    Invocation *invocation;
    Arena *arena;
    const char *folder;
} Doctor;

static bool say(bool good, const char *step, const char *text)
{
    char label[32];
    snprintf(label, sizeof label, "  %-4s %-12s", good ? "ok" : "FIX", step);
    Arena scratch = {0};
    char *cursor = copy(&scratch, text);
    for (const char *line; (line = next_line(&cursor)); label[0] = '\0')
        printf("%-19s %s\n", label, line);
    arena_free(&scratch);
    fflush(stdout);
    return good;
}

static void say_versions(const Doctor *doctor, const Lane *lane)
{
    json_t *about = about_lane(lane, path_join(doctor->arena, doctor->folder, "versions")),
           *version;
    const char *tool;
    json_object_foreach(json_object_get(about, "versions"), tool,
                        version) if (equal(lane->label, "c") || equal(tool, "runtime"))
        say(true, equal(tool, "runtime") ? lane->label : tool, json_string_value(version));
    json_decref(about);
}

// The bottom rung is the runtime's first case in boot/ that needs no other of that runtime.
static bool try_first_case(const Doctor *doctor, const Lane *lane)
{
    Arena *arena = doctor->arena;
    Selection selection = doctor->invocation->selection;
    selection.paths = split_words(arena, "cases/boot");
    selection.targets = split_words(arena, lane->target->name);
    selection.runtimes = split_words(arena, lane->label);
    Plan plan;
    if (!plan_make(&doctor->invocation->suite, &selection, &plan, &doctor->invocation->error))
        return true;
    const Cell *cell = plan.cells;
    while (cell->lane->runtime != lane->runtime)
        cell++;
    Verdict verdict;
    if (!cell_decided(arena, cell, &verdict))
        verdict = cell_run(arena, cell,
                           &(CellOptions){.folder = doctor->folder, .timeout = DEFAULT_TIMEOUT});
    bool good = verdict.status == STATUS_PASS || verdict.status == STATUS_BUILT;
    return say(good, lane->label,
               format(arena, "%s %s%s%s\n%s", cell->subject->name, status_name(verdict.status),
                      verdict.reason ? ": " : "", verdict.reason ? verdict.reason : "",
                      !good && verdict.output ? verdict.output : ""));
}

static bool examine(const Doctor *doctor, const Lane *lane)
{
    Error *error = &doctor->invocation->error;
    if (lane->unavailable && !lane->needs_setup) {
        printf("  %-4s %-12s %s\n", "-", lane->label, lane->unavailable);
        return true;
    }
    if (lane->unavailable)
        return say(false, lane->label, lane->unavailable);
    if (!setup_prepare(doctor->arena, lane, cli_announce, error))
        return say(false, "prepare", error->text);
    say_versions(doctor, lane);
    return try_first_case(doctor, lane);
}

int command_doctor(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    Selection *selection = &invocation->selection;
    Plan plan;
    cli_add_lane_options(invocation);
    cli_start(invocation, NULL);
    cli_operands_are_targets(invocation);
    if (!plan_lanes(&invocation->suite, selection, &plan, &invocation->error))
        return cli_fail(&invocation->error, EXIT_USAGE);
    Doctor doctor = {invocation, arena, folder_make_temporary(arena, &invocation->error)};
    if (!doctor.folder)
        return cli_fail(&invocation->error, EXIT_TROUBLE);
    signals_catch_interrupts();
    bool good = true;
    for (size_t i = 0; i < plan.lane_count && !signals_interrupted(); i++) {
        const Lane *lane = plan.lanes[i];
        const char *filecheck =
            path_find_program(arena, "FileCheck", lane_get(arena, lane, "path"));
        if (!i && !filecheck)
            good = say(false, "FileCheck", "not installed; run `bringup setup`");
        if (!i || lane->target != plan.lanes[i - 1]->target)
            printf("%s (%s): %s\n", lane->target->name, route_name(lane->route),
                   route_meaning(lane->route));
        good = examine(&doctor, lane) && good;
    }
    remove_tree(doctor.folder);
    return good ? 0 : EXIT_UNEXPECTED;
}
