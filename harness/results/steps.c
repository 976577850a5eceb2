#include "results/steps.h"

#include "base/hash.h"

#include <inttypes.h>
#include <string.h>

enum { DIGITS = 8 };

void steps_add(Text *script, const char *written)
{
    text_format(script, "%08" PRIx32, (uint32_t)hash_text(0, written));
}

static size_t step_count(const Failure *failure)
{
    return failure->script ? strlen(failure->script) / DIGITS : 0;
}

// Stored results may be damaged, or older than the key.
static bool has_script(const Failure *failure)
{
    return failure->step_number && failure->step_number <= step_count(failure);
}

// Among the first `count` steps.
static size_t times_in(const char *script, size_t count, const char *step)
{
    size_t times = 0;
    for (size_t i = 0; i < count; i++)
        times += memcmp(script + i * DIGITS, step, DIGITS) == 0;
    return times;
}

// Steps that are written alike are counted, since nothing else tells which one an edit left.
static bool falls_short(const Failure *failure, const Failure *other)
{
    size_t count = step_count(failure);
    for (size_t i = 0; i < other->step_number; i++) {
        const char *step = other->script + i * DIGITS;
        bool has_passed = i + 1 < other->step_number;
        size_t due = times_in(other->script, i + 1, step),
               done = times_in(failure->script, failure->step_number - has_passed, step);
        if (done < due && done < times_in(failure->script, count, step))
            return true;
    }
    return false;
}

static StepOrder compare_places(const Verdict *was, const Verdict *now)
{
    const Failure *before = &was->failure, *after = &now->failure;
    if (before->step_number == after->step_number)
        return equal(was->step, now->step) ? STEP_SAME : STEP_UNRELATED;
    const char *old = text_or(was->step, before->stage),
               *new = was->step ? now->step : after->stage;
    if (!old || !new || !before->step_number || !after->step_number)
        return STEP_UNRELATED;
    // A step that is the only one of its kind has only moved.
    if (equal(old, new) && !before->occurrence && !after->occurrence)
        return STEP_SAME;
    return after->step_number < before->step_number ? STEP_EARLIER : STEP_LATER;
}

StepOrder steps_compare(const Verdict *was, const Verdict *now)
{
    const Failure *before = &was->failure, *after = &now->failure;
    if (!has_script(before) || !has_script(after) || equal(before->script, after->script))
        return compare_places(was, now);
    if (falls_short(after, before))
        return STEP_EARLIER;
    if (falls_short(before, after))
        return STEP_LATER;
    return equal(was->step, now->step) ? STEP_SAME : compare_places(was, now);
}
