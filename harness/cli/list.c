#include "cli/cli.h"
#include "explain/cause.h"

#include <stdio.h>
#include <string.h>

// A name or a description may hold any byte, and must not steer the terminal or break its line.
static const char *shown(Arena *arena, const char *text)
{
    Text line = {.arena = arena};
    for (; *text; text++)
        if (strchr("\t\n\r", *text))
            text_format(&line, "\\x%02x", (unsigned)*text);
        else
            text_add_char(&line, *text);
    return printable(arena, line.bytes, line.size);
}

static void list_targets(Invocation *invocation)
{
    const Suite *suite = &invocation->suite;
    for (EACH(const Definition, target, suite->targets.items, suite->targets.count)) {
        const char *name = shown(suite->arena, target->name);
        const char *description = settings_get(suite->arena, &target->general, KEY_DESCRIPTION);
        Lane lane;
        Error *error = &invocation->error;
        bool usable = suite_find(suite, TARGET, target->name, error) != NULL;
        if (usable)
            usable = lane_make(suite, target, "c", &(LaneOptions){0}, &lane, error);
        if (!usable)
            printf("  %-16s %s\n", name, shown(suite->arena, error->text));
        else
            printf("  %-16s %-11s %s%s\n", name, lane.route->name, shown(suite->arena, description),
                   lane.needs_setup ? " (not set up)" : "");
    }
}

static void list_runtimes(const Suite *suite)
{
    Arena *arena = suite->arena;
    for (EACH(const Definition, runtime, suite->runtimes.items, suite->runtimes.count)) {
        Strings variants = definition_variants(arena, runtime);
        printf("  %-16s %-11s %s", shown(arena, runtime->name),
               shown(arena, settings_get(arena, &runtime->general, KEY_EXTENSIONS)),
               shown(arena, settings_get(arena, &runtime->general, KEY_DESCRIPTION)));
        if (variants.count > 1)
            printf(" (variants: %s)", shown(arena, strings_join(arena, &variants, ", ")));
        putchar('\n');
    }
}

static bool list_cases(Invocation *invocation, const Strings *paths)
{
    Arena *arena = invocation->arena;
    Catalogue catalogue;
    if (!catalogue_make(&invocation->suite, paths, &catalogue, &invocation->error))
        return false;
    Strings lines = {.arena = arena};
    for (size_t i = 0; i < catalogue.count; i++) {
        const Case *each = &catalogue.entries[i]->subject;
        if (catalogue.entries[i]->selected)
            strings_add(&lines, format(arena, "  %-44s %s%s%s\n", shown(arena, each->name),
                                       shown(arena, each->runtime), each->problem ? "  " : "",
                                       each->problem ? shown(arena, each->problem) : ""));
    }
    strings_sort(&lines);
    fputs(strings_join(arena, &lines, ""), stdout);
    return true;
}

int command_list(Invocation *invocation)
{
    cli_start(invocation, NULL);
    const Strings *operands = &invocation->selection.paths;
    const char *only = operands->count ? operands->items[0] : NULL;
    if (equal(only, "causes")) {
        for (CauseId id = 0; id < CAUSE_COUNT; id++)
            puts(cause_name(id));
        return 0;
    }
    if (!only || equal(only, "targets")) {
        puts("targets");
        list_targets(invocation);
    }
    if (!only || equal(only, "runtimes")) {
        puts("runtimes");
        list_runtimes(&invocation->suite);
    }
    if (equal(only, "targets") || equal(only, "runtimes"))
        return 0;
    puts("cases");
    if (!list_cases(invocation, equal(only, "cases") ? &(Strings){0} : operands))
        return cli_fail(&invocation->error, EXIT_USAGE);
    return 0;
}
