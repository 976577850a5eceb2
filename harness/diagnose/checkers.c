// Asking the sanitizers, and the like, whether the program has a bug of its own.
#include "base/file.h"
#include "base/path.h"
#include "base/pattern.h"
#include "base/system.h"
#include "diagnose/investigation.h"

#include <ctype.h>
#include <string.h>

enum { REPORT_LIMIT = 4 << 20, MOST_PLACES = 3, READS_OF_A_SCAN = 4 };

typedef struct {
    const char *what;  // "heap-use-after-free"
    Strings places;    // a sentence for each; the first is where it happened
    const char *place; // that one's "file.c:12"
    bool reads_stack_word;
} Report;

static bool has_match(const char *pattern, const char *line)
{
    return pattern && pattern_search(pattern, WORDS(line)) == MATCH_FOUND;
}

// "file.c:12" if the line names a place in a file of the program's own; else NULL.
static const char *place_in(Arena *arena, const char *work, const char *line)
{
    for (const char *colon = line; (colon = strchr(colon, ':')); colon++) {
        const char *slash = memchr(line, '/', (size_t)(colon - line));
        const char *start = slash && slash > line && slash[-1] == ' ' ? slash : line;
        const char *path =
            path_join(arena, work, copy_bytes(arena, start, (size_t)(colon - start)));
        if (isdigit((unsigned char)colon[1]) && is_file(path) && !system_provides(path))
            return format(arena, "%s:%.*s", path_name(path), (int)strspn(colon + 1, "0123456789"),
                          colon + 1);
    }
    return NULL;
}

// A sanitizer's report is its heading, and then stacks, each under a line that says whose it is.
static void read_line(Arena *arena, const char *work, const char *line, const char **whose,
                      Report *report)
{
    const char *place = *whose ? place_in(arena, work, line) : NULL;
    if (starts_with(line, "READ of size 8") || starts_with(line, "READ of size 4"))
        report->reads_stack_word = strstr(report->what, "stack-buffer") != NULL;
    if (has_match("^ *(freed by|Previous .* by|.* was created by)", line))
        *whose = strstr(line, "freed") ? "it was freed at" : "see also";
    if (!place || report->places.count == MOST_PLACES)
        return;
    if (!report->place)
        report->place = place;
    strings_add(&report->places, format(arena, "%s %s", *whose, place));
    *whose = NULL;
}

// Each line that matches the checker's `reports` opens one; its first group says what is wrong.
static Report *read_reports(Arena *arena, const Remedy *checker, const Trial *trial, size_t *count)
{
    const Workspace *workspace = &trial->workspace;
    const char *logged = file_read(arena, format(arena, "%s/.report", workspace->work),
                                   REPORT_LIMIT, NULL, &(Error){0});
    Strings lines =
        split(arena, format(arena, "%s\n%s", logged ? logged : "", trial->output), "\n");
    Pattern *opening = pattern_compile(arena, checker->reports, PATTERN_EXACT_CASE, &(Error){0});
    Report *reports = NULL;
    const char *whose = NULL;
    Groups groups;
    *count = 0;
    for (EACH(const char *, line, lines.items, lines.count)) {
        // ASan says so once a program has switched stacks under it.
        if (strstr(*line, "False positive error reports may follow"))
            break;
        if (pattern_match(opening, *line, &groups) == MATCH_FOUND) {
            const char *what = group_text(arena, &groups, groups.start[1] ? 1 : 0);
            *APPEND(arena, reports, *count) = (Report){what, .places.arena = arena};
            whose = format(arena, "%s, it reports %s, at", checker->change, what);
        }
        if (*count)
            read_line(arena, workspace->work, *line, &whose, &reports[*count - 1]);
    }
    return reports;
}

// A conservative collector reads word after word of the stack, from one line, and means to.
static bool is_scan(const Report *reports, size_t count, const Report *report)
{
    size_t reads = 0;
    for (EACH(const Report, each, reports, count))
        reads += each->reads_stack_word && equal(each->place, report->place);
    return reads >= READS_OF_A_SCAN;
}

