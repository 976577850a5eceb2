#include "results/known_match.h"

#include <string.h>

enum { MESSAGE_LIMIT = 200 };

// The first line of the output that reports an error, or else its last.
static const char *message_of(Arena *arena, const char *output)
{
    Strings lines = split(arena, output, "\n");
    const char *message = "";
    for (size_t i = 0; i < lines.count && !strstr(message, "error:"); i++)
        if (*skip_space(lines.items[i]))
            message = first_line(arena, lines.items[i]);
    if (strlen(message) > MESSAGE_LIMIT)
        return format(arena, "%.*s...", MESSAGE_LIMIT, message);
    return message;
}

static const char *step_of(Arena *arena, const Verdict *verdict)
{
    // A RUN line goes by its command, which stays the same when lines are added above it.
    const char *step = verdict->step ? verdict->step : verdict->failure.stage;
    return step ? known_spelling(arena, step) : NULL;
}

KnownFailure known_describe(Arena *arena, const Verdict *verdict)
{
    const char *reason = verdict->explanation.cause.summary;
    if (!reason) {
        const char *message = message_of(arena, verdict->output);
        reason = format(arena, "%s%s%s", first_line(arena, verdict->reason ? verdict->reason : ""),
                        *message ? ": " : "", message);
    }
    return (KnownFailure){.cause = verdict_label(verdict),
                          .manner = manner_name(verdict->failure.manner),
                          .step = step_of(arena, verdict),
                          .reason = known_spelling(arena, first_line(arena, reason))};
}

// `cause = none` with no manner means a wrong answer, unless the entry's reason is still the one
// that `bringup known` copied from a failure of another manner.
static bool fits_bare_entry(Arena *arena, const KnownFailure *known, const Verdict *verdict)
{
    if (verdict->failure.manner == MANNER_WRONG)
        return !starts_with(known->reason, "the build failed");
    const char *reason = verdict->reason;
    return strstr(known->reason, copy_bytes(arena, reason, strcspn(reason, ";\n"))) != NULL;
}

static bool names_a_cause(const KnownFailure *known)
{
    const char *cause = known->cause;
    return !equal(cause, "none") && !equal(cause, "timeout") && !starts_with(cause, "SIG");
}

// Without evidence, only a symptom can be checked. A runtime's handler may turn a fault into an abort.
static bool may_have_cause(const KnownFailure *known, const Verdict *verdict)
{
    const char *signal = verdict->failure.signal;
    bool is_fault =
        strstr("null-dereference stack-overflow illegal-instruction", known->cause) != NULL;
    return !is_fault || !equal(known->runtime, "c") ||
           (signal && strstr("SIGSEGV SIGBUS SIGILL", signal));
}

// A deeper cause may have been found for the same failure. An entry with no manner dates from
// before there were experiments, and so may name only the signal.
static bool fits_cause(const KnownFailure *known, const Verdict *verdict)
{
    const Explanation *explanation = &verdict->explanation;
    if (equal(known->cause, verdict_label(verdict)) ||
        equal(known->cause, explanation->cause.symptom))
        return true;
    for (EACH(const Suspect, suspect, explanation->suspects, explanation->suspect_count))
        if (equal(known->cause, suspect->id))
            return true;
    if (verdict->is_unexamined && names_a_cause(known))
        return may_have_cause(known, verdict);
    Verdict bare = {verdict->status, .failure = verdict->failure};
    return !known->manner && explanation->experiment_count &&
           equal(known->cause, verdict_label(&bare));
}

const char *known_mismatch(Arena *arena, const KnownFailure *known, const Verdict *verdict)
{
    const char *cause = verdict_label(verdict), *manner = manner_name(verdict->failure.manner);
    const char *step = step_of(arena, verdict);
    if (known->cause && !fits_cause(known, verdict))
        return format(arena, "its cause was %s and is now %s", known->cause, cause);
    if (!manner)
        return NULL;
    if (known->manner && !equal(known->manner, manner))
        return format(arena, "its manner was %s and is now %s", known->manner, manner);
    if (known->step && step && !equal(known->step, step))
        return format(arena, "it failed at another step, '%s'", known->step);
    if (!known->manner && equal(known->cause, "none") && !fits_bare_entry(arena, known, verdict))
        return format(arena, "its entry does not say 'manner = %s'", manner);
    return NULL;
}
