#include "run/inquest.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/system.h"
#include "explain/explain.h"
#include "explain/watch.h"

#include <stdlib.h>
#include <string.h>

enum { GRACE = 60, FINDINGS_LIMIT = 64 << 20 };

static const char step_key[] = "inquest-step", seconds_key[] = "inquest-seconds",
                  thorough_key[] = "inquest-thorough";

static const char *findings_path(Arena *arena, const Site *site)
{
    return path_join(arena, site->folder, "findings");
}

bool inquest_wants(Arena *arena, const Site *site)
{
    const char *step = site_get(arena, site, step_key);
    return *step && notes_read(arena, site->notes).step == strtol(step, NULL, 10);
}

bool inquest_run(Arena *arena, const Site *site, Launch launch, Outcome *outcome, Error *error)
{
    Evidence evidence;
    launch.seconds = settings_number(&site->settings, seconds_key);
    if (!watch_run(arena, site, &launch, outcome, &evidence, error))
        return false;
    json_t *findings = explain(&evidence, *site_get(arena, site, thorough_key));
    // Of several programs in one step, the one that ended worst is the one to explain.
    int rank = evidence.signal || evidence.hung_after ? 3
               : !outcome_succeeded(outcome)          ? 2
                                                      : json_object_get(findings, "cause") != NULL;
    file_append(findings_path(arena, site),
                format(arena, "%d%s\n", rank, json_line(arena, findings)));
    json_decref(findings);
    return true;
}

static const char *best_findings(Arena *arena, const Site *site)
{
    char *cursor = file_read(arena, findings_path(arena, site), FINDINGS_LIMIT, NULL, &(Error){0});
    const char *best = NULL;
    for (const char *line; cursor && (line = next_line(&cursor));)
        if (*line && (!best || *line >= *best))
            best = line;
    remove_tree(findings_path(arena, site));
    return best ? best + 1 : NULL;
}

static const char *explain_build(Arena *arena, const Site *site, const Failure *failure)
{
    Evidence evidence = evidence_make(arena, &site->settings, site->route);
    evidence.build_output = failure->output;
    json_t *findings = explain(&evidence, false);
    const char *line = json_line(arena, findings);
    json_decref(findings);
    return line;
}

// Waiting out the whole timeout again would double the cost of a hang.
static double patience(const Failure *failure)
{
    double brief = failure->timeout / 10 > 1 ? failure->timeout / 10 : 1;
    return failure->hung && brief < failure->timeout ? brief : failure->timeout;
}

// True if it failed in the same way.
static bool rerun(Arena *arena, const Site *site, const Failure *failure)
{
    Site watched = *site;
    watched.settings = settings_copy(arena, &site->settings);
    settings_set(arena, &watched.settings, step_key, format(arena, "%d", failure->notes.last_run));
    settings_set(arena, &watched.settings, seconds_key, format(arena, "%.3f", patience(failure)));
    settings_set(arena, &watched.settings, thorough_key, failure->thorough ? "yes" : "");
    Script script = {.steps = failure->script->steps, .count = (size_t)failure->notes.step + 1};
    double timeout = failure->timeout + (failure->hung ? patience(failure) + 10 : GRACE);
    Outcome outcome;
    Error ignored;
    if (!site_clear(site, &ignored) || !site_save(arena, &watched, &ignored) ||
        !script_run(arena, &script, site, timeout, &outcome, &ignored))
        return false;
    system_kill_children();
    Notes notes = notes_read(arena, site->notes);
    return failure->hung ||
           (!outcome_succeeded(&outcome) && !notes.override && notes.step == failure->notes.step &&
            equal(notes.signal, failure->notes.signal));
}

const char *inquest_hold(Arena *arena, const Site *site, const Failure *failure)
{
    if (failure->notes.build_failed && !failure->notes.signal)
        return explain_build(arena, site, failure);
    if (failure->notes.last_run < 0 || (size_t)failure->notes.step >= failure->script->count)
        return NULL;
    const char *kept = path_join(arena, site->folder, "first-work");
    remove_tree(kept);
    if (rename(site->work, kept) != 0)
        return NULL;
    bool same = rerun(arena, site, failure);
    const char *findings = best_findings(arena, site);
    remove_tree(site->work);
    rename(kept, site->work);
    site_save(arena, site, &(Error){0});
    return same ? findings
                : "{\"evidence\": {\"remarks\": [\"run again to gather evidence, it did not fail "
                  "in the same way\"]}}";
}
