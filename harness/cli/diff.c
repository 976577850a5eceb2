#include "base/suggest.h"
#include "cli/outputs.h"
#include "report/changes.h"
#include "results/read.h"

#include <stdio.h>

static bool has_target(const Results *results, const char *target, Error *error)
{
    Strings names = {.arena = results->arena};
    for (size_t i = 0; i < results->count; i++)
        strings_add_once(&names, results->cells[i].target);
    if (!strings_have(&names, target))
        return fail(error, "%s has no target '%s'; %s", results->folder, target,
                    suggest(results->arena, target, &names));
    return true;
}

static bool read_runs(Invocation *invocation, const Strings *targets, Results *before,
                      Results *after)
{
    Error *error = &invocation->error;
    const Strings *folders = &invocation->selection.paths;
    bool two_runs = !targets->count && folders->count == 2;
    bool two_targets = targets->count == 2 && (folders->count == 1 || folders->count == 2);
    if (!two_runs && !two_targets)
        return fail(error, "give two runs, or one and two targets: bringup diff OLD NEW, or "
                           "bringup diff RUN -t host,arm-hf");
    if (!results_read(invocation->arena, folders->items[0], before, error))
        return false;
    if (!results_read(invocation->arena, folders->items[folders->count - 1], after, error))
        return false;
    if (two_runs)
        return true;
    if (!has_target(before, targets->items[0], error))
        return false;
    return has_target(after, targets->items[1], error);
}

// Returns the exit status.
static int print_diff(Arena *arena, const Results *before, const Results *after,
                      const Strings *targets, bool json)
{
    DiffScope scope = {0};
    if (targets->count)
        scope = (DiffScope){targets->items[0], targets->items[1], .context = NULL};
    Diff diff = results_diff(arena, before, after, scope);
    Contrast contrast = {&diff, before, after};
    Look look = cli_look();
    if (json) {
        cli_print_json(changes_json(arena, &contrast));
    } else {
        Text out = {.arena = arena};
        changes_text(&out, &contrast, MOST_CHANGES_LISTED, &look);
        fputs(text_string(&out), stdout);
    }
    outputs_tell_gaps(after);
    return diff_exit_status(&diff);
}

int command_diff(Invocation *invocation)
{
    Strings targets = {0};
    bool json = false, strict = false;
    const Option table[] = {
        {"--target", 't', "OLD,NEW", "compare one target with another, in one run or two",
         .list = &targets},
        {"--json", 0, NULL, "print JSON", .flag = &json},
        {"--strict", 0, NULL, "changes nothing: a new cell that fails always counts",
         .flag = &strict},
        {0},
    };
    cli_start(invocation, table);
    Results before = {0}, after = {0};
    int status;
    if (read_runs(invocation, &targets, &before, &after))
        status = print_diff(invocation->arena, &before, &after, &targets, json);
    else
        status = cli_fail(&invocation->error, EXIT_USAGE);
    results_free(&before);
    results_free(&after);
    return status;
}
