#include "setup/guest.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/process.h"
#include "setup/inventory.h"

#include <string.h>

enum { PATIENCE = 3600, ORIGIN_LIMIT = 1 << 16 };

bool guest_has_builder(Arena *arena, const Lane *lane)
{
    return *lane_get(arena, lane, KEY_GUEST) && *lane_get(arena, lane, KEY_GUEST_BUILDER);
}

// The file has the release and the mirror, a line each.
static GuestOrigin last_origin(Arena *arena, const Lane *lane, const char *path)
{
    const char *text = file_read(arena, path, ORIGIN_LIMIT, NULL, &(Error){0});
    Strings lines = split(arena, text_or(text, ""), "\n");
    if (lines.count == 2)
        return (GuestOrigin){lines.items[0], lines.items[1]};
    return (GuestOrigin){lane_get(arena, lane, KEY_RELEASE), lane_get(arena, lane, KEY_MIRROR)};
}

static bool check_origin(Arena *arena, GuestOrigin *origin, Error *error)
{
    if (!*origin->release || *origin->release == '.' || strpbrk(origin->release, "/ \t\n"))
        return fail(error, "'%s' is not a release; give its number, as in --release 10.1",
                    origin->release);
    if (is_folder(origin->mirror))
        origin->mirror = format(arena, "file://%s", path_real(arena, origin->mirror));
    if (!strstr(origin->mirror, "://") || strchr(origin->mirror, '\n'))
        return fail(error, "the mirror '%s' is neither a URL nor a folder; correct --mirror",
                    origin->mirror);
    return true;
}

static bool run_builder(Arena *arena, const Lane *lane, GuestOrigin origin, const char *draft,
                        Error *error)
{
    const char *downloads = format(arena, "%s/downloads/%s", lane_get(arena, lane, KEY_CACHE),
                                   lane_get(arena, lane, KEY_OS));
    Command command = {.argv = WORDS(lane_get(arena, lane, KEY_GUEST_BUILDER), downloads,
                                     origin.release, origin.mirror),
                       .folder = draft,
                       .seconds = PATIENCE};
    Outcome outcome;
    if (!folder_make(draft, error))
        return false;
    if (!process_run(arena, &command, &outcome, error))
        return false;
    if (outcome_succeeded(&outcome))
        return true;
    const char *said = trim(copy(arena, printable(arena, outcome.output, outcome.output_size)));
    bool explained = outcome.ending == EXITED && *said;
    return fail(error, "cannot make the guest of %s: %s", lane->target->name,
                explained ? said : outcome_describe(arena, &outcome));
}

static bool put_in_place(Arena *arena, const char *draft, const char *folder, GuestOrigin origin,
                         Error *error)
{
    const char *mark = format(arena, "%s.done", folder);
    const char *lines = format(arena, "%s\n%s\n", origin.release, origin.mirror);
    remove_tree(mark);
    remove_tree(folder);
    if (!file_move(draft, folder, error))
        return false;
    if (!file_write(format(arena, "%s.origin", folder), lines, strlen(lines), error))
        return false;
    return inventory_write(folder, mark, false, error);
}

static bool build_if_needed(Arena *arena, const Lane *lane, GuestOrigin asked, Announce *announce,
                            Error *error)
{
    const char *folder = lane_get(arena, lane, KEY_GUEST);
    GuestOrigin last = last_origin(arena, lane, format(arena, "%s.origin", folder));
    GuestOrigin origin = {asked.release ? asked.release : last.release,
                          asked.mirror ? asked.mirror : last.mirror};
    if (!check_origin(arena, &origin, error))
        return false;
    bool is_made = is_folder(folder) && is_file(format(arena, "%s.done", folder));
    if (is_made && equal(origin.release, last.release) && equal(origin.mirror, last.mirror))
        return true;
    announce(format(arena, "making a guest for %s from release %s at %s", lane->target->name,
                    origin.release, origin.mirror));
    const char *draft = format(arena, "%s.draft", folder);
    remove_tree(draft);
    bool good = run_builder(arena, lane, origin, draft, error);
    if (good)
        good = put_in_place(arena, draft, folder, origin, error);
    remove_tree(draft);
    return good;
}

bool guest_build(Arena *arena, const Lane *lane, GuestOrigin asked, Announce *announce,
                 Error *error)
{
    if (!guest_has_builder(arena, lane) || (lane->unavailable && !lane->needs_setup))
        return true;
    const char *folder = lane_get(arena, lane, KEY_GUEST);
    if (!folder_make(path_folder(arena, folder), error))
        return false;
    int lock = file_lock(format(arena, "%s.lock", folder), PATIENCE, error);
    if (lock < 0)
        return false;
    bool good = build_if_needed(arena, lane, asked, announce, error);
    close_descriptor(&lock);
    return good;
}
