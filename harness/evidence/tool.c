#include "evidence/tool.h"

#include "base/path.h"

static const char *search_path(const Evidence *evidence)
{
    const char *search = settings_get(evidence->arena, evidence->settings, KEY_PATH);
    return *search ? search : "/usr/bin:/bin";
}

const char *tool_find(Evidence *evidence, const char *name)
{
    Arena *arena = evidence->arena;
    const char *path = path_find_program(arena, name, search_path(evidence));
    if (!path)
        strings_add_once(&evidence->remarks,
                         format(arena, "%s is not installed, so this report is shorter", name));
    return path;
}

bool tool_run(const Evidence *evidence, const char *const *argv, double seconds, Outcome *outcome)
{
    const char *path = format(evidence->arena, "PATH=%s", search_path(evidence));
    Command command = {.argv = argv,
                       .environment = WORDS(path, "LANG=C"),
                       .seconds = seconds,
                       .drop_errors = true};
    return process_run(evidence->arena, &command, outcome, &(Error){0});
}

const char *tool_output(const Evidence *evidence, const char *const *argv, double seconds)
{
    Outcome outcome;
    if (!tool_run(evidence, argv, seconds, &outcome))
        return NULL;
    return outcome_succeeded(&outcome) ? outcome.output : NULL;
}
