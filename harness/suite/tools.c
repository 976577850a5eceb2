#include "suite/tools.h"

#include "base/hash.h"
#include "base/path.h"
#include "base/shell.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// Cached things are named for what they are made from, so a stale one is never picked up.
static const char *cache_path(Arena *arena, const Lane *lane, const char *name, uint64_t hash)
{
    return format(arena, "%s/%s-%016" PRIx64, lane_get(arena, lane, KEY_CACHE), name, hash);
}

// What a sysroot or a guest is made from: the packages that `key` lists, and these scripts.
static uint64_t hash_recipe(Arena *arena, const Lane *lane, Key key, const char *const *scripts)
{
    uint64_t hash = hash_text(0, lane_get(arena, lane, key));
    for (; *scripts; scripts++)
        hash = hash_file(
            hash, format(arena, "%s/scripts/%s", lane_get(arena, lane, KEY_INSTALLED), *scripts));
    return hash;
}

static void name_prepared_folder(Arena *arena, Lane *lane)
{
    const Setting *prepare = settings_find(&lane->settings, KEY_PREPARE);
    if (!prepare || !*prepare->value)
        return;
    const char *folder = path_folder(arena, prepare->file);
    uint64_t hash = hash_folder(hash_text(0, prepare->value), folder);
    const char *name = format(arena, "prepared/%s", path_name(folder));
    settings_set(arena, &lane->settings, KEY_PREPARED, cache_path(arena, lane, name, hash));
}

static bool is_unmade(Arena *arena, const char *folder)
{
    return folder && *folder && !(is_folder(folder) && is_file(format(arena, "%s.done", folder)));
}

// Where the guest that `guest-builder` makes is kept; NULL if the settings ask for no such guest.
// Targets that are `like` one another share it.
static const char *built_guest_folder(Arena *arena, const Settings *settings)
{
    const char *builder = settings_get(arena, settings, KEY_GUEST_BUILDER);
    if (!*builder || *settings_get(arena, settings, KEY_IMAGE))
        return NULL;
    uint64_t recipe = hash_folder(0, path_folder(arena, builder));
    recipe = hash_text(recipe, settings_get(arena, settings, KEY_RELEASE));
    recipe = hash_text(recipe, settings_get(arena, settings, KEY_MIRROR));
    return format(arena, "%s/guests/%s-%016" PRIx64, settings_get(arena, settings, KEY_CACHE),
                  settings_get(arena, settings, KEY_OS), recipe);
}

GuestState tools_guest_state(const Suite *suite, const Definition *target)
{
    Arena *arena = suite->arena;
    Settings settings = {0};
    Strings on_vm = split_words(arena, "route=vm");
    settings_set(arena, &settings, KEY_CACHE, suite->cache);
    settings_set(arena, &settings, KEY_INSTALLED, suite->installed);
    definition_apply(arena, target, &on_vm, &settings);
    const char *folder = built_guest_folder(arena, &settings);
    if (!folder)
        return GUEST_HAS_NO_BUILDER;
    return is_unmade(arena, folder) ? GUEST_UNMADE : GUEST_MADE;
}

static void use_built_guest(Arena *arena, Lane *lane, const char *folder)
{
    settings_set(arena, &lane->settings, KEY_GUEST, folder);
    if (!*lane_get(arena, lane, KEY_CROSS_CC))
        return;
    settings_use(arena, &lane->settings, KEY_CC, KEY_CROSS_CC);
    settings_set(arena, &lane->settings, KEY_CC_ON_HOST, "no");
    strings_add(&lane->features, "cross-cc");
}

void tools_name_folders(Arena *arena, Lane *lane)
{
    name_prepared_folder(arena, lane);
    const char *built =
        lane->route->boots_guest ? built_guest_folder(arena, &lane->settings) : NULL;
    if (built) {
        use_built_guest(arena, lane, built);
        return;
    }
    const char *packages = lane_get(arena, lane, KEY_GUEST_PACKAGES);
    if (!lane->route->boots_guest || !*packages || *lane_get(arena, lane, KEY_IMAGE))
        return;
    uint64_t recipe = hash_recipe(arena, lane, KEY_GUEST_PACKAGES,
                                  WORDS("make-guest", "guest-init", "unpack-kernel"));
    const char *name = format(arena, "guests/%s", lane_get(arena, lane, KEY_DEBIAN_ARCH));
    settings_set(arena, &lane->settings, KEY_GUEST, cache_path(arena, lane, name, recipe));
}

