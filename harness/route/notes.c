#include "route/notes.h"

#include "base/file.h"

#include <stdlib.h>
#include <string.h>

enum { SIZE_LIMIT = 16 << 20, REASON_LIMIT = 2000 };

void notes_add(const char *path, const char *kind, const char *text)
{
    Arena scratch = {0};
    char *line = format(&scratch, "%s %s\n", kind, text);
    for (char *at = line; (at = strchr(at, '\n')) && at[1];)
        *at = ' ';
    file_append(path, line);
    arena_free(&scratch);
}

static void begin_step(Notes *notes, const char *number)
{
    notes->step = (int)strtol(number, NULL, 10);
    notes->signal = notes->pc = notes->wrong = notes->expected = NULL;
    notes->build_failed = false;
}

static void take(Notes *notes, const char *kind, const char *text)
{
    static const char *const overrides[] = {"", "unsupported", "trouble", "built"};
    for (Override each = 1; each < COUNT(overrides) && !notes->override; each++)
        if (equal(kind, overrides[each])) {
            notes->override = each;
            notes->reason = *text ? text : kind;
        }
    if (equal(kind, "step"))
        begin_step(notes, text);
    else if (equal(kind, "over-limit"))
        notes->excess = text;
    else if (equal(kind, "leak") && !notes->leak)
        notes->leak = text;
    else if (equal(kind, "unchecked"))
        notes->unchecked = text;
    else if (equal(kind, "child"))
        notes->started_child = true;
    else if (equal(kind, "run"))
        notes->last_run = notes->step;
    else if (equal(kind, "build-failed"))
        notes->build_failed = true;
    // A writer whose reader has had enough is not what went wrong.
    else if (equal(kind, "signal") && !equal(text, "SIGPIPE"))
        notes->signal = text;
    else if (equal(kind, "pc"))
        notes->pc = text;
    else if (equal(kind, "wrong"))
        notes->wrong = text;
    else if (equal(kind, "expected"))
        notes->expected = text;
    else if (equal(kind, "witness"))
        strings_add(&notes->witnessed, text);
    else if (equal(kind, "module"))
        strings_add(&notes->modules, text);
}

Notes notes_read(Arena *arena, const char *path)
{
    Notes notes = {.modules.arena = arena, .witnessed.arena = arena, .last_run = -1};
    Error error;
    char *cursor = file_read(arena, path, SIZE_LIMIT, NULL, &error);
    // With nothing to note there is no file. Unread notes might have changed the verdict.
    if (!cursor && error.kind != ERROR_MISSING_FILE)
        take(&notes, "trouble", copy(arena, error.text));
    for (char *line; cursor && (line = next_line(&cursor));) {
        if (strlen(line) > REASON_LIMIT)
            line[REASON_LIMIT] = '\0';
        char *text = line + strcspn(line, " ");
        if (*text)
            *text++ = '\0';
        take(&notes, line, text);
    }
    return notes;
}
