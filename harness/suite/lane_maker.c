#include "suite/lane_maker.h"

#include "base/path.h"
#include "base/suggest.h"
#include "suite/hooks.h"
#include "suite/regime.h"
#include "suite/releases.h"
#include "suite/tools.h"

#include <string.h>

static bool has_host(Arena *arena, const Definition *target, const LaneOptions *options)
{
    Settings settings = {0};
    Strings on_ssh = split_words(arena, "route=ssh");
    definition_apply(arena, target, &on_ssh, &settings);
    return paired_with(&options->hosts, target->name) ||
           paired_with(&options->shells, target->name) ||
           *settings_get(arena, &settings, KEY_HOST) || *settings_get(arena, &settings, KEY_SHELL);
}

static const char *usual_route(Arena *arena, const Definition *target)
{
    const char *named = settings_get(arena, &target->general, KEY_ROUTE);
    if (*named)
        return named;
    bool emulated = *settings_get(arena, &target->general, KEY_EMULATOR) ||
                    definition_has_section(target, "qemu-user");
    return emulated ? "qemu-user" : "build-only";
}

bool target_has_route(Arena *arena, const Definition *target, const LaneOptions *options,
                      const Route *route)
{
    if (route->needs_host)
        return has_host(arena, target, options);
    return !route->runs_programs || equal(route->name, usual_route(arena, target)) ||
           definition_has_section(target, route->name);
}

// A guest that has been set up beats a route that runs nothing, unless the user has chosen that.
static bool prefers_guest(const Suite *suite, const Definition *target)
{
    const Setting *named = settings_find(&target->general, KEY_ROUTE);
    if (named && equal(path_name(named->file), "local.ini"))
        return false;
    if (route_find(usual_route(suite->arena, target))->runs_programs)
        return false;
    return tools_guest_state(suite, target) == GUEST_MADE;
}

static const char *wanted_route(const Suite *suite, const Definition *target,
                                const LaneOptions *options)
{
    Arena *arena = suite->arena;
    if (options->route)
        return options->route;
    if (paired_with(&options->images, target->name))
        return "vm";
    if (has_host(arena, target, options))
        return "ssh";
    return prefers_guest(suite, target) ? "vm" : usual_route(arena, target);
}

static bool choose_route(const Suite *suite, const LaneOptions *options, Lane *lane, Error *error)
{
    Arena *arena = suite->arena;
    const Definition *target = lane->target;
    const char *name = wanted_route(suite, target, options);
    if (!check_choice(arena, "route", name, route_names(arena), error))
        return false;
    lane->route = route_find(name);
    if (!lane->route->runs_programs && tools_guest_state(suite, target) == GUEST_UNMADE)
        lane->better_route =
            format(arena, "to run it: `bringup setup %s --route vm`", target->name);
    if (target_has_route(arena, target, options, lane->route))
        return true;
    if (!lane->route->needs_host)
        return fail(error,
                    "target %s has no %s route; add a [%s] section to %s, or leave it out with -t",
                    target->name, name, name, path_shown(arena, target->path));
    lane->unavailable =
        format(arena, "%s needs a host; give --host %s=DEST, or set 'host' in targets/%s/local.ini",
               target->name, target->name, target->name);
    if (options->route)
        return fail(error, "%s", lane->unavailable);
    return true;
}

static void apply_remote_options(Arena *arena, const LaneOptions *options, Lane *lane)
{
    const char *host = paired_with(&options->hosts, lane->target->name);
    const char *shell = paired_with(&options->shells, lane->target->name);
    const char *image = paired_with(&options->images, lane->target->name);
    if (host || shell) {
        settings_set(arena, &lane->settings, KEY_HOST, text_or(host, ""));
        settings_set(arena, &lane->settings, KEY_SHELL, text_or(shell, ""));
    }
    if (image)
        settings_set(arena, &lane->settings, KEY_IMAGE, path_absolute(arena, image));
    if (options->ssh_config)
        settings_set(arena, &lane->settings, KEY_SSH_CONFIG,
                     path_absolute(arena, options->ssh_config));
}

