#include "run/cell.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/process.h"
#include "base/signals.h"
#include "base/system.h"
#include "route/notes.h"
#include "route/remote.h"
#include "run/inquest.h"
#include "run/verdict.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { LINK_TRIES = 3 };

static const char disk_is_full[] =
    "the disk of the run's folder is full; make room, then finish the run with --resume";

bool cell_decided(Arena *arena, const Cell *cell, Verdict *verdict)
{
    *verdict = (Verdict){.status = STATUS_UNRESOLVED, .reason = cell->subject->problem};
    if (!verdict->reason)
        *verdict = (Verdict){.status = STATUS_UNSUPPORTED, .reason = cell_unsupported(arena, cell)};
    if (!verdict->reason)
        *verdict = (Verdict){.status = STATUS_UNRESOLVED, .reason = cell->lane->trouble};
    return verdict->reason != NULL;
}

const char *cell_folder(Arena *arena, const Cell *cell)
{
    // A colon would cut the path in two in LD_LIBRARY_PATH.
    char *runtime = copy(arena, cell->lane->label), *colon = strchr(runtime, ':');
    if (colon)
        *colon = '+';
    return format(arena, "cells/%s/%s/%s", cell->lane->target->name, runtime, cell->subject->name);
}

static Verdict unresolved(Arena *arena, const Error *error)
{
    return (Verdict){.status = STATUS_UNRESOLVED, .reason = copy(arena, error->text)};
}

static bool check_filecheck(Arena *arena, const Script *script, const Site *site, Error *error)
{
    return !script_mentions(script, "FileCheck") ||
           path_find_program(arena, "FileCheck", site_get(arena, site, "path")) ||
           fail(error, "FileCheck is not installed; run `bringup setup`, or put LLVM's on PATH");
}

// However its path has been quoted, its name is there.
static bool calls_bringup(Arena *arena, const Script *script, const Site *site)
{
    return script_mentions(script, path_name(site_get(arena, site, "bringup")));
}

// A compiler clears its files away when the disk fills, so by now there may be some room again.
static bool met_full_disk(const Site *site, const Outcome *outcome)
{
    bool complained = strstr(outcome->output, strerror(ENOSPC)) != NULL;
    return folder_room(site->folder) < (complained ? 64 << 20 : 64 << 10);
}

static void note_what_ran_out(Arena *arena, const Site *site, const Outcome *outcome, Notes *notes)
{
    if (outcome_succeeded(outcome))
        return;
    Limits limits = site_limits(site);
    if (outcome->excess) {
        notes->excess = outcome->excess;
    } else if (equal(notes->signal, "SIGXFSZ") && !notes->excess) {
        notes->excess = limit_describe(arena, &limits, LIMIT_FOLDER);
    } else if (met_full_disk(site, outcome)) {
        notes->override = OVERRIDE_TROUBLE;
        notes->reason = disk_is_full;
    }
}

static Verdict run_script(Arena *arena, const Cell *cell, const Site *site, const Script *script,
                          double timeout)
{
    Error error;
    Outcome outcome;
    system_adopt_orphans();
    if (!site_clear(site, &error) ||
        (calls_bringup(arena, script, site) && !site_save(arena, site, &error)) ||
        !script_run(arena, script, site, timeout, &outcome, &error))
        return unresolved(arena, &error);
    system_kill_children();
    Notes notes = notes_read(arena, site->notes);
    note_what_ran_out(arena, site, &outcome, &notes);
    // What it wrote is in the way of the other cells.
    if (notes.excess || equal(notes.reason, disk_is_full))
        remove_tree(site->work);
    return verdict_of_script(arena, cell, script, &outcome, &notes, timeout);
}

// A guest runs one cell at a time, so if it dies, that is the cell's doing.
static Verdict charge_guest(Arena *arena, const Cell *cell, const Hold *hold, Loss loss,
                            Verdict verdict)
{
    verdict.beyond_evidence = true;
    verdict.status = loss == LOSS_SILENT ? STATUS_TIMEOUT : STATUS_FAIL;
    verdict.reason = loss == LOSS_SILENT ? "the guest hung" : "the guest panicked or shut down";
    verdict.output = format(arena, "%s[console]\n%s", verdict.output ? verdict.output : "",
                            remote_console(arena, hold));
    if (verdict.status == STATUS_FAIL)
        verdict_apply_xfail(arena, cell, &verdict);
    return verdict;
}

// Whatever the script made of a lost link, it is no verdict: the cell is tried on a new one.
static Verdict attempt(Arena *arena, const Cell *cell, const Site *site, const Script *script,
                       double timeout)
{
    if (!route_is_remote(site->route) || !calls_bringup(arena, script, site))
        return run_script(arena, cell, site, script, timeout);
    Error error;
    for (int tries = 1;; tries++) {
        Hold hold;
        bool held = remote_hold(arena, site, &hold, &error);
        Verdict verdict = held ? run_script(arena, cell, site, script, timeout) : (Verdict){0};
        Loss loss = held ? remote_release(arena, site, &hold, &error) : hold.channel->loss;
        if (held && !loss)
            return verdict;
        if (held && loss != LOSS_REFUSED && site->route == ROUTE_VM)
            return charge_guest(arena, cell, &hold, loss, verdict);
        if (loss <= LOSS_REFUSED || tries == LINK_TRIES)
            return unresolved(arena, &error);
    }
}

