#include "sweep/generator.h"

#include "base/signals.h"
#include "sweep/transcript.h"

#include <string.h>

bool answer_is_failure(Answer answer)
{
    return answer.kind >= CHECK_WRONG;
}

static const char *text_after(const Strings *lines, const char *mark)
{
    for (size_t i = 0; i < lines->count; i++)
        if (starts_with(lines->items[i], mark))
            return lines->items[i] + strlen(mark);
    return NULL;
}

Answer answer_from_ending(Arena *arena, const Strings *lines, int status, const char *when)
{
    const char *thrown = text_after(lines, "error "), *refusal = text_after(lines, "unsupported ");
    if (status == ENDED_HANGING)
        return (Answer){CHECK_HUNG, .detail = format(arena, "it hung%s", when)};
    if (status > ENDED_BY_SIGNAL) {
        const char *name = signal_name(arena, status - ENDED_BY_SIGNAL);
        return (Answer){CHECK_CRASHED, format(arena, "%s%s", name, when), .signal = name};
    }
    if (thrown)
        return (Answer){CHECK_THREW, .detail = thrown};
    if (refusal && status <= 0)
        return (Answer){CHECK_REFUSED, .detail = refusal};
    if (status == ENDED_EARLY)
        return (Answer){CHECK_CRASHED, .detail = format(arena, "exit status 0%s",
                                                        *when ? when : " with more to run")};
    if (status || *when)
        return (Answer){CHECK_CRASHED, .detail = format(arena, "exit status %d%s", status, when)};
    return (Answer){CHECK_HOLDS, .is_interpreted = strings_have(lines, "interpreted")};
}

void add_commented(Text *out, const char *comment, const char *mark, const char *text)
{
    char *cursor = copy(out->arena, text);
    for (const char *line; (line = next_line(&cursor));)
        text_format(out, "%s%s%s%s\n", comment, mark, *line ? " " : "", line);
}
