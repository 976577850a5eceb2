#include "suite/lane.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/shell.h"
#include "base/suggest.h"
#include "suite/hooks.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

const char *lane_get(Arena *arena, const Lane *lane, const char *key)
{
    return settings_get(arena, &lane->settings, key);
}

// VALUE from the last NAME=VALUE of `pairs`, or NULL.
static const char *paired_with(const Strings *pairs, const char *name)
{
    for (size_t i = pairs->count; i--;)
        if (starts_with(pairs->items[i], name) && pairs->items[i][strlen(name)] == '=')
            return pairs->items[i] + strlen(name) + 1;
    return NULL;
}

static bool choose_route(Arena *arena, const LaneOptions *options, Lane *lane, Error *error)
{
    const Definition *target = lane->target;
    const char *usual = settings_get(arena, &target->general, "route");
    if (!*usual)
        usual = *settings_get(arena, &target->general, "emulator") ||
                        definition_has_section(target, "qemu-user")
                    ? "qemu-user"
                    : "build-only";
    const char *name = options->route ? options->route : usual;
    Strings all = route_names(arena);
    if (!route_parse(name, &lane->route))
        return fail(error, "unknown route '%s'; %s", name, suggest(arena, name, &all));
    if (equal(name, usual) || definition_has_section(target, name) ||
        lane->route == ROUTE_BUILD_ONLY)
        return true;
    return fail(error,
                "target %s has no %s route; add a [%s] section to %s, or leave it out with -t",
                target->name, name, name, path_shown(arena, target->path));
}

static void add_feature(Lane *lane, const char *kind, const char *value)
{
    strings_add_once(&lane->features, format(lane->features.arena, "%s=%s", kind, value));
}

// "-name" takes back a feature that an earlier file or section gave.
static void add_declared_features(Arena *arena, Lane *lane)
{
    Strings words = settings_words(arena, &lane->settings, "features");
    for (size_t i = 0; i < words.count; i++) {
        Strings later = {.items = words.items + i, .count = words.count - i};
        if (*words.items[i] != '-' && !strings_have(&later, format(arena, "-%s", words.items[i])))
            strings_add_once(&lane->features, words.items[i]);
    }
}

// Cached things are named for what they are made from, so a stale one is never picked up.
static const char *cache_path(Arena *arena, const Lane *lane, const char *name, uint64_t hash)
{
    return format(arena, "%s/%s-%016" PRIx64, lane_get(arena, lane, "cache"), name, hash);
}

static void name_prepared_folder(Arena *arena, Lane *lane)
{
    const Setting *prepare = settings_find(&lane->settings, "prepare");
    if (!prepare || !*prepare->value)
        return;
    const char *folder = path_folder(arena, prepare->file);
    uint64_t hash = hash_folder(hash_text(0, prepare->value), folder);
    const char *name = format(arena, "prepared/%s", path_name(folder));
    settings_set(arena, &lane->settings, "prepared", cache_path(arena, lane, name, hash));
}

static bool apply_target(const Suite *suite, const LaneOptions *options, Lane *lane, Error *error)
{
    Arena *arena = suite->arena;
    Settings *settings = &lane->settings;
    settings_set(arena, settings, "target", lane->target->name);
    settings_set(arena, settings, "host-os", suite->host_os);
    settings_set(arena, settings, "host-cpu", suite->host_cpu);
    settings_set(arena, settings, "installed", suite->installed);
    settings_set(arena, settings, "cache", suite->cache);
    settings_set(arena, settings, "bringup", suite->program);
    strings_add_all(&lane->features, options->features.items);
    add_feature(lane, "target", lane->target->name);
    add_feature(lane, "route", route_name(lane->route));
    definition_apply(arena, lane->target, &lane->features, settings);
    settings_set(arena, settings, "route", route_name(lane->route));
    name_prepared_folder(arena, lane);
    const char *required[] = {"os", "cpu", "cc", "emulator"};
    bool emulated = lane->route == ROUTE_QEMU_USER || lane->route == ROUTE_STAND_IN;
    for (size_t i = 0; i < COUNT(required) - !emulated; i++)
        if (!settings_find(settings, required[i]))
            return fail(error, "%s:1:1: the %s route needs the key '%s'; add it",
                        path_shown(arena, lane->target->path), route_name(lane->route),
                        required[i]);
    add_feature(lane, "os", lane_get(arena, lane, "os"));
    add_feature(lane, "cpu", lane_get(arena, lane, "cpu"));
    add_declared_features(arena, lane);
    lane->timeout_scale = strtod(lane_get(arena, lane, "timeout-scale"), NULL);
    settings_set(arena, settings, "timeout-scale", "1");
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
    settings_set(arena, &lane->settings, "runtime", lane->runtime->name);
    settings_set(arena, &lane->settings, "variant", variant);
    add_feature(lane, "runtime", lane->runtime->name);
    add_feature(lane, "variant", variant);
    return true;
}

static void use_sysroot(Arena *arena, Lane *lane)
{
    const char *architecture = lane_get(arena, lane, "debian-arch"), *name = lane->runtime->name;
    const char *packages = lane_get(arena, lane, "sysroot-packages");
    Strings offered = settings_words(arena, &lane->settings, "sysroot-architectures");
    if (!*packages || !*architecture || (offered.count && !strings_have(&offered, architecture))) {
        lane->unavailable = format(arena,
                                   "Debian has no %s for %s; give your own build with "
                                   "--runtime-root %s=PREFIX",
                                   name, lane->target->name, name);
        return;
    }
    uint64_t hash = hash_text(hash_text(0, packages), lane_get(arena, lane, "sysroot-suite"));
    lane->own_sysroot =
        cache_path(arena, lane, format(arena, "sysroots/%s-%s", name, architecture), hash);
    settings_set(arena, &lane->settings, "sysroot", lane->own_sysroot);
    settings_set(arena, &lane->settings, "root", path_join(arena, lane->own_sysroot, "usr"));
}

