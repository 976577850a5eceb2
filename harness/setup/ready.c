#include "setup/ready.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/signals.h"
#include "route/remote.h"

static const char *console_path(Arena *arena, const Lane *lane, const char *folder)
{
    if (!folder || !lane->route->boots_guest)
        return NULL;
    const char *path = format(arena, "%s/cells/%s/console.log", folder, lane->target->name);
    // If this fails, the link keeps the console in its own folder.
    Error ignored;
    if (!folder_make(path_folder(arena, path), &ignored) || !file_write(path, "", 0, &ignored))
        return NULL;
    return path;
}

// The agent is built by the target's own compiler, whatever a variant or --cflags makes of %cc.
static bool open_link(const Suite *suite, LaneOptions options, Lane *lane, const char *folder,
                      Readiness *readiness, Error *error)
{
    Lane *plain = arena_alloc(suite->arena, sizeof *plain);
    Link link;
    options.cflags = options.cc = NULL;
    if (!lane_make(suite, lane->target, "c", &options, plain, error))
        return false;
    const char *console = console_path(suite->arena, lane, folder);
    if (!link_open(suite->arena, &plain->settings, console, &link, error))
        return false;
    *APPEND(suite->arena, readiness->links, readiness->count) = link;
    lane->state.link = link.folder;
    return true;
}

// A runtime that is neither sent nor given a root may be below any of the host's prefixes.
static void find_prefix(Arena *arena, const Workspace *workspace, const Hold *hold, Lane *lane)
{
    Strings prefixes = settings_words(arena, &lane->settings, KEY_HOST_PREFIXES);
    if (settings_find(&lane->settings, KEY_ROOT) || !*lane_get(arena, lane, KEY_BINARY))
        return;
    for (size_t i = 0; i < prefixes.count; i++) {
        Settings tried = settings_copy(arena, &lane->settings);
        settings_set(arena, &tried, KEY_ROOT, prefixes.items[i]);
        bool found = remote_exists(arena, workspace, hold, settings_get(arena, &tried, KEY_BINARY));
        // If none has it, the first is the one to name.
        if (found || !i)
            settings_set(arena, &lane->settings, KEY_ROOT, prefixes.items[i]);
        if (found)
            return;
    }
}

static void check_host(Arena *arena, Lane *lane)
{
    Workspace workspace = workspace_make(arena, lane, "/", "");
    Hold hold;
    Error error;
    if (!remote_hold(arena, &workspace, &hold, &error)) {
        if (hold.channel->loss != LOSS_CLOSED && hold.channel->loss != LOSS_SILENT)
            lane->trouble = copy(arena, error.text);
        return;
    }
    lane->host_uname = hold.channel->uname;
    find_prefix(arena, &workspace, &hold, lane);
    const char *binary = lane_get(arena, lane, KEY_BINARY), *name = lane->runtime->name;
    if (*binary && !remote_exists(arena, &workspace, &hold, binary))
        lane->unavailable = format(arena,
                                   "the host has no %s; give --runtime-root %s=PREFIX to send "
                                   "a build there, or %s=host:PREFIX for one that is there",
                                   binary, name, name);
    channel_close(hold.channel);
}

static bool is_remote_and_sound(const Lane *lane)
{
    return lane->route->is_remote && !lane->unavailable && !lane->trouble && !signals_interrupted();
}

static void start_audit(Arena *arena, Lane *lane, Announce *announce)
{
    Error error;
    if (setup_audit(arena, lane, announce, &error))
        return;
    lane->not_audited = copy(arena, error.text);
    announce(
        format(arena, "%s on %s is not audited: %s", lane->label, lane->target->name, error.text));
}

static void start_interrupts(Arena *arena, Lane *lane, const char *at, Announce *announce)
{
    Error error;
    if (setup_interrupt(arena, lane, at, announce, &error))
        return;
    lane->not_interrupted = format(arena, "it could not be interrupted: %s", error.text);
    announce(format(arena, "%s on %s is not interrupted: %s", lane->label, lane->target->name,
                    error.text));
}

// A lane with no binary of its own, such as C's, has no back end that could be watched.
static void start_coverage(Arena *arena, Lane *lane, const char *folder, Announce *announce)
{
    const char *maps =
        format(arena, "%s/" COVERAGE_MAPS "/%s/%s", folder, lane->target->name, lane->label);
    bool was_native = lane->route->is_native;
    Error error;
    if (lane->unavailable || lane->trouble || !*lane_get(arena, lane, KEY_BINARY))
        return;
    if (!folder_make(maps, &error) || !setup_plugin(arena, lane, announce, &error)) {
        lane->not_covered = copy(arena, error.text);
        return;
    }
    lane->state.coverage = maps;
    if (was_native)
        announce(format(arena, "for its coverage, %s on %s runs under qemu-user", lane->label,
                        lane->target->name));
}

Readiness lanes_ready(const Suite *suite, const LaneOptions *options, const Plan *plan,
                      const char *folder, Announce *announce)
{
    Arena *arena = suite->arena;
    Readiness readiness = {0};
    for (size_t i = 0; i < plan->lane_count && !signals_interrupted(); i++) {
        Lane *lane = plan->lanes[i];
        Error error;
        bool good = setup_prepare(arena, lane, announce, &error);
        for (size_t j = 0; j < i; j++)
            if (plan->lanes[j]->target == lane->target && plan->lanes[j]->state.link)
                lane->state.link = plan->lanes[j]->state.link;
        if (good && is_remote_and_sound(lane) && !lane->state.link)
            good = open_link(suite, *options, lane, folder, &readiness, &error);
        if (!good)
            lane->trouble = copy(arena, error.text);
        else if (options->audit && !lane->unavailable)
            start_audit(arena, lane, announce);
        if (good && options->interrupt && !lane->unavailable)
            start_interrupts(arena, lane, options->interrupt_at, announce);
        if (options->coverage)
            start_coverage(arena, lane, folder, announce);
    }
    // Apart from the loop above, so that all the hosts are reached, or booted, at once.
    for (size_t i = 0; i < plan->lane_count; i++)
        if (is_remote_and_sound(plan->lanes[i]))
            check_host(arena, plan->lanes[i]);
    return readiness;
}

void lanes_release(Readiness *readiness)
{
    while (readiness->count)
        link_close(&readiness->links[--readiness->count]);
}
