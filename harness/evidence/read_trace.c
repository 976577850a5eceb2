// Respells other tracers' lines as strace's, which calls_read() takes.
#include "evidence/read_text.h"

#include "evidence/record.h"

#include <stdlib.h>
#include <string.h>

enum { PENDING_SLOTS = 1024 };

typedef struct {
    const char *begun[PENDING_SLOTS]; // by process: a call whose result is still to come
    Text calls;
    bool recognised;
} Trace;

static const char **begun_by(Trace *trace, const char *line)
{
    const char *number = starts_with(line, "[pid") ? line + strlen("[pid") : line;
    char *end;
    unsigned long process = strtoul(number, &end, 10);
    // A time is no process.
    return &trace->begun[*end == ':' || *end == '.' ? 0 : process % PENDING_SLOTS];
}

// kdump has a line each for the call, the path and the result: "12 1 ls CALL  open(0x1000,0)".
static const char *from_ktrace(Arena *arena, const char *line, const char **begun)
{
    const char *call = text_after(line, " CALL "), *path = text_after(line, " NAMI "),
               *result = text_after(line, " RET ");
    if (call)
        *begun = skip_space(call);
    else if (path && *begun)
        *begun = format(arena, "%.*s(%s)", (int)strcspn(*begun, "("), *begun, skip_space(path));
    if (call || path || !result || !*begun)
        return call || path ? "" : line;
    const char *code = text_after(result, " errno ");
    line = format(arena, "%s = %s%s", *begun, code ? "-1 errno=" : "0", code ? code : "");
    *begun = NULL;
    return line;
}

// AIX's truss has `kopen("x", O_RDONLY)  Err#2  ENOENT`, and FreeBSD's `ERR#2 'No such file'`.
static const char *from_truss(Arena *arena, const char *line)
{
    const char *failure = strstr(line, "Err#"), *close = strrchr(line, ')');
    const char *kernel = strstr(line, "kopen(");
    failure = failure ? failure : strstr(line, "ERR#");
    if (failure && close)
        line = format(arena, "%.*s = -1 errno=%s", (int)(failure - line), line, failure + 4);
    else if (close && close[1] == '\t' && starts_with(skip_space(close + 1), "= "))
        line = format(arena, "%.*s %s", (int)(close + 1 - line), line, skip_space(close + 1));
    return kernel && strstr(line, "kopen(") ? strstr(line, "kopen(") + 1 : line;
}

static const char *joined(Arena *arena, const char *line, const char **begun)
{
    const char *cut = strstr(line, "<unfinished ...>"), *rest = text_after(line, " resumed>");
    if (cut)
        *begun = copy_bytes(arena, line, (size_t)(cut - line));
    if (cut || !rest)
        return cut ? "" : line;
    line = *begun ? format(arena, "%s%s", *begun, rest) : "";
    *begun = NULL;
    return line;
}

static void read_ending(Evidence *evidence, const char *line)
{
    const char *signal = text_after(line, "+++ killed by "),
               *status = text_after(line, "exit_group(");
    signal = signal ? signal : text_after(line, "uncaught target signal ");
    const char *name = signal ? signal_spelt(evidence->arena, signal) : NULL;
    if (name && !evidence->signal)
        evidence->signal = name;
    if (name)
        evidence->ending = name;
    else if (status)
        evidence->ending = format(evidence->arena, "exit status %ld", strtol(status, NULL, 10));
    const char *program = text_after(line, "execve(\"");
    if (program && !evidence->argv.count)
        strings_add(&evidence->argv, copy_bytes(evidence->arena, program, strcspn(program, "\"")));
}

// Source code can look like any call, but seldom like one of these with a number for its result.
static bool is_system_call(const char *line)
{
    static const char *const common[] = {"open(",  "openat(",   "execve(", "mmap(",  "mmap2(",
                                         "read(",  "mprotect(", "write(",  "close(", "brk(",
                                         "futex(", "munmap(",   "access("};
    const char *result = ends_with(line, ";") ? NULL : strstr(line, " = ");
    for (size_t i = 0; result && result[3] && i < COUNT(common); i++) {
        const char *call = strstr(line, common[i]);
        if (call && call < result && strchr("-0123456789", result[3]))
            return true;
    }
    return false;
}

bool trace_read(Evidence *evidence, const Strings *lines)
{
    Arena *arena = evidence->arena;
    Trace trace = {.calls.arena = arena};
    for (size_t i = 0; i < lines->count; i++) {
        const char *line = lines->items[i], **begun = begun_by(&trace, line);
        line = from_truss(arena, from_ktrace(arena, joined(arena, line, begun), begun));
        trace.recognised =
            trace.recognised || is_system_call(line) || strstr(line, "+++ killed by");
        text_format(&trace.calls, "%s\n", line);
    }
    if (!trace.recognised)
        return false;
    for (size_t i = 0; i < lines->count; i++)
        read_ending(evidence, lines->items[i]);
    calls_read(evidence, trace.calls.bytes, -1);
    return true;
}
