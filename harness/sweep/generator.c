#include "sweep/generator.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/signals.h"
#include "run/cell.h"
#include "sweep/comment.h"
#include "sweep/transcript.h"

#include <inttypes.h>
#include <string.h>

size_t check_weight(Check check)
{
    enum { BYTES_A_UNIT = 700 };
    return 1 + strcspn(check.text, "|") / BYTES_A_UNIT;
}

Check check_copy(Arena *arena, Check check)
{
    check.text = copy(arena, check.text);
    return check;
}

const char *check_describe(const Generator *generator, Arena *arena, Check check,
                           const char *detail)
{
    const char *reason = generator->describe(generator, arena, check, detail);
    return check.regime ? format(arena, "%s, under the regime %s", reason, check.regime) : reason;
}

Reproducer checks_reproducer(const Generator *generator, Arena *arena, Checks checks)
{
    const char *regime = checks.items[checks.count - 1].regime;
    Reproducer plain = generator->write_reproducer(generator, arena, checks);
    if (!regime)
        return plain;
    const char *line = commented(arena, generator->language, format(arena, "REGIME: %s", regime));
    return (Reproducer){format(arena, "%s-%s", regime, plain.name),
                        format(arena, "%s%s", line, plain.text)};
}

const char *steered_name(Arena *arena, const char *name, Check steered)
{
    const char *mark = strstr(name, STEERED_MARK);
    int length = (int)(mark ? (size_t)(mark - name) : strlen(name));
    return format(arena, "%.*s" STEERED_MARK "%08" PRIx32, length, name,
                  (uint32_t)hash_text(0, steered.text));
}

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
    if (status > ENDED_BY_SIGNAL && status <= ENDED_BY_SIGNAL + SIGRTMAX) {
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

Strings bench_run(Arena *arena, const Bench *bench, Reproducer file, const char *script)
{
    Case subject = {.path = path_join(arena, bench->folder, file.name),
                    .name = file.name,
                    .regime = bench->regime};
    CellOptions options = {bench->folder, DEFAULT_TIMEOUT, .keep = true};
    Error unreported; // what was not run tells nothing
    case_parse(arena, &subject, copy(arena, script));
    if (!folder_make(bench->folder, &unreported) ||
        !file_write(subject.path, file.text, strlen(file.text), &unreported))
        return (Strings){.arena = arena};
    Result run = cell_run_isolated(arena, &(Cell){&subject, .lane = bench->lane}, &options);
    return split(arena, result_file(arena, &run, "seen"), "\r\n");
}
