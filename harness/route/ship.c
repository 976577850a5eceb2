#include "route/ship.h"

#include "base/clock.h"
#include "base/descriptor.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "route/upload.h"

#include <inttypes.h>
#include <limits.h>

enum { PATIENCE = 3600 };

// It holds the destination.
static const char *mark_path(Arena *arena, const Workspace *workspace)
{
    return channel_mark(arena, workspace->state.link,
                        format(arena, "%s %d", workspace_get(arena, workspace, KEY_SHIPPED),
                               workspace->state.rebuild));
}

// A guest's copy, which goes when the guest does.
static const char *passing_copy(Arena *arena, const Channel *channel, const char *local)
{
    return format(arena, "%s/root-%016" PRIx64, channel->folder, hash_text(0, local));
}

static const char *kept_copy(Arena *arena, const Channel *channel, const char *local, uint64_t key)
{
    return format(arena, "%s/.cache/bringup/roots/%016" PRIx64 "-%016" PRIx64, channel->home,
                  hash_text(0, local), key);
}

const char *ship_destination(Arena *arena, const Workspace *workspace, const Channel *channel)
{
    const char *local = workspace_get(arena, workspace, KEY_SHIPPED), *marked = NULL;
    if (*local)
        marked = file_read(arena, mark_path(arena, workspace), PATH_MAX, NULL, &(Error){0});
    return marked ? marked : passing_copy(arena, channel, local);
}

static bool fill_own_copy(Channel *channel, const Manifest *tree, const char *own, Error *error)
{
    channel_send_text(channel, FRAME_LEASE, own);
    channel_send_text(channel, FRAME_SEED, own);
    channel_send_text(channel, FRAME_PRUNE, own);
    return upload_tree(channel, tree, own, error);
}

// A build is put together in a copy of this connection's own, and takes its shared name only once
// it is whole. Returns the copy to use, or NULL.
static const char *send_to_keep(Arena *arena, Channel *channel, const Manifest *tree,
                                bool is_passing, Error *error)
{
    const char *own = kept_copy(arena, channel, tree->root, hash_text(0, channel->folder));
    const char *shared = kept_copy(arena, channel, tree->root, tree->digest);
    if (is_passing)
        return fill_own_copy(channel, tree, own, error) ? own : NULL;
    Strings found = {.arena = arena};
    channel_send_text(channel, FRAME_LEASE, shared);
    channel_send_text(channel, FRAME_EXISTS, shared);
    if (!channel_sync(channel, &found, error))
        return NULL;
    if (found.count) {
        channel_send_text(channel, FRAME_PRUNE, shared);
        return upload_tree(channel, tree, shared, error) ? shared : NULL;
    }
    // Each tree has a draft of its own, as one that is not published stays in use.
    own = kept_copy(arena, channel, tree->root, hash_text(tree->digest, channel->folder));
    if (!fill_own_copy(channel, tree, own, error))
        return NULL;
    if (manifest_read(arena, tree->root).digest != tree->digest)
        return own;
    Text names = {.arena = arena};
    text_format(&names, "%s%c%s", own, 0, shared);
    channel_send(channel, FRAME_PUBLISH, names.bytes, names.size);
    return channel_sync(channel, NULL, error) ? shared : NULL;
}

static bool send_and_mark(Arena *arena, const Workspace *workspace, Channel *channel, Error *error)
{
    Manifest tree = manifest_read(arena, workspace_get(arena, workspace, KEY_SHIPPED));
    // The builds of a bisection follow one another in one copy, so as not to fill the host's disk.
    bool is_passing = workspace->state.rebuild > 0;
    const char *there = passing_copy(arena, channel, tree.root);
    if (workspace->route->needs_host)
        there = send_to_keep(arena, channel, &tree, is_passing, error);
    else if (!upload_tree(channel, &tree, there, error))
        return false;
    WholeFile mark;
    if (!there || !whole_file_open(arena, &mark, mark_path(arena, workspace), error))
        return false;
    fputs(there, mark.stream);
    return whole_file_commit(&mark, error);
}

bool ship_runtime(Arena *arena, const Workspace *workspace, Channel *channel, Error *error)
{
    if (!*workspace_get(arena, workspace, KEY_SHIPPED) || path_exists(mark_path(arena, workspace)))
        return true;
    if (settings_flag(&workspace->settings, KEY_ROOT_STAYS_HERE))
        return true;
    channel->deadline = clock_now() + PATIENCE;
    int lock = file_lock(path_join(arena, workspace->state.link, "shipping"), PATIENCE, error);
    if (lock < 0)
        return false;
    Arena scratch = {0};
    bool good = true;
    if (!path_exists(mark_path(arena, workspace)))
        good = send_and_mark(&scratch, workspace, channel, error);
    arena_free(&scratch);
    close_descriptor(&lock);
    return good;
}
