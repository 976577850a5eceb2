#include "suite/releases.h"

#include "base/path.h"
#include "base/process.h"
#include "base/shell.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Libraries that this machine's cross compilers make must load in the sysroot.
static const char *usual_release(const Suite *suite)
{
    return suite->host_release ? suite->host_release : key_info(KEY_SYSROOT_SUITE)->fallback;
}

// 0 if it is not qemu, or is not there. A plan asks about the same one for each of its runtimes.
static long qemu_major(Arena *arena, const char *program)
{
    static char last_program[1024];
    static long last_major;
    if (!program || !starts_with(path_name(program), "qemu-"))
        return 0;
    if (equal(program, last_program))
        return last_major;
    const char *said = process_output(arena, WORDS(program, "--version"), 10);
    const char *version = said ? strstr(said, " version ") : NULL;
    last_major = version ? strtol(version + strlen(" version "), NULL, 10) : 0;
    snprintf(last_program, sizeof last_program, "%s", version ? program : "");
    return last_major;
}

static void add_qemu_feature(Arena *arena, const char *search, Lane *lane)
{
    const char *name = shell_argv(arena, lane_get(arena, lane, KEY_EMULATOR)).items[0];
    long major = qemu_major(arena, path_find_program(arena, name, search));
    if (major)
        strings_add_once(&lane->features, format(arena, "qemu=%ld", major));
}

static void choose_emulator(const Suite *suite, const char *release, Lane *lane)
{
    Arena *arena = suite->arena;
    const char *search = NULL, *command = lane_get(arena, lane, KEY_EMULATOR);
    if (!*command)
        return;
    if (!equal(release, usual_release(suite))) {
        const char *folder = format(arena, "%s/emulators/%s", suite->cache, release);
        settings_set(arena, &lane->settings, KEY_EMULATORS, folder);
        search = path_join(arena, folder, "commands");
    }
    add_qemu_feature(arena, search, lane);
}

void releases_emulate(Arena *arena, Lane *lane)
{
    enum { SLOWDOWN = 5 };
    Strings features = lane->features;
    lane->route = route_find("qemu-user");
    lane->settings = settings_copy(arena, &lane->settings);
    lane->timeout_scale *= SLOWDOWN;
    settings_set(arena, &lane->settings, KEY_ROUTE, lane->route->name);
    settings_set(arena, &lane->settings, KEY_SYSROOT, "/");
    settings_set(arena, &lane->settings, KEY_EMULATOR,
                 format(arena, "qemu-%s -cpu max", lane_get(arena, lane, KEY_CPU)));
    lane->features = (Strings){.arena = arena};
    for (EACH(const char *, feature, features.items, features.count))
        strings_add(&lane->features,
                    equal(*feature, "route=native") ? "route=qemu-user" : *feature);
    add_qemu_feature(arena, NULL, lane);
}

void releases_choose(const Suite *suite, const LaneOptions *options, bool is_own_build, Lane *lane)
{
    Arena *arena = suite->arena;
    const char *release = options->debian_suite ? options->debian_suite : usual_release(suite);
    settings_set(arena, &lane->settings, KEY_SYSROOT_SUITE, release);
    if (!equal(release, usual_release(suite)))
        strings_add(&lane->features, "other-release");
    if (lane->route->is_emulated)
        choose_emulator(suite, release, lane);
    const char *origin = NULL;
    if (lane->route->is_native)
        origin = suite->host_release;
    else if (lane->route->uses_sysroot || *lane_get(arena, lane, KEY_GUEST_PACKAGES))
        origin = release;
    if (origin && !is_own_build)
        strings_add_once(&lane->features, format(arena, "debian=%s", origin));
}

void releases_apply(const Suite *suite, const LaneOptions *options, Lane *lane)
{
    Arena *arena = suite->arena;
    if (!options->debian_suite)
        return;
    settings_set(arena, &lane->settings, KEY_SYSROOT_SUITE, options->debian_suite);
    bool is_installed_here = lane->route->is_native && !equal(lane->label, "c") &&
                             !strings_have(&lane->features, "own-build");
    if (is_installed_here && !equal(options->debian_suite, suite->host_release))
        settings_set(arena, &lane->settings, KEY_UNSUPPORTED,
                     format(arena,
                            "%s runs this machine's own %s, which is not from %s; -t linux-x64 "
                            "takes that release's for x86-64",
                            lane->target->name, lane->label, options->debian_suite));
}
