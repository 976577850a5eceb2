#include "run/cell.h"

#include "base/file.h"
#include "base/process.h"
#include "base/shell.h"
#include "base/signals.h"
#include "base/system.h"
#include "results/results.h"
#include "route/notes.h"
#include "route/remote.h"
#include "run/inquest.h"

#include <regex.h>
#include <string.h>

enum { LINK_TRIES = 3 };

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

static bool matches(const char *pattern, const char *text)
{
    regex_t regex;
    if (regcomp(&regex, pattern, REG_EXTENDED | REG_NOSUB | REG_NEWLINE) != 0)
        return false;
    bool found = regexec(&regex, text, 0, NULL, 0) == 0;
    regfree(&regex);
    return found;
}

static const char *describe_failure(Arena *arena, const Step *step, const Outcome *outcome,
                                    const Notes *notes)
{
    if (outcome->ending == FLOODED)
        return format(arena, "wrote more than the limit of %d MiB of output", OUTPUT_LIMIT >> 20);
    if (equal(notes->signal, "SIGXFSZ"))
        return format(arena, "wrote a file past the limit of %d MiB", FILE_SIZE_LIMIT >> 20);
    if (notes->signal && notes->pc)
        return format(arena, "%s at %s", notes->signal, notes->pc);
    if (notes->signal)
        return notes->signal;
    return format(arena, "%s (%s)", step->failure, outcome_describe(arena, outcome));
}

static void apply_xfail(Arena *arena, const Cell *cell, Verdict *verdict)
{
    const Directive *xfail = case_condition(cell->subject, DIRECTIVE_XFAIL, &cell->lane->features);
    if (!xfail)
        return;
    const char *why =
        xfail->reason ? xfail->reason : format(arena, "XFAIL at line %d", xfail->line);
    if (verdict->status == STATUS_PASS) {
        verdict->status = STATUS_XPASS;
        verdict->reason = format(arena, "passed, but was expected to fail: %s", why);
    } else if (xfail->fails_with && !matches(xfail->fails_with, verdict->reason) &&
               !matches(xfail->fails_with, verdict->output)) {
        verdict->reason = format(arena, "%s; it was expected to fail with /%s/", verdict->reason,
                                 xfail->fails_with);
    } else {
        verdict->status = STATUS_XFAIL;
        verdict->reason = format(arena, "%s: %s", verdict->reason, why);
    }
}

