#include "base/suggest.h"
#include "cli/cli.h"
#include "report/changes.h"
#include "results/read.h"

#include <stdio.h>

static bool has_target(const Results *results, const char *target, Error *error)
{
    Strings names = {.arena = results->arena};
    for (size_t i = 0; i < results->count; i++)
        strings_add_once(&names, results->cells[i].target);
    return strings_have(&names, target) || fail(error, "%s has no target '%s'; %s", results->folder,
                                                target, suggest(results->arena, target, &names));
}

int command_diff(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    Error *error = &invocation->error;
    Strings targets = {0};
    bool json = false;
    const Option table[] = {
        {"--target", 't', "OLD,NEW", "compare one target with another, in one run or two",
         .list = &targets},
        {"--json", 0, NULL, "print JSON", .flag = &json},
        {0},
    };
    cli_start(invocation, table);
    const Strings *folders = &invocation->selection.paths;
    Results before = {0}, after = {0};
    bool good = (targets.count ? targets.count == 2 && folders->count && folders->count <= 2
                               : folders->count == 2) ||
                fail(error, "give two runs, or one and two targets: bringup diff OLD NEW, or "
                            "bringup diff RUN -t host,arm-hf");
    good = good && results_read(arena, folders->items[0], &before, error) &&
           results_read(arena, folders->items[folders->count - 1], &after, error) &&
           (!targets.count || (has_target(&before, targets.items[0], error) &&
                               has_target(&after, targets.items[1], error)));
    Diff diff = {0};
    Text out = {.arena = arena};
    if (good)
        diff = results_diff(arena, &before, &after,
                            targets.count ? (DiffScope){targets.items[0], targets.items[1], false}
                                          : (DiffScope){0});
    if (good && json)
        cli_print_json(changes_json(arena, &diff, &before, &after));
    else if (good)
        changes_text(&out, &diff, &before, &after);
    fputs(text_string(&out), stdout);
    results_free(&before);
    results_free(&after);
    return good ? diff_is_bad(&diff) : cli_fail(error, EXIT_USAGE);
}