static void use_sysroot(Arena *arena, Lane *lane)
{
    const char *architecture = lane_get(arena, lane, KEY_DEBIAN_ARCH), *name = lane->runtime->name;
    const char *packages = lane_get(arena, lane, KEY_SYSROOT_PACKAGES);
    Strings offered = settings_words(arena, &lane->settings, KEY_SYSROOT_ARCHITECTURES);
    if (!*packages || !*architecture || (offered.count && !strings_have(&offered, architecture))) {
        lane->unavailable =
            format(arena,
                   "%s has no %s for %s; give your own build with "
                   "--runtime-root %s=PREFIX",
                   *lane_get(arena, lane, KEY_GUEST_BUILDER) ? "the release" : "Debian", name,
                   lane->target->name, name);
        return;
    }
    Strings releases = settings_words(arena, &lane->settings, KEY_DEBIAN_RELEASES);
    const char *release = lane_get(arena, lane, KEY_SYSROOT_SUITE);
    if (releases.count && !strings_have(&releases, release)) {
        lane->unavailable = format(arena,
                                   "Debian %s has no packages for %s; give --debian-suite %s, or "
                                   "your own build with --runtime-root %s=PREFIX",
                                   release, lane->target->name, releases.items[0], name);
        return;
    }
    uint64_t hash =
        hash_text(hash_recipe(arena, lane, KEY_SYSROOT_PACKAGES, WORDS("make-sysroot")), release);
    lane->own_sysroot =
        cache_path(arena, lane, format(arena, "sysroots/%s-%s", name, architecture), hash);
    settings_set(arena, &lane->settings, KEY_SYSROOT, lane->own_sysroot);
    settings_set(arena, &lane->settings, KEY_OWN_SYSROOT, lane->own_sysroot);
    settings_set(arena, &lane->settings, KEY_ROOT, path_join(arena, lane->own_sysroot, "usr"));
}

bool tools_choose_root(Arena *arena, const char *given, Lane *lane, Error *error)
{
    const char *name = lane->runtime->name, *target = lane->target->name;
    bool has_binary = *lane_get(arena, lane, KEY_BINARY),
         on_host = given && starts_with(given, "host:");
    if (given && !on_host && !is_folder(given))
        return fail(error, "--runtime-root %s=%s: there is no such folder", name, given);
    if (on_host && !lane->route->is_remote)
        return fail(error, "--runtime-root %s=%s: %s has no host; leave it out with -t", name,
                    given, target);
    if (given)
        settings_set(arena, &lane->settings, KEY_ROOT,
                     on_host ? given + strlen("host:") : path_real(arena, given));
    if (has_binary && !lane->route->runs_runtimes)
        lane->unavailable =
            format(arena, "%s needs a real host, not the %s route; give --host %s=DEST", name,
                   lane->route->name, target);
    else if (has_binary && !given &&
             (lane->route->uses_sysroot || *lane_get(arena, lane, KEY_GUEST)))
        use_sysroot(arena, lane);
    if (lane->own_sysroot || (given && !on_host))
        settings_set(arena, &lane->settings, KEY_SHIPPED,
                     given ? path_real(arena, given) : lane->own_sysroot);
    const char *binary = lane_get(arena, lane, KEY_BINARY);
    if (given && !on_host && has_binary && !lane->unavailable && !is_file(binary))
        return fail(error,
                    "--runtime-root %s=%s: there is no %s; give the folder that it was installed "
                    "or built in",
                    name, given, binary);
    return true;
}

void tools_name_download(Arena *arena, Lane *lane)
{
    const Setting *download = settings_find(&lane->settings, KEY_DOWNLOAD);
    if (!download || !*download->value)
        return;
    // Without bringup's own folder, so that every copy finds what one of them has downloaded.
    const char *command = lane_get(arena, lane, KEY_DOWNLOAD);
    uint64_t hash =
        hash_text(0, replace_all(arena, command, lane_get(arena, lane, KEY_INSTALLED), ""));
    const char *name = format(arena, "downloads/%s", lane->runtime->name);
    const char *folder = cache_path(arena, lane, name, hash);
    settings_set(arena, &lane->settings, KEY_DOWNLOADED, folder);
    if (!settings_flag(&lane->settings, KEY_DOWNLOADS_TREE))
        return;
    settings_set(arena, &lane->settings, KEY_ROOT, folder);
    settings_set(arena, &lane->settings, KEY_SHIPPED, folder);
}

bool tools_downloads_tree(Arena *arena, const Lane *lane)
{
    Settings settings = settings_copy(arena, &lane->settings);
    definition_apply(arena, lane->runtime, &lane->features, &settings);
    return settings_flag(&settings, KEY_DOWNLOADS_TREE);
}

bool tools_is_build_tree(Arena *arena, const Lane *lane, const char *given)
{
    Settings settings = settings_copy(arena, &lane->settings);
    definition_apply(arena, lane->runtime, &lane->features, &settings);
    settings_set(arena, &settings, KEY_ROOT, given);
    return !is_file(settings_get(arena, &settings, KEY_BINARY)) &&
           is_file(settings_get(arena, &settings, KEY_BUILD_BINARY));
}

const char *lane_conda_prefix(Arena *arena, const Lane *lane)
{
    const char *packages = lane_get(arena, lane, KEY_CONDA);
    return *packages ? cache_path(arena, lane, "conda/packages", hash_text(0, packages)) : NULL;
}