static Verdict judge(Arena *arena, const Cell *cell, const Script *script, const Outcome *outcome,
                     const Notes *notes, double timeout)
{
    static const Status overriding[] = {[OVERRIDE_UNSUPPORTED] = STATUS_UNSUPPORTED,
                                        [OVERRIDE_TROUBLE] = STATUS_UNRESOLVED,
                                        [OVERRIDE_BUILT] = STATUS_BUILT};
    const Step *step = &script->steps[(size_t)notes->step < script->count ? notes->step : 0];
    Verdict verdict = {.output = printable(arena, outcome->output, outcome->output_size),
                       .seconds = outcome->seconds,
                       .beyond_evidence = outcome->ending == FLOODED};
    if (notes->override) {
        verdict.status = overriding[notes->override];
        verdict.reason = notes->reason;
    } else if (outcome->ending == TIMED_OUT) {
        verdict.status = STATUS_TIMEOUT;
        verdict.reason = format(arena, "still running after %g s", timeout);
        verdict.step = step->written;
    } else {
        if (!outcome_succeeded(outcome)) {
            verdict.status = STATUS_FAIL;
            verdict.reason = describe_failure(arena, step, outcome, notes);
            verdict.build_failed = notes->build_failed;
            verdict.step = step->written;
        }
        apply_xfail(arena, cell, &verdict);
    }
    if (verdict.status == STATUS_PASS && cell->lane->route == ROUTE_BUILD_ONLY) {
        verdict.status = STATUS_BUILT;
        verdict.reason = route_meaning(ROUTE_BUILD_ONLY);
    }
    return verdict;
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

static Verdict run_script(Arena *arena, const Cell *cell, const Site *site, const Script *script,
                          double timeout)
{
    Error error;
    Outcome outcome;
    Command command = script_command(arena, script, site, timeout);
    system_adopt_orphans();
    if (!site_clear(site, &error) ||
        (calls_bringup(arena, script, site) && !site_save(arena, site, &error)) ||
        !process_run(arena, &command, &outcome, &error))
        return unresolved(arena, &error);
    system_kill_children();
    Notes notes = notes_read(arena, site->notes);
    return judge(arena, cell, script, &outcome, &notes, timeout);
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
        apply_xfail(arena, cell, &verdict);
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
    return file_write(path_join(arena, site->folder, "log"), log.bytes, log.size, error);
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

static void apply_known(Arena *arena, const Cell *cell, const CellOptions *options,
                        Verdict *verdict)
{
    const Lane *lane = cell->lane;
    const KnownFailure *known =
        known_find(&lane->known, cell->subject->name, lane->label, route_name(lane->route));
    if (known && verdict->status == STATUS_PASS) {
        verdict->status = STATUS_XPASS;
        verdict->reason = "passed, but is a known failure; `bringup known` takes it off the list";
    }
    if (!known || (verdict->status != STATUS_FAIL && verdict->status != STATUS_TIMEOUT))
        return;
    json_t *findings = json_loads(verdict->findings ? verdict->findings : "", 0, NULL);
    const char *cause = cause_label(arena, findings, verdict->status, verdict->reason);
    json_decref(findings);
    verdict->known = !known->cause || options->no_evidence || equal(known->cause, cause);
    verdict->status = verdict->known ? STATUS_XFAIL : verdict->status;
    verdict->reason =
        verdict->known
            ? format(arena, "%s: known: %s", verdict->reason, known->reason)
            : format(arena, "%s; it is a known failure, but its cause was %s and is now %s",
                     verdict->reason, known->cause, cause);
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
    apply_known(arena, cell, options, &verdict);
    if (verdict.output && !write_log(arena, &site, &script, &verdict, &error))
        return unresolved(arena, &error);
    if (!options->keep && (verdict.status == STATUS_PASS || verdict.status == STATUS_BUILT))
        site_remove_work(&site);
    return verdict;
}

json_t *verdict_to_json(const Verdict *verdict)
{
    json_t *json = json_object();
    json_set_text(json, "status", status_name(verdict->status));
    json_set_text(json, "reason", verdict->reason);
    json_object_set_new(json, "seconds", json_real((double)(long)(verdict->seconds * 1000) / 1000));
    if (verdict->attempts > 1)
        json_object_set_new(json, "attempts", json_integer(verdict->attempts));
    if (verdict->build_failed)
        json_object_set_new(json, "build_failed", json_true());
    if (verdict->known)
        json_object_set_new(json, "known", json_true());
    if (verdict->runs > 1)
        json_object_update_new(json, json_pack("{sIsI}", "runs", (json_int_t)verdict->runs,
                                               "failures", (json_int_t)verdict->failures));
    json_set_text(json, "rung", verdict->rung);
    json_set_text(json, "step", verdict->step);
    json_set_text(json, "output", verdict->output);
    if (verdict->findings)
        json_object_update_new(json, json_loads(verdict->findings, 0, NULL));
    return json;
}

static const char *repeat_command(Arena *arena, const Cell *cell, const CellOptions *options)
{
    const char *path = path_shown(arena, cell->subject->path);
    bool variant = strchr(cell->lane->label, ':');
    return format(arena, "%s run %s%s -t %s%s%s%s", options->program, *path == '-' ? "./" : "",
                  shell_quote(arena, path), shell_quote(arena, cell->lane->target->name),
                  variant ? " -r " : "", variant ? shell_quote(arena, cell->lane->label) : "",
                  options->repeat_flags);
}

const char *cell_json(Arena *arena, const Cell *cell, const Verdict *verdict,
                      const CellOptions *options)
{
    json_t *json = json_object();
    json_set_text(json, "case", cell->subject->name);
    json_set_text(json, "target", cell->lane->target->name);
    json_set_text(json, "runtime", cell->lane->label);
    json_set_text(json, "route", route_name(cell->lane->route));
    json_object_update_new(json, verdict_to_json(verdict));
    json_set_text(json, "source", path_shown(arena, cell->subject->path));
    if (verdict->output)
        json_set_text(json, "log", format(arena, "%s/log", cell_folder(arena, cell)));
    if (verdict->status == STATUS_PASS)
        json_object_del(json, "output");
    else
        json_set_text(json, "repeat", repeat_command(arena, cell, options));
    const char *line = json_line(arena, json);
    json_decref(json);
    return line;
}
