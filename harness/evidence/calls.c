#include "evidence/calls.h"

#include <ctype.h>
#include <string.h>

enum { CALL_LIMIT = 2000, TEXT_LIMIT = 200 };

const char *call_plain_name(Arena *arena, const char *name)
{
    char *plain = copy(arena, starts_with(name, "__") ? name + strlen("__") : name);
    for (const char *const *ending = WORDS("_time64", "64"); *ending; ending++)
        if (ends_with(plain, *ending))
            plain[strlen(plain) - strlen(*ending)] = '\0';
    return equal(plain, "mmap2") ? "mmap" : plain;
}

// Every program meets these in its normal course: as it searches for a file, waits, or asks about a stream.
// The last two are qemu's own, for a call that a signal has come before and for a handler's return.
static bool is_routine(const char *error)
{
    return starts_with_any(error, WORDS("Interrupted", "Resource temporarily", "Connection timed",
                                        "Inappropriate ioctl", "Not a tty", "To be restarted",
                                        "Successful exit"));
}

void calls_add(Arena *arena, Calls *calls, const char *line)
{
    const char *open = strchr(line, '('), *start = open, *result = NULL;
    for (const char *at = open; at && (at = strstr(at, ") = ")); at++)
        result = at;
    while (start && start > line && (isalnum((unsigned char)start[-1]) || start[-1] == '_'))
        start--;
    if (start == open || calls->count == CALL_LIMIT)
        return;
    Call call = {.name = call_plain_name(arena, copy_bytes(arena, start, (size_t)(open - start)))};
    const char *words = result && starts_with(result, ") = -1 ") ? strchr(result, '(') : NULL;
    if (words) {
        size_t size = (size_t)(result + 1 - start);
        call.text = printable(arena, start, size < TEXT_LIMIT ? size : TEXT_LIMIT);
        call.error = printable(arena, words + 1, strcspn(words + 1, ")"));
    }
    if (!call.error || !is_routine(call.error))
        *APPEND(arena, calls->items, calls->count) = call;
}

bool calls_have_failure(const Calls *calls)
{
    for (EACH(const Call, call, calls->items, calls->count))
        if (call->error)
            return true;
    return false;
}

static bool worked_there(const Calls *here, const Call *failed, const Calls *there, bool in_step)
{
    size_t earlier = 0, met = 0;
    for (const Call *call = here->items; call < failed; call++)
        earlier += equal(call->name, failed->name);
    for (EACH(const Call, call, there->items, there->count)) {
        if (!equal(call->name, failed->name))
            continue;
        if (in_step && met == earlier)
            return !call->error;
        if (!in_step && call->error)
            return false;
        met++;
    }
    return !in_step && met;
}

const Call *calls_first_refused(const Calls *here, const Calls *there, bool in_step)
{
    for (EACH(const Call, call, here->items, here->count))
        if (call->error && worked_there(here, call, there, in_step))
            return call;
    return NULL;
}