// Debian keeps FileCheck, `not` and `count` off PATH, in a folder for each version of LLVM.
static void set_search_path(Arena *arena, Lane *lane)
{
    Text path = {.arena = arena};
    Strings own = split(arena, getenv("PATH") ? getenv("PATH") : "/usr/bin:/bin", ":");
    if (*lane_get(arena, lane, KEY_EMULATORS))
        text_format(&path, "%s/commands:", lane_get(arena, lane, KEY_EMULATORS));
    for (size_t i = 0; i < own.count; i++)
        text_format(&path, "%s%s", i ? ":" : "", path_absolute(arena, own.items[i]));
    // Where scripts/install-packages puts what it cannot install.
    text_format(&path, ":%s/unpacked/commands", lane_get(arena, lane, KEY_CACHE));
    if (lane_conda_prefix(arena, lane))
        text_format(&path, ":%s/bin", lane_conda_prefix(arena, lane));
    for (int version = 14; version < 40; version++)
        if (is_file(format(arena, "/usr/lib/llvm-%d/bin/FileCheck", version))) {
            text_format(&path, ":/usr/lib/llvm-%d/bin", version);
            break;
        }
    settings_set(arena, &lane->settings, KEY_PATH, text_string(&path));
}

const char *lane_emulator(Arena *arena, const Lane *lane)
{
    if (lane->route->is_emulated)
        return lane_get(arena, lane, KEY_EMULATOR);
    return lane->route->boots_guest ? lane_get(arena, lane, KEY_MACHINE) : "";
}

static bool has_cc_on_host(const Lane *lane)
{
    return lane->route->is_remote && settings_flag(&lane->settings, KEY_CC_ON_HOST);
}

void tools_look_for_cc(Arena *arena, Lane *lane)
{
    if (settings_flag(&lane->runtime->general, KEY_NEEDS_CC) || has_cc_on_host(lane))
        return;
    set_search_path(arena, lane);
    const char *program = shell_argv(arena, lane_get(arena, lane, KEY_CC)).items[0];
    if (path_find_program(arena, program, lane_get(arena, lane, KEY_PATH)))
        strings_add(&lane->features, "target-cc");
}

Strings lane_missing_programs(Arena *arena, const Lane *lane)
{
    Strings needed = settings_words(arena, &lane->settings, KEY_PROGRAMS);
    Strings missing = {.arena = arena};
    // A remote route builds its agent with the C compiler.
    bool needs_cc = settings_flag(&lane->settings, KEY_NEEDS_CC) || lane->route->is_remote;
    const char *commands[] = {needs_cc && !has_cc_on_host(lane) ? lane_get(arena, lane, KEY_CC)
                                                                : "",
                              lane_emulator(arena, lane)};
    const char *prepared = lane_get(arena, lane, KEY_PREPARED);
    for (size_t i = 0; i < COUNT(commands); i++) {
        const char *program = *commands[i] ? shell_argv(arena, commands[i]).items[0] : NULL;
        if (program && !(*prepared && path_below(program, prepared)))
            strings_add(&needed, program);
    }
    for (size_t i = 0; i < needed.count; i++)
        if (!path_find_program(arena, needed.items[i], lane_get(arena, lane, KEY_PATH)))
            strings_add_once(&missing, needed.items[i]);
    return missing;
}

void tools_check(Arena *arena, Lane *lane)
{
    set_search_path(arena, lane);
    if (lane->unavailable)
        return;
    Strings missing = lane_missing_programs(arena, lane);
    const char *binary = lane_get(arena, lane, KEY_BINARY),
               *sysroot = lane_get(arena, lane, KEY_SYSROOT);
    if (is_unmade(arena, lane_get(arena, lane, KEY_GUEST)))
        strings_add(&missing, "a guest to boot");
    bool has_emulators = *lane_get(arena, lane, KEY_EMULATORS);
    if (is_unmade(arena, lane_get(arena, lane, KEY_EMULATORS)))
        strings_add(&missing, "that release's qemu");
    if (is_unmade(arena, lane_get(arena, lane, KEY_DOWNLOADED)))
        strings_add(&missing, lane->label);
    else if (is_unmade(arena, lane->own_sysroot))
        strings_add(&missing, format(arena, "a sysroot with %s", lane->runtime->name));
    else if (*binary && !lane->route->is_remote && !is_file(binary))
        strings_add(&missing, binary);
    else if (*sysroot && lane->route->uses_sysroot && !is_folder(sysroot) &&
             settings_flag(&lane->settings, KEY_NEEDS_CC))
        strings_add(&missing, sysroot);
    if (!missing.count)
        return;
    lane->needs_setup = true;
    lane->unavailable = format(arena, "not installed: %s; run `bringup setup %s -r %s%s%s%s`",
                               strings_join(arena, &missing, ", "), lane->target->name, lane->label,
                               lane->route->boots_guest ? " --route vm" : "",
                               has_emulators ? " --debian-suite " : "",
                               has_emulators ? lane_get(arena, lane, KEY_SYSROOT_SUITE) : "");
}
