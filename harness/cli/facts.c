#include "facts/facts.h"
#include "base/signals.h"
#include "cli/cli.h"

#include <stdio.h>

static void print_sheets_as_json(const FactSheet *sheets, size_t count)
{
    json_t *all = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(all, facts_json(&sheets[i]));
    cli_print_json(json_incref(count == 1 ? json_array_get(all, 0) : all));
    json_decref(all);
}

int command_facts(Invocation *invocation)
{
    bool json = false, header = false;
    const Option table[] = {
        {"--json", 0, NULL, "print them as JSON", .flag = &json},
        {"--header", 0, NULL, "print them as a port.h", .flag = &header},
        {0},
    };
    Error *error = &invocation->error;
    const Strings *targets = &invocation->selection.targets;
    cli_add_lane_options(invocation);
    cli_start(invocation, table);
    cli_operands_are_targets(invocation);
    if (!targets->count ||
        (header && (json || targets->count > 1 || equal(targets->items[0], "all")))) {
        error_set(error, "give -t TARGET; --header takes one target, and no --json");
        return cli_fail(error, EXIT_USAGE);
    }
    FactSheet *sheets = NULL;
    size_t count = 0;
    signals_catch_interrupts();
    bool found =
        facts_find(&invocation->suite, invocation->selection, cli_announce, &sheets, &count, error);
    if (signals_interrupted())
        signals_raise(signals_interrupted());
    if (!found)
        return cli_fail(error, EXIT_USAGE);
    Text out = {.arena = invocation->arena};
    if (json)
        print_sheets_as_json(sheets, count);
    else if (header)
        facts_header(&out, sheets);
    else
        facts_table(&out, sheets, count);
    fputs(text_string(&out), stdout);
    return 0;
}
