#include "base/file.h"
#include "base/path.h"
#include "base/pattern.h"
#include "bisect/bisect.h"

#include <string.h>

enum { NAME_GROUPS = 3 };

typedef struct {
    Bisection *bisection;
    const char *optimisation;
    Strings names;
} Methods;

// Puts shell code around the runtime's `exec`.
static void wrap_exec(Arena *arena, Lane *lane, const char *command)
{
    *APPEND(arena, lane->settings.items, lane->settings.count) =
        (Setting){key_info(KEY_EXEC)->name, command, .file = lane->runtime->path};
}

// The list goes in the cell's folder, which a remote host is sent.
static RunReport observe(void *context, const char *key, bool afresh)
{
    const Methods *methods = context;
    Bisection *bisection = methods->bisection;
    Arena *arena = bisection->arena;
    Text list = {.arena = arena};
    const char *path = path_join(arena, bisection->folder, "methods");
    Lane lane;
    Error error;
    Bindings bindings = {0};
    (void)afresh;
    for (size_t i = 0; i < methods->names.count; i++)
        if (key[i] == '1')
            text_format(&list, "%s\n", methods->names.items[i]);
    if (!file_write(path, list.bytes, list.size, &error))
        return (RunReport){RUN_TROUBLE, .text = copy(arena, error.text)};
    if (!trial_lane(bisection, &lane, &error))
        return (RunReport){RUN_TROUBLE, .text = copy(arena, error.text)};
    bind_word(arena, &bindings, "{arguments}", methods->optimisation);
    bind_word(arena, &bindings, "{sources}", "bisect-methods");
    lane = lane_with_flags(arena, &lane,
                           substitute(arena, "%{bisect-only}", &lane.settings, &bindings, &error));
    settings_set(arena, &lane.settings, KEY_METHOD_LIST, path);
    wrap_exec(arena, &lane, "cp %{method-list} bisect-methods && %{exec}");
    return trial_observe(bisection, &lane, false);
}

static const char *label(void *context, const char *key)
{
    const Methods *methods = context;
    Arena *arena = methods->bisection->arena;
    return subset_label(arena, &methods->names, key, format(arena, "%s in", methods->optimisation));
}

// An optimisation can keep a method from being compiled at all, so it is off for the listing.
static bool list_methods(Methods *methods, Lane *lane, Error *error)
{
    Bisection *bisection = methods->bisection;
    Arena *arena = bisection->arena;
    Bindings name = {0};
    bind_word(arena, &name, "{arguments}", methods->optimisation);
    *lane = lane_with_flags(
        arena, lane,
        substitute(arena, "%{bisect-flag-off} %{bisect-list}", &lane->settings, &name, error));
    wrap_exec(arena, lane, "%{exec} >> %T/compiled 2>&1");
    Result result = trial_run(bisection, lane, &bisection->subject);
    char *cursor = result_file(arena, &result, "compiled");
    Pattern *listed =
        pattern_compile(arena, lane_get(arena, lane, KEY_BISECT_LISTED), PATTERN_EXACT_CASE, error);
    if (!listed)
        return fail(error, "%s: 'bisect-listed' must be a regular expression with a group",
                    lane->runtime->path);
    for (const char *line; cursor && (line = next_line(&cursor));) {
        Groups groups = {0};
        if (pattern_match(listed, line, &groups) == MATCH_UNFINISHED)
            return fail(error,
                        "%s: 'bisect-listed' takes too many steps on the listing; make it simpler",
                        lane->runtime->path);
        Text method = {.arena = arena};
        for (size_t i = 1; i <= NAME_GROUPS; i++)
            text_add(&method, group_text(arena, &groups, i));
        if (method.size)
            strings_add_once(&methods->names, method.bytes);
    }
    if (!methods->names.count)
        return fail(error, "the runtime listed no methods; the case must use %%exec (%s)",
                    text_or(result.verdict.reason, "it passed"));
    return true;
}

bool bisect_methods(Bisection *bisection)
{
    Arena *arena = bisection->arena;
    Error *error = &bisection->referee.error;
    Lane lane;
    if (!trial_lane(bisection, &lane, error))
        return false;
    if (!*lane_get(arena, &lane, KEY_BISECT_ONLY))
        return fail(error,
                    "%s cannot optimise single methods; its runtime.ini has no 'bisect-only'",
                    lane.label);
    Strings known = settings_words(arena, &lane.settings, KEY_BISECT_FLAGS);
    const char *given = text_or(bisection->bad, "");
    Methods methods = {
        bisection, strchr(given, '=') ? strchr(given, '=') + 1 : given, {.arena = arena}};
    if (!strings_have(&known, methods.optimisation))
        return fail(error, "give --bad one optimisation, which `bisect flags` finds; there are: %s",
                    strings_join(arena, &known, ", "));
    if (!list_methods(&methods, &lane, error))
        return false;
    trial_start(bisection, observe, label, &methods);
    return trial_solve_subset(bisection, &methods.names);
}
