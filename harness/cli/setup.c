#include "setup/setup.h"
#include "base/pool.h"
#include "base/signals.h"
#include "base/system.h"
#include "cli/outputs.h"
#include "setup/guest.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Lanes record what was missing when they were made, so each stage makes them afresh.
static bool replan(Invocation *invocation, Plan *plan)
{
    return plan_lanes(&invocation->suite, &invocation->selection, plan, &invocation->error);
}

static bool discard_damaged(Invocation *invocation, const Plan *plan)
{
    for (size_t i = 0; i < plan->lane_count && !signals_interrupted(); i++)
        if (!setup_discard_damaged(invocation->arena, plan->lanes[i], cli_announce,
                                   &invocation->error))
            return false;
    return true;
}

typedef struct {
    const Suite *suite;
    const Plan *plan;
} Downloads;

// Replies with its error, or with nothing.
static const char *download_lane(Arena *arena, size_t number, void *context)
{
    const Downloads *downloads = context;
    Error error;
    if (setup_download(downloads->suite, downloads->plan->lanes[number], cli_announce, &error))
        return "";
    return copy(arena, error.text);
}

static bool download(Invocation *invocation, const Plan *plan, size_t jobs)
{
    Downloads downloads = {&invocation->suite, plan};
    const char **replies =
        pool_map(invocation->arena, jobs, plan->lane_count, download_lane, &downloads);
    bool good = true;
    for (size_t i = 0; i < plan->lane_count && !signals_interrupted(); i++)
        if (!equal(replies[i], "")) {
            cli_announce(text_or(replies[i], "a download was killed; run setup again"));
            good = false;
        }
    return good;
}

static bool try_plugin(Arena *arena, Lane lane, Error *error)
{
    bool is_audited = lane.route->is_emulated && *lane_get(arena, &lane, KEY_AUDIT);
    return is_audited ? setup_audit(arena, &lane, cli_announce, error)
                      : setup_plugin(arena, &lane, cli_announce, error);
}

// False if a step failed. A target whose emulator could never take the plugin is only told so.
static bool prepare_plugin(Invocation *invocation, const Lane *lane)
{
    Arena *arena = invocation->arena;
    Error error;
    bool lacks_cc = !settings_flag(&lane->settings, KEY_NEEDS_CC) &&
                    !strings_have(&lane->features, "target-cc");
    if (lane->unavailable || lacks_cc || !(lane->route->is_emulated || lane->route->is_native) ||
        try_plugin(arena, *lane, &error))
        return true;
    bool has_emulator = setup_plugin_emulator(&invocation->suite, lane, cli_announce, &error);
    Lane plugged = *lane;
    bool has_plugin = has_emulator && setup_plugin(arena, &plugged, cli_announce, &error);
    if (!has_plugin || !try_plugin(arena, *lane, &error))
        cli_announce(format(arena, "%s has no audit, origins or coverage: %s", lane->target->name,
                            error.text));
    return has_plugin || (has_emulator && !setup_has_plugin_emulator(arena, *lane));
}

static bool build_guests(Invocation *invocation, const Plan *plan, GuestOrigin origin)
{
    bool good = true;
    for (size_t i = 0; i < plan->lane_count && !signals_interrupted(); i++)
        if (!guest_build(invocation->arena, plan->lanes[i], origin, cli_announce,
                         &invocation->error)) {
            cli_fail(&invocation->error, 0);
            good = false;
        }
    return good;
}

static bool check_origin_is_used(Invocation *invocation, const Plan *plan, GuestOrigin origin)
{
    if (!origin.release && !origin.mirror)
        return true;
    for (size_t i = 0; i < plan->lane_count; i++)
        if (guest_has_builder(invocation->arena, plan->lanes[i]))
            return true;
    return fail(&invocation->error,
                "--release and --mirror are for a guest that is made from a release, as in "
                "`bringup setup netbsd-x86 --route vm`");
}

// A lane's own reason ends by advising this very command.
static const char *lane_state(Arena *arena, const Lane *lane)
{
    if (!lane->unavailable && settings_flag(&lane->settings, KEY_DOWNLOADS_TREE))
        return format(arena, "ready; its tree is %s", lane_get(arena, lane, KEY_ROOT));
    if (!lane->unavailable)
        return "ready";
    const char *advice = strstr(lane->unavailable, "; run `bringup setup");
    if (!advice)
        return lane->unavailable;
    return format(arena,
                  "%.*s. setup could not supply that: install it by hand, or correct `packages` in "
                  "the target's or the runtime's file",
                  (int)(advice - lane->unavailable), lane->unavailable);
}

static bool prepare(Invocation *invocation, const Plan *plan)
{
    bool good = true;
    for (size_t i = 0; i < plan->lane_count && !signals_interrupted(); i++) {
        const Lane *lane = plan->lanes[i];
        bool prepared = setup_prepare(invocation->arena, lane, cli_announce, &invocation->error);
        const char *state = lane_state(invocation->arena, lane);
        if (!prepared)
            state = invocation->error.text;
        if (!prepared || lane->needs_setup || !lane->unavailable)
            printf("%-12s %-8s %s\n", lane->target->name, lane->label, state);
        if (!prepared || lane->needs_setup || !prepare_plugin(invocation, lane))
            good = false;
    }
    return good;
}

int command_setup(Invocation *invocation)
{
    Plan plan;
    GuestOrigin origin = {0};
    double jobs = system_processors();
    const Option table[] = {
        {"--jobs", 'j', "N",
         "downloads, and jobs of a build, at a time (default: the number of CPUs)", .number = &jobs,
         .whole = true},
        {"--release", 0, "NUMBER", "make the guest from this release", .text = &origin.release},
        {"--mirror", 0, "URL", "get that release here", .text = &origin.mirror},
        {0},
    };
    cli_add_lane_options(invocation);
    cli_start(invocation, table);
    cli_operands_are_targets(invocation);
    if (!replan(invocation, &plan))
        return cli_fail(&invocation->error, EXIT_USAGE);
    if (!check_origin_is_used(invocation, &plan, origin))
        return cli_fail(&invocation->error, EXIT_USAGE);
    // No step that fails stops the others.
    bool good = setup_packages(&invocation->suite, &plan, &invocation->error);
    signals_catch_interrupts();
    if (!discard_damaged(invocation, &plan))
        return cli_fail(&invocation->error, EXIT_UNEXPECTED);
    if (!replan(invocation, &plan))
        return cli_fail(&invocation->error, EXIT_UNEXPECTED);
    jobs = jobs < JOB_LIMIT ? jobs : JOB_LIMIT;
    setenv("BRINGUP_JOBS", format(invocation->arena, "%.0f", jobs), 1);
    if (!download(invocation, &plan, (size_t)jobs))
        good = false;
    if (!build_guests(invocation, &plan, origin))
        good = false;
    if (!replan(invocation, &plan))
        return cli_fail(&invocation->error, EXIT_UNEXPECTED);
    if (!prepare(invocation, &plan))
        good = false;
    if (signals_interrupted())
        signals_raise(signals_interrupted());
    return good ? 0 : EXIT_UNEXPECTED;
}
