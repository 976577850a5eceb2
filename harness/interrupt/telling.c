#include "explain/cause.h"
#include "interrupt/trial.h"
#include "origins/culprit.h"

#include <inttypes.h>

enum { LEDGER_SLOWDOWN = 2 };

// The instruction, in words. It gives the explanation, if there is one, its origins.
static const char *trace(const Search *search, const Trial *failing, Explanation *explanation)
{
    static const char deed[] = "is not safe to be interrupted after";
    Arena *arena = search->arena;
    const Landings *landings = &failing->landings;
    const char *place = format(arena, "0x%" PRIx64 " in generated code", landings->last.address);
    Lane lane = search->lane;
    if (landings->module) {
        place = culprit_in_file(arena, &lane, landings->module, landings->last.key,
                                format(arena, "`%s` %s", landings->text, deed),
                                explanation ? explanation : &(Explanation){0});
    } else if (explanation && search->quarry->ledger &&
               ledger_start(arena, &lane, search->quarry->ledger, &(Error){0})) {
        Search patient = *search;
        patient.seconds *= LEDGER_SLOWDOWN;
        Landing again = search_try_on(&patient, lane, failing->choice).landings.last;
        Ledger ledger = ledger_read(arena, &lane);
        if (again.key == landings->last.key)
            culprit_at(&ledger, again.address, again.bytes, again.size, deed, explanation);
        ledger_free(&ledger);
    }
    return format(arena, "`%s` at %s", landings->text, place);
}

static Cause cause_of(const Search *search, const char *where, Conclusion conclusion)
{
    Arena *arena = search->arena;
    Cause cause = {cause_name(CAUSE_UNSAFE_INTERRUPTION),
                   "there is a moment at which the program cannot be interrupted",
                   "reorder the code so that the stack pointer, the roots and the unwind rules are "
                   "right after every instruction; or keep the runtime from stopping there",
                   {.arena = arena},
                   .certainty = CERTAINTY_PROVEN};
    strings_add(&cause.evidence,
                format(arena, "it fails when the event '%s' lands %s", search->event, where));
    strings_add(
        &cause.evidence,
        format(arena, "with all else the same, it passed %d runs in which none landed", TRIES));
    if (conclusion == NEEDS_SEVERAL)
        strings_add(&cause.evidence,
                    "it passed with either half of them, so it needs several or it comes and "
                    "goes, and the last need not be the one at fault");
    if (conclusion != FAILS_ANYWHERE)
        return cause;
    strings_add(&cause.evidence, "it also fails at both of two other instructions that were tried");
    cause.summary = "the program cannot be interrupted, at this instruction or at others";
    cause.fix =
        "look at what the event's handler saves, scans and restores, and not at this instruction";
    return cause;
}

void search_tell(const Search *search, const Trial *failing, Conclusion conclusion)
{
    Arena *arena = search->arena;
    Explanation *explanation = &search->found->explanation;
    size_t count = failing->landings.key_count;
    const char *instruction = trace(search, failing, conclusion == NARROWED ? explanation : NULL);
    const char *where = count == 1 ? format(arena, "just after %s", instruction)
                                   : format(arena, "on %zu instructions, of which the last was %s",
                                            count, instruction);
    Cause cause = cause_of(search, where, conclusion);
    explanation->interrupt_at =
        conclusion >= FAILS_ANYWHERE
            ? format(arena, "%s:%" PRIx64, search->event, failing->landings.last.key)
            : search->event;
    if (conclusion != SEEN_ONCE)
        explanation->cause = cause;
    else
        cause_suspect(arena, explanation,
                      cause_doubted(&cause, "that did not happen again, and may have been chance; "
                                            "run it with --repeat"));
    search->found->output = failing->attempt.output;
    search->found->watch =
        (Watch){WATCH_BREACH, format(arena, INTERRUPT_STAGE ": %s, with the event '%s' %s",
                                     failing->attempt.reason, search->event, where)};
}