static void add_feature(Lane *lane, const char *kind, const char *value)
{
    strings_add_once(&lane->features, format(lane->features.arena, "%s=%s", kind, value));
}

// "-name" takes back a feature that an earlier file or section gave.
static void add_declared_features(Arena *arena, Lane *lane)
{
    Strings words = settings_words(arena, &lane->settings, KEY_FEATURES);
    for (size_t i = 0; i < words.count; i++) {
        Strings later = {.items = words.items + i, .count = words.count - i};
        if (*words.items[i] != '-' && !strings_have(&later, format(arena, "-%s", words.items[i])))
            strings_add_once(&lane->features, words.items[i]);
    }
}

static void add_lit_features(Arena *arena, Lane *lane)
{
    strings_add_once(&lane->features, format(arena, "system-%s", lane_get(arena, lane, KEY_OS)));
    if (*lane_get(arena, lane, KEY_TRIPLE))
        add_feature(lane, "target", lane_get(arena, lane, KEY_TRIPLE));
    add_feature(lane, "target", full_triple(arena, &lane->settings));
}

static bool apply_target(const Suite *suite, const LaneOptions *options, Lane *lane, Error *error)
{
    Arena *arena = suite->arena;
    Settings *settings = &lane->settings;
    settings_set(arena, settings, KEY_TARGET, lane->target->name);
    settings_set(arena, settings, KEY_HOST_OS, suite->host_os);
    settings_set(arena, settings, KEY_HOST_CPU, suite->host_cpu);
    settings_set(arena, settings, KEY_INSTALLED, suite->installed);
    settings_set(arena, settings, KEY_CACHE, suite->cache);
    settings_set(arena, settings, KEY_BRINGUP, suite->program);
    strings_add_all(&lane->features, options->features.items);
    add_feature(lane, "target", lane->target->name);
    add_feature(lane, "route", lane->route->name);
    definition_apply(arena, lane->target, &lane->features, settings);
    settings_set(arena, settings, KEY_ROUTE, lane->route->name);
    apply_remote_options(arena, options, lane);
    tools_name_folders(arena, lane);
    const Key required[] = {KEY_OS, KEY_CPU, KEY_CC, KEY_EMULATOR};
    size_t required_count = lane->route->is_emulated ? COUNT(required) : COUNT(required) - 1;
    for (size_t i = 0; i < required_count; i++)
        if (!settings_find(settings, required[i]))
            return fail_at(error, path_shown(arena, lane->target->path), 1, 1,
                           "the %s route needs the key '%s'; add it", lane->route->name,
                           key_info(required[i])->name);
    add_feature(lane, "os", lane_get(arena, lane, KEY_OS));
    add_feature(lane, "cpu", lane_get(arena, lane, KEY_CPU));
    add_lit_features(arena, lane);
    add_declared_features(arena, lane);
    lane->timeout_scale = settings_number(&lane->settings, KEY_TIMEOUT_SCALE);
    settings_set(arena, settings, KEY_TIMEOUT_SCALE, "1");
    settings_set(arena, settings, KEY_TARGET_CC, lane_get(arena, lane, KEY_CC));
    return hooks_resolve(arena, settings, &lane->features, error);
}

static bool choose_variant(const Suite *suite, const char *spelling, Lane *lane, Error *error)
{
    Arena *arena = suite->arena;
    const char *colon = strchr(spelling, ':');
    lane->runtime =
        suite_find(suite, RUNTIME, copy_bytes(arena, spelling, strcspn(spelling, ":")), error);
    if (!lane->runtime)
        return false;
    Strings variants = definition_variants(arena, lane->runtime);
    const char *variant = colon ? colon + 1 : variants.items[0];
    if (!strings_have(&variants, variant))
        return fail(error, "runtime %s has no variant '%s'; %s", lane->runtime->name, variant,
                    suggest(arena, variant, &variants));
    lane->label = equal(variant, variants.items[0]) ? lane->runtime->name : spelling;
    settings_set(arena, &lane->settings, KEY_RUNTIME, lane->runtime->name);
    settings_set(arena, &lane->settings, KEY_VARIANT, variant);
    add_feature(lane, "runtime", lane->runtime->name);
    add_feature(lane, "variant", variant);
    return true;
}

