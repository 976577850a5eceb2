// Calls that the kernel or libc refused.
#include "explain/rules.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { PROTECT_EXECUTE = 4 };

uint64_t call_argument(const FailedCall *call, size_t index)
{
    return index < call->arguments.count ? strtoull(call->arguments.items[index], NULL, 0) : 0;
}

static bool faulted_on_mapping(Scene *scene, const FailedCall *call)
{
    uint64_t address = scene->pc;
    if (!scene->astray && !data_address(scene, &address))
        return false;
    // MAP_FAILED is -1, so an offset from it wraps round.
    return starts_with(call->name, "mmap")
               ? (uint32_t)(address + 1) < NULL_PAGE
               : address - call_argument(call, 0) < call_argument(call, 1);
}

bool failure_follows_mapping(Scene *scene, const FailedCall *call, const char *words)
{
    return scene->faulted ? faulted_on_mapping(scene, call) : gave_up_with(scene, words);
}

static bool writes_through_to_file(const FailedCall *call)
{
    enum { PROTECT_WRITE = 2, SHARED = 1 };
    if (!starts_with(call->name, "mmap") || call->arguments.count < 5 ||
        (int)call_argument(call, 4) < 0)
        return false;
    return (call_argument(call, 2) & PROTECT_WRITE || strstr(call->arguments.items[2], "WRITE")) &&
           (call_argument(call, 3) & SHARED || strstr(call->arguments.items[3], "SHARED"));
}

// As PaX, SELinux and seccomp do.
bool mapping_forbidden(Scene *scene)
{
    const Evidence *evidence = scene->evidence;
    for (size_t i = evidence->failed_call_count; i--;) {
        const FailedCall *call = &evidence->failed_calls[i];
        if (*call->name != 'm' || call->arguments.count < 3 ||
            !(equal(call->error, "EACCES") || equal(call->error, "EPERM")) ||
            !failure_follows_mapping(scene, call,
                                     "denied|permitted|EACCES|EPERM|errno|mprotect|mmap|protect|"
                                     "commit|executable"))
            continue;
        // A file that was opened for reading alone cannot be mapped for writing on any system.
        if (evidence_fails_everywhere(evidence) ||
            (writes_through_to_file(call) && !evidence_passes_elsewhere(evidence)))
            return false;
        observe(scene, "%s(%s) failed with %s", call->name,
                strings_join(scene->arena, &call->arguments, ", "), call->error);
        if (call_argument(call, 2) & PROTECT_EXECUTE || strstr(call->arguments.items[2], "EXEC"))
            return blame(
                scene, CAUSE_WRITABLE_CODE_REFUSED,
                "the system does not let memory that was writable become code",
                "map the code twice, once to write and once to run; or ask for the right "
                "when mapping (PROT_MPROTECT on NetBSD), or exempt the program (paxctl +m)");
        return blame(scene, CAUSE_SYSTEM_CALL_REFUSED,
                     "the system refused to give a mapping that protection",
                     "ask when mapping for all that it will need (PROT_MPROTECT on NetBSD), or map "
                     "it afresh with MAP_FIXED");
    }
    return false;
}

static bool is_named_in(Scene *scene, const char *words, const Call *call)
{
    return strstr(words, call->error) ||
           line_matching(scene, words, format(scene->arena, "\\b%s\\b", call->name));
}

// Programs try many things that they can do without. This one was its last call, or it said so, or it
// then used the result as a pointer.
static bool failure_follows(Scene *scene, const Calls *calls, const Call *call, bool in_step)
{
    uint64_t address;
    if (!scene->faulted && is_named_in(scene, scene->last_words, call))
        return true;
    if (!in_step || call != &calls->items[calls->count - 1] || scene->evidence->hung_after)
        return false;
    if (scene->faulted)
        return data_address(scene, &address) && (uint32_t)(address + 1) < NULL_PAGE;
    return !*scene->last_words;
}

static bool blame_refusal(Scene *scene, const Peer *peer, const Calls *calls, const Call *call,
                          bool in_step)
{
    observe(scene, "%s failed here, with \"%s\"; on %s it works", call->text, call->error,
            peer->target);
    if (equal(call->error, strerror(ENOENT)))
        doubt(scene, "check that the file is there, since it may only be missing on this target");
    else if (!failure_follows(scene, calls, call, in_step))
        doubt(scene, "check what the program does when that call fails");
    return blame(
        scene, CAUSE_SYSTEM_CALL_REFUSED,
        format(scene->arena, "this target refuses a call to %s that another accepts", call->name),
        "check each argument against this target's own headers, since constants, limits and "
        "layouts differ%s",
        scene->evidence->route->is_emulated
            ? "; qemu lacks some calls, which `bringup run --confirm` would show"
            : "");
}

// No system has that much, so the fault is in the size and not in the system.
static bool asks_too_much(const Call *call)
{
    const uint64_t all_there_is = (uint64_t)1 << 47;
    for (const char *at = call->text; strstr(call->name, "alloc") && (at = strpbrk(at, "(,")); at++)
        if (strtoull(at + 1, NULL, 0) >= all_there_is)
            return true;
    return false;
}

bool call_refused(Scene *scene)
{
    const Evidence *evidence = scene->evidence;
    for (EACH(const Peer, peer, evidence->peers, evidence->peer_count)) {
        const Call *call =
            calls_first_refused(&evidence->library_calls, &peer->library_calls, true);
        if (call)
            return !asks_too_much(call) &&
                   blame_refusal(scene, peer, &evidence->library_calls, call, true);
        call = calls_first_refused(&evidence->system_calls, &peer->system_calls, false);
        if (call)
            return blame_refusal(scene, peer, &evidence->system_calls, call, false);
    }
    return false;
}