// An expected failure is worth a look only if it crashed, and then a brief one.
static void find_out_why(Arena *arena, const Site *site, const Script *script, double timeout,
                         Verdict *verdict)
{
    Failure failure = {script,
                       notes_read(arena, site->notes),
                       verdict->output,
                       verdict->status == STATUS_TIMEOUT,
                       verdict->status != STATUS_XFAIL,
                       timeout};
    bool wanted =
        verdict->status == STATUS_FAIL || failure.hung ||
        (verdict->status == STATUS_XFAIL && (failure.notes.signal || failure.notes.build_failed));
    bool remote = route_is_remote(site->route);
    Hold hold;
    if (!wanted || verdict->beyond_evidence || signals_interrupted() ||
        (remote && !remote_hold(arena, site, &hold, &(Error){0})))
        return;
    verdict->findings = inquest_hold(arena, site, &failure);
    if (remote)
        remote_release(arena, site, &hold, &(Error){0});
    json_t *findings = json_loads(verdict->findings ? verdict->findings : "", 0, NULL);
    const json_t *evidence = json_object_get(findings, "evidence");
    const char *pc = json_get_text(evidence, "pc", NULL), *signal = failure.notes.signal;
    if (pc && signal && !failure.notes.pc && equal(signal, json_get_text(evidence, "signal", "")) &&
        starts_with(verdict->reason, signal))
        verdict->reason = format(arena, "%s at %s%s", signal, pc, verdict->reason + strlen(signal));
    json_decref(findings);
}

static bool write_log(Arena *arena, const Site *site, const Script *script, const Verdict *verdict,
                      Error *error)
{
    Text log = {.arena = arena};
    for (size_t i = 0; i < script->count; i++)
        text_format(&log, "$ %s\n", script->steps[i].command);
    text_format(&log, "%s%s%s%s%s\n", verdict->output,
                !*verdict->output || ends_with(verdict->output, "\n") ? "" : "\n",
                status_name(verdict->status), verdict->reason ? ": " : "",
                verdict->reason ? verdict->reason : "");
    // ext4 writes a file out at once if it takes the place of one by truncation.
    const char *path = path_join(arena, site->folder, "log");
    unlink(path);
    return file_write(path, log.bytes, log.size, error);
}

static Verdict attempt_with_retries(Arena *arena, const Cell *cell, const Site *site,
                                    const Script *script, double timeout)
{
    Verdict verdict = attempt(arena, cell, site, script, timeout);
    for (verdict.attempts = 1;
         verdict.status == STATUS_FAIL && verdict.attempts <= cell->subject->retries;) {
        Verdict failed = verdict;
        verdict = attempt(arena, cell, site, script, timeout);
        verdict.attempts = failed.attempts + 1;
        verdict.seconds += failed.seconds;
        if (verdict.status == STATUS_PASS) {
            verdict.status = STATUS_FLAKYPASS;
            verdict.reason =
                format(arena, "passed on try %d; before that: %s", verdict.attempts, failed.reason);
        }
    }
    return verdict;
}

// The worst run is the verdict, and is explained while its files are there.
static Verdict attempt_repeatedly(Arena *arena, const Cell *cell, const Site *site,
                                  const Script *script, const CellOptions *options)
{
    double timeout = (cell->subject->timeout ? cell->subject->timeout : options->timeout) *
                     cell->lane->timeout_scale,
           seconds = 0;
    Verdict worst = {0};
    size_t runs = 0, failures = 0;
    do {
        Verdict verdict = attempt_with_retries(arena, cell, site, script, timeout);
        failures += status_blocks(verdict.status);
        seconds += verdict.seconds;
        if (runs++ && verdict.status <= worst.status)
            continue;
        worst = verdict;
        if (!options->no_evidence)
            find_out_why(arena, site, script, timeout, &worst);
    } while (runs < options->repeat && !signals_interrupted());
    worst.seconds = seconds;
    worst.runs = runs;
    worst.failures = failures;
    if (runs > 1 && failures)
        worst.reason = format(arena, "%s; it failed %zu of %zu runs (%.0f%%)", worst.reason,
                              failures, runs, 100 * (double)failures / (double)runs);
    return worst;
}

Verdict cell_run(Arena *arena, const Cell *cell, const CellOptions *options)
{
    const char *folder = path_join(arena, options->folder, cell_folder(arena, cell));
    Site site = site_make(arena, cell->lane, folder, cell->subject->path);
    Script script;
    Error error;
    if (!script_make(arena, cell->subject, &site, &script, &error) ||
        !check_filecheck(arena, &script, &site, &error))
        return unresolved(arena, &error);
    Verdict verdict = attempt_repeatedly(arena, cell, &site, &script, options);
    verdict_apply_known(arena, cell, options, &verdict);
    if (verdict.output && !write_log(arena, &site, &script, &verdict, &error))
        return unresolved(arena, &error);
    if (!options->keep && (verdict.status == STATUS_PASS || verdict.status == STATUS_BUILT))
        site_remove_work(&site);
    return verdict;
}