// A runtime with a `binary` needs a copy of itself that is built for the target.
static bool choose_root(Arena *arena, const char *given, Lane *lane, Error *error)
{
    bool has_binary = *lane_get(arena, lane, "binary");
    if (given && !is_folder(given))
        return fail(error, "--runtime-root %s=%s: there is no such folder", lane->runtime->name,
                    given);
    if (given)
        settings_set(arena, &lane->settings, "root", path_real(arena, given));
    if (has_binary && (lane->route == ROUTE_STAND_IN || lane->route == ROUTE_BUILD_ONLY))
        lane->unavailable =
            format(arena, "%s needs a real %s host; the %s route cannot run it",
                   lane->runtime->name, lane->target->name, route_name(lane->route));
    else if (has_binary && !given && lane->route != ROUTE_NATIVE)
        use_sysroot(arena, lane);
    const char *binary = lane_get(arena, lane, "binary");
    if (given && has_binary && !lane->unavailable && !is_file(binary))
        return fail(error,
                    "--runtime-root %s=%s: there is no %s; give the folder that it was "
                    "installed or built in",
                    lane->runtime->name, given, binary);
    return true;
}

const char *lane_conda_prefix(Arena *arena, const Lane *lane)
{
    const char *packages = lane_get(arena, lane, "conda");
    return *packages ? cache_path(arena, lane, "conda/packages", hash_text(0, packages)) : NULL;
}

// Debian keeps FileCheck, `not` and `count` off PATH, in a folder for each version of LLVM.
static void set_search_path(Arena *arena, Lane *lane)
{
    Text path = {.arena = arena};
    Strings own = split(arena, getenv("PATH") ? getenv("PATH") : "/usr/bin:/bin", ":");
    for (size_t i = 0; i < own.count; i++)
        text_format(&path, "%s%s", i ? ":" : "", path_absolute(arena, own.items[i]));
    if (lane_conda_prefix(arena, lane))
        text_format(&path, ":%s/bin", lane_conda_prefix(arena, lane));
    for (int version = 14; version < 40; version++)
        if (is_file(format(arena, "/usr/lib/llvm-%d/bin/FileCheck", version))) {
            text_format(&path, ":/usr/lib/llvm-%d/bin", version);
            break;
        }
    settings_set(arena, &lane->settings, "path", text_string(&path));
}

Strings lane_missing_programs(Arena *arena, const Lane *lane)
{
    Strings needed = settings_words(arena, &lane->settings, "programs");
    Strings missing = {.arena = arena};
    const char *commands[] = {"cc", lane->route == ROUTE_BUILD_ONLY ? "cc" : "emulator"};
    const char *prepared = lane_get(arena, lane, "prepared");
    for (size_t i = 0; i < COUNT(commands); i++) {
        const char *command = lane_get(arena, lane, commands[i]);
        const char *program = *command ? shell_argv(arena, command).items[0] : NULL;
        if (program && !(*prepared && path_below(program, prepared)))
            strings_add(&needed, program);
    }
    for (size_t i = 0; i < needed.count; i++)
        if (!path_find_program(arena, needed.items[i], lane_get(arena, lane, "path")))
            strings_add_once(&missing, needed.items[i]);
    return missing;
}

static void check_tools(Arena *arena, Lane *lane)
{
    Strings missing = lane_missing_programs(arena, lane);
    const char *binary = lane_get(arena, lane, "binary");
    const char *sysroot = lane_get(arena, lane, "sysroot");
    if (lane->own_sysroot && !is_file(format(arena, "%s.done", lane->own_sysroot)))
        strings_add(&missing, format(arena, "a sysroot with %s", lane->runtime->name));
    else if (*binary && !is_file(binary))
        strings_add(&missing, binary);
    else if (*sysroot && lane->route == ROUTE_QEMU_USER && !is_folder(sysroot))
        strings_add(&missing, sysroot);
    if (!missing.count)
        return;
    lane->needs_setup = true;
    lane->unavailable =
        format(arena, "not installed: %s; run `bringup setup %s -r %s`",
               strings_join(arena, &missing, ", "), lane->target->name, lane->label);
}

bool lane_make(const Suite *suite, const Definition *target, const char *runtime,
               const LaneOptions *options, Lane *lane, Error *error)
{
    Arena *arena = suite->arena;
    *lane = (Lane){.target = target, .features.arena = arena};
    if (!choose_route(arena, options, lane, error) || !apply_target(suite, options, lane, error) ||
        !choose_variant(suite, runtime, lane, error))
        return false;
    const char *root = paired_with(&options->runtime_roots, lane->runtime->name);
    definition_apply(arena, lane->runtime, &lane->features, &lane->settings);
    if (options->cflags)
        settings_add(arena, &lane->settings, "cflags", options->cflags);
    if (!settings_check(&lane->settings, error) || !choose_root(arena, root, lane, error))
        return false;
    add_declared_features(arena, lane);
    lane->timeout_scale *= strtod(lane_get(arena, lane, "timeout-scale"), NULL);
    set_search_path(arena, lane);
    if (*lane_get(arena, lane, "unsupported"))
        lane->unavailable = lane_get(arena, lane, "unsupported");
    if (!lane->unavailable)
        check_tools(arena, lane);
    return true;
}