static Cause check_on(Investigation *state, const Remedy *checker, const Lane *plain,
                      bool *is_built, bool *is_decisive)
{
    Arena *arena = state->arena;
    Lane lane;
    *is_built = false;
    if (!plain || !peers_changed(arena, state->laboratory, plain, checker, &lane) ||
        !has_runs(state))
        return (Cause){0};
    const char *change = format(arena, "%s, on %s", checker->change, plain->target->name);
    Trial trial = try_plan(state, (TrialPlan){.lane = &lane});
    size_t count;
    const Report *reports = read_reports(arena, checker, &trial, &count), *chosen = NULL;
    *is_built = !trial.notes.build_failed;
    for (EACH(const Report, report, reports, count)) {
        if (report->place && is_scan(reports, count, report))
            state->evidence->stack_scan = report->place;
        else if (report->place && !*is_decisive &&
                 (!chosen || has_match(checker->decisive, report->what)))
            chosen = report;
        *is_decisive = chosen && has_match(checker->decisive, chosen->what);
    }
    if (!chosen) {
        write_down(state, change, trial.effect, *is_built ? "nothing was reported" : trial.detail);
        return (Cause){0};
    }
    write_down(state, change, EFFECT_DIFFERENT, chosen->what);
    return (Cause){
        cause_name(CAUSE_UNDEFINED_BEHAVIOUR),
        format(arena, "the program has a bug of its own at %s: %s", chosen->place, chosen->what),
        checker->fix ? checker->fix : "mend that line, and run the case again", chosen->places,
        .certainty = CERTAINTY_LIKELY};
}

// The sanitizers are quick and complete on this machine. A program with code for its own CPU alone
// must be checked there.
Cause ask_checker(Investigation *state, const Remedy *checker, bool *is_decisive)
{
    const Lane *host = peers_host(&state->peers, state->lane);
    bool is_built;
    *is_decisive = false;
    Cause cause = check_on(state, checker, host, &is_built, is_decisive);
    if (!is_built && host != state->lane && checker->is_portable)
        cause = check_on(state, checker, state->lane, &is_built, is_decisive);
    return cause;
}

// What only the target's own sizes make undefined is a matter of porting, and so no more than a hint.
static void ask_on_own_target(Investigation *state, const Remedy *checker)
{
    if (!checker->is_portable || checker->finds_corruption || is_explained(state) ||
        state->lane == peers_host(&state->peers, state->lane) ||
        !evidence_passes_elsewhere(state->evidence))
        return;
    Cause cause = check_on(state, checker, state->lane, &(bool){0}, &(bool){0});
    if (cause.id)
        cause_suspect(state->arena, &state->after,
                      cause_doubted(&cause, "this machine's build has no such report: look at the "
                                            "widths and signs of the types on that line"));
}

// Many programs that work have some harmless undefined behaviour, so a report names the cause only if
// it is of a decisive kind, or if the failure follows no target.
void ask_checkers(Investigation *state)
{
    const Evidence *evidence = state->evidence;
    bool follows_no_target =
        is_flaky(state) || (evidence->peer_count && !evidence_passes_elsewhere(evidence));
    if (evidence->build_output)
        return;
    for (EACH(const Remedy, checker, state->remedies.items, state->remedies.count)) {
        if (!checker->reports || checker->refines.count ||
            (!checker->decisive && !follows_no_target) ||
            (checker->imports.count && !imports_any(state, &checker->imports)))
            continue;
        bool may_refute =
            checker->finds_corruption && cause_may_be_corruption(cause_so_far(state)->id);
        if (is_explained(state) && !may_refute)
            continue;
        bool is_decisive;
        Cause cause = ask_checker(state, checker, &is_decisive);
        if (!cause.id) {
            ask_on_own_target(state, checker);
        } else if (is_decisive || (follows_no_target && !is_explained(state))) {
            state->shown = cause;
            state->proof = (Proof){PROOF_CHECKER, checker->name};
        } else {
            cause_suspect(state->arena, &state->after,
                          cause_doubted(&cause, "mend that line, and see whether it still fails"));
        }
    }
    apply_rules(state);
}