// A runtime that has a root of its own keeps it, and only the case's RUN lines see the work tree.
static void use_worktree(Arena *arena, const LaneOptions *options, Lane *lane)
{
    settings_set(arena, &lane->settings, KEY_WORKTREE, options->worktree);
    if (!*lane_get(arena, lane, KEY_BINARY))
        settings_set(arena, &lane->settings, KEY_ROOT, options->worktree);
}

static void use_compiler(Arena *arena, const LaneOptions *options, Lane *lane)
{
    Bindings root = {0};
    if (options->worktree)
        bind_word(arena, &root, "{root}", options->worktree);
    // A command that does not substitute is taken as it was typed.
    const char *command = substitute(arena, options->cc, &lane->settings, &root, &(Error){0});
    settings_set(arena, &lane->settings, KEY_CC, command ? command : options->cc);
}

bool lane_make(const Suite *suite, const Definition *target, const char *runtime,
               const LaneOptions *options, Lane *lane, Error *error)
{
    Arena *arena = suite->arena;
    *lane = (Lane){.target = target, .features.arena = arena};
    if (!choose_route(suite, options, lane, error))
        return false;
    if (!apply_target(suite, options, lane, error))
        return false;
    if (!choose_variant(suite, runtime, lane, error))
        return false;
    const char *root = lane_given_root(arena, options, lane);
    bool is_downloaded = !root && tools_downloads_tree(arena, lane);
    if (root || is_downloaded)
        strings_add(&lane->features, "own-build");
    releases_choose(suite, options, root || is_downloaded, lane);
    bool build_tree = is_downloaded || (root && tools_is_build_tree(arena, lane, root));
    if (build_tree)
        strings_add(&lane->features, "build-tree");
    tools_look_for_cc(arena, lane);
    definition_apply(arena, lane->runtime, &lane->features, &lane->settings);
    if (settings_flag(&lane->settings, KEY_BUILDS_ONLY) && lane->route->runs_programs) {
        LaneOptions building = *options;
        building.route = "build-only";
        return lane_make(suite, target, runtime, &building, lane, error);
    }
    releases_apply(suite, options, lane);
    if (build_tree)
        settings_use(arena, &lane->settings, KEY_BINARY, KEY_BUILD_BINARY);
    if (options->worktree)
        use_worktree(arena, options, lane);
    if (options->cc)
        use_compiler(arena, options, lane);
    if (options->cflags)
        settings_add(arena, &lane->settings, KEY_CFLAGS, options->cflags);
    if (options->libs)
        settings_add(arena, &lane->settings, KEY_LIBS, options->libs);
    if (options->memory_limit)
        settings_set(arena, &lane->settings, KEY_MEMORY_LIMIT,
                     format(arena, "%.15g", options->memory_limit));
    if (options->folder_limit)
        settings_set(arena, &lane->settings, KEY_FOLDER_LIMIT,
                     format(arena, "%.15g", options->folder_limit));
    regimes_define(arena, lane);
    if (!settings_check(&lane->settings, error))
        return false;
    if (root && settings_flag(&lane->settings, KEY_DOWNLOADS_TREE))
        settings_set(arena, &lane->settings, KEY_DOWNLOAD, "");
    if (!is_downloaded && !tools_choose_root(arena, root, lane, error))
        return false;
    add_declared_features(arena, lane);
    lane->timeout_scale *= settings_number(&lane->settings, KEY_TIMEOUT_SCALE);
    if (*lane_get(arena, lane, KEY_UNSUPPORTED))
        lane->unavailable = lane_get(arena, lane, KEY_UNSUPPORTED);
    lane->state.follows_children = settings_flag(&lane->settings, KEY_CHILDREN);
    tools_name_download(arena, lane);
    tools_check(arena, lane);
    return known_read(arena, &suite->roots, target->name, &lane->known, error);
}
