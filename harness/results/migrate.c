#include "results/migrate.h"

#include <string.h>

// A cell that was stored without the key "manner" has only its reason to tell how it failed.
static Failure infer_failure(Arena *arena, const json_t *json, Status status)
{
    const char *reason = json_get_text(json, "reason", "");
    if (!status_blocks(status) || status == STATUS_BLOCKED)
        return (Failure){0};
    if (status == STATUS_TIMEOUT || starts_with(reason, "still running after "))
        return (Failure){.manner = MANNER_HANG};
    if (starts_with(reason, "SIG"))
        return (Failure){MANNER_CRASH, .signal = copy_bytes(arena, reason, strcspn(reason, " :;"))};
    if (json_is_true(json_object_get(json, "build_failed")))
        return (Failure){.manner = MANNER_BUILD};
    const char *ending = strstr(reason, "(exit status ");
    if (!ending)
        return (Failure){0};
    return (Failure){MANNER_WRONG,
                     .ending = copy_bytes(arena, ending + 1, strcspn(ending + 1, ")"))};
}

// A sweep's failed program was BLOCKED by the first that shrank alike, and had no manner of its own.
static void unblock_program(Result *result)
{
    Verdict *verdict = &result->verdict;
    const char *fault = result->finding.fault;
    Manner manner = MANNER_WRONG;
    for (Manner each = MANNER_WRONG; each < MANNER_COUNT; each++)
        if (starts_with(fault, manner_name(each)))
            manner = each;
    result->explanation.like = verdict->rung;
    verdict->rung = NULL;
    verdict->status = manner == MANNER_HANG ? STATUS_TIMEOUT : STATUS_FAIL;
    verdict->failure.manner = manner;
}

void migrate_result(Arena *arena, const json_t *json, Result *result)
{
    Verdict *verdict = &result->verdict;
    if (!verdict->failure.manner && verdict->status != STATUS_UNRESOLVED)
        verdict->failure = infer_failure(arena, json, verdict->status);
    // That was the status of a program that failed only in its batch.
    if (verdict->status == STATUS_UNRESOLVED && result->finding.fault)
        unblock_program(result);
    if (verdict->status != STATUS_BLOCKED || !verdict->rung)
        return;
    if (result->finding.fault)
        unblock_program(result);
    else if (starts_with(verdict->rung, format(arena, "%s#", result->name)))
        verdict->follows_parts = true;
}

bool migrate_hides_parts(const Result *holder)
{
    const Verdict *verdict = &holder->verdict;
    return verdict->failure.manner == MANNER_WRONG && !verdict->failure.step_number &&
           !verdict->follows_parts && verdict->step;
}

void migrate_compare_flags(const Results *a, const Results *b, Strings *differences)
{
    static const char *const flags[] = {"--cflags",      "--feature",      "--timeout",
                                        "--repeat",      "--memory-limit", "--folder-limit",
                                        "--runtime-root"};
    Arena *arena = differences->arena;
    for (size_t i = 0; i < COUNT(flags); i++)
        if (!equal(results_flag(arena, a, flags[i]), results_flag(arena, b, flags[i])))
            strings_add(differences, flags[i]);
}

// These causes can only come of a fault. A runtime's handler may turn one into an abort.
const char *migrate_known_signals(const KnownFailure *entry)
{
    const char *cause = entry->cause;
    if (cause && starts_with(cause, "SIG"))
        return cause;
    bool is_fault = equal(cause, "null-dereference") || equal(cause, "stack-overflow") ||
                    equal(cause, "illegal-instruction");
    return is_fault && equal(entry->runtime, "c") ? "SIGSEGV SIGBUS SIGILL" : NULL;
}

// `cause = none` is a wrong answer, unless the reason is still that of a failure of another manner.
unsigned migrate_known_manners(const KnownFailure *entry)
{
    if (equal(entry->cause, "timeout"))
        return 1U << MANNER_HANG;
    if (!equal(entry->cause, "none"))
        return ~0U;
    unsigned manners = starts_with(entry->reason, "the build failed") ? 0 : 1U << MANNER_WRONG;
    if (strstr(entry->reason, "the build failed") || strstr(entry->reason, "RUN at line"))
        manners |= 1U << MANNER_BUILD;
    if (strstr(entry->reason, " MiB"))
        manners |= 1U << MANNER_LIMIT;
    return manners;
}

// Such an entry dates from when the programs of a sweep's cell were not stored one by one.
bool migrate_known_covers_sweep(const char *step, const char *sweep)
{
    return step && equal(step, sweep);
}
