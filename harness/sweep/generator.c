#include "sweep/generator.h"

#include "base/signals.h"

#include <signal.h>
#include <string.h>

enum { SIGNALLED_STATUS = 128 };

bool answer_is_failure(Answer answer)
{
    return answer.kind >= CHECK_WRONG;
}

Answer answer_from_ending(Arena *arena, const Strings *lines, int status, const char *when)
{
    for (size_t i = 0; i < lines->count; i++) {
        if (starts_with(lines->items[i], "unsupported "))
            return (Answer){CHECK_REFUSED, .detail = lines->items[i] + strlen("unsupported ")};
        if (starts_with(lines->items[i], "error "))
            return (Answer){CHECK_THREW, .detail = lines->items[i] + strlen("error ")};
    }
    if (status == SIGNALLED_STATUS + SIGALRM)
        return (Answer){CHECK_HUNG, .detail = format(arena, "it hung%s", when)};
    if (status > SIGNALLED_STATUS)
        return (Answer){
            CHECK_CRASHED,
            .detail = format(arena, "%s%s", signal_name(arena, status - SIGNALLED_STATUS), when)};
    if (status || *when)
        return (Answer){CHECK_CRASHED, .detail = format(arena, "exit status %d%s", status, when)};
    return (Answer){CHECK_HOLDS, .detail = NULL};
}

// Emulated runtimes now and then die as they start, so a process with no check is tried again.
const char *batch_script(Arena *arena, const char *exec, size_t count, size_t most_crashes)
{
    return format(arena,
                  "RUN: for ((next = 0, idle = 0, crashes = 0; next < %zu; )); do \\\n"
                  "RUN:   if test $crashes -ge %zu; then echo given up >> seen; break; fi; \\\n"
                  "RUN:   %s $next > part 2>&1; status=$?; \\\n"
                  "RUN:   crashes=$((crashes + (status == %d ? 10 : 1))); \\\n"
                  "RUN:   printf '\\nstatus %%%%d\\n' $status >> part; cat part >> seen; \\\n"
                  "RUN:   last=$(grep -a '^begin [0-9]*$' part | tail -n 1 | cut -c 7-); \\\n"
                  "RUN:   if test \"${last:--1}\" -ge $next; then next=$((last + 1)) idle=0; \\\n"
                  "RUN:   elif test $((++idle)) = 3; then cat part; exit 1; fi; done",
                  count, most_crashes, exec, SIGNALLED_STATUS + SIGALRM);
}

void add_commented(Text *out, const char *comment, const char *mark, const char *text)
{
    char *cursor = copy(out->arena, text);
    for (const char *line; (line = next_line(&cursor));)
        text_format(out, "%s%s%s%s\n", comment, mark, *line ? " " : "", line);
}
