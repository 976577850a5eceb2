#include "diagnose/tracing.h"

#include "base/path.h"
#include "diagnose/peers.h"
#include "origins/culprit.h"

Lane tracing_lane(Arena *arena, const Laboratory *laboratory, const Cell *cell)
{
    const Lane *lane = cell->lane;
    Lane twin;
    bool is_hosts_own = lane->route->needs_host && *lane_get(arena, lane, KEY_BINARY) &&
                        !strings_have(&lane->features, "own-build");
    if (lane->route->is_remote && !is_hosts_own && laboratory &&
        peers_emulated_twin(arena, laboratory, cell, &twin))
        return twin;
    return *lane;
}

void tracing_say_why_not(Arena *arena, const char *why, Explanation *explanation)
{
    explanation->evidence.remarks.arena = arena;
    strings_add(&explanation->evidence.remarks, format(arena, "it has no origins: %s", why));
}

static bool run_traced(Arena *arena, const FailedCell *failed, Lane *lane, Trial *trial,
                       Explanation *explanation)
{
    enum { SLOWDOWN = 3 };
    Error error;
    if (!ledger_start(arena, lane, path_join(arena, failed->workspace->folder, "ledger"), &error)) {
        tracing_say_why_not(arena, error.text, explanation);
        return false;
    }
    double scale = lane->timeout_scale / failed->cell->lane->timeout_scale;
    *trial = trial_of_failure(arena, failed,
                              &(TrialPlan){lane, .seconds = failed->timeout * scale * SLOWDOWN});
    return true;
}

void trace_crash(Arena *arena, const FailedCell *failed, const Laboratory *laboratory,
                 const Evidence *evidence, Explanation *explanation)
{
    Trial trial;
    bool is_generated = crash_is_generated(evidence);
    bool is_unexplained_start = explanation->progress.steps && evidence->generates_code &&
                                explanation->cause.certainty <= CERTAINTY_SYMPTOM;
    if (!(is_generated || is_unexplained_start) || explanation->origin_count)
        return;
    Lane lane = tracing_lane(arena, laboratory, failed->cell);
    if (!run_traced(arena, failed, &lane, &trial, explanation))
        return;
    Ledger ledger = ledger_read(arena, &lane);
    bool is_alike = trial.reached_step && equal(trial.notes.signal, failed->notes.signal);
    bool is_found = is_generated && culprit_of_crash(&ledger, evidence, is_alike, explanation);
    if (!is_found && trial.reached_step && is_unexplained_start)
        is_found = culprit_of_start(&ledger, explanation);
    if (!is_found && (!is_alike || !crash_is_wild(evidence)))
        tracing_say_why_not(arena,
                            is_alike ? "qemu's plugin did not see that code being written"
                                     : "under qemu's plugin it does not fail in the same way",
                            explanation);
    ledger_free(&ledger);
    trials_end(arena, failed);
}

void trace_breach(Arena *arena, const FailedCell *failed, const Lane *audited,
                  Explanation *explanation)
{
    Lane lane = *audited;
    Trial trial;
    if (!run_traced(arena, failed, &lane, &trial, explanation))
        return;
    Breach breach = audit_read(arena, &trial.workspace).breach;
    Ledger ledger = ledger_read(arena, &lane);
    if (breach.bytes)
        culprit_of_breach(&ledger, &breach, explanation);
    ledger_free(&ledger);
    trials_end(arena, failed);
}
