#include "setup/setup.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/process.h"
#include "base/shell.h"
#include "setup/inventory.h"
#include "suite/regime.h"
#include "suite/releases.h"
#include "suite/tools.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PATIENCE = 1800 };

static const char *script(const Suite *suite, const char *name)
{
    return format(suite->arena, "%s/scripts/%s", suite->installed, name);
}

bool setup_packages(const Suite *suite, const Plan *plan, Error *error)
{
    Arena *arena = suite->arena;
    Strings argv =
        strings_of(arena, WORDS(script(suite, "install-packages"), "llvm", "llvm-tools",
                                "gdb-multiarch", "proot", "systemtap-sdt-dev", "libtool-bin"));
    for (size_t i = 0; i < plan->lane_count; i++) {
        const Lane *lane = plan->lanes[i];
        Strings packages = settings_words(arena, &lane->settings, KEY_PACKAGES);
        if (lane->own_sysroot || *lane_get(arena, lane, KEY_GUEST) ||
            *lane_get(arena, lane, KEY_EMULATORS))
            strings_add(&packages, "mmdebstrap");
        // Such a runtime works without the target's compiler, which this release may lack.
        const char *mark = settings_flag(&lane->settings, KEY_NEEDS_CC) ? "" : "?";
        for (size_t j = 0; j < packages.count && (!lane->unavailable || lane->needs_setup); j++)
            strings_add_once(&argv, format(arena, "%s%s", packages.items[j], mark));
    }
    Command command = {
        .argv = argv.items, .attached = true, .share_streams = true, .seconds = PATIENCE};
    Outcome outcome;
    if (!process_run(arena, &command, &outcome, error))
        return false;
    if (!outcome_succeeded(&outcome))
        return fail(error, "some packages are not installed");
    return true;
}

static void discard_if_damaged(Arena *arena, const char *folder, Announce *announce)
{
    const char *mark = format(arena, "%s.done", folder);
    const char *damaged = is_file(mark) ? inventory_find_damage(arena, folder, mark) : NULL;
    if (!damaged)
        return;
    announce(
        format(arena, "%s is missing or has changed; making %s again", damaged, path_name(folder)));
    remove_tree(mark);
    remove_tree(folder);
}

bool setup_discard_damaged(Arena *arena, const Lane *lane, Announce *announce, Error *error)
{
    const char *folders[] = {lane_conda_prefix(arena, lane), lane_get(arena, lane, KEY_DOWNLOADED),
                             lane->own_sysroot, lane_get(arena, lane, KEY_GUEST),
                             lane_get(arena, lane, KEY_PREPARED)};
    if (lane->unavailable && !lane->needs_setup)
        return true;
    for (size_t i = 0; i < COUNT(folders); i++) {
        // A cache that cannot be written to cannot be mended.
        if (!folders[i] || !is_folder(folders[i]) ||
            access(path_folder(arena, folders[i]), W_OK) != 0)
            continue;
        int lock = file_lock(format(arena, "%s.lock", folders[i]), PATIENCE, error);
        if (lock < 0)
            return false;
        discard_if_damaged(arena, folders[i], announce);
        close_descriptor(&lock);
    }
    return true;
}

static bool fill(Arena *arena, const Lane *lane, const char *folder, const char *mark,
                 const Command *command, Error *error)
{
    remove_tree(mark);
    remove_tree(folder);
    if (command->folder && !folder_make(folder, error))
        return false;
    if (!process_check(arena, command, error))
        return false;
    bool has_own_cache = equal(folder, lane_get(arena, lane, KEY_PREPARED)) &&
                         settings_flag(&lane->settings, KEY_SELF_CONTAINED);
    return inventory_write(folder, mark, has_own_cache, error);
}

// Runs `command` to fill `folder`, unless the mark beside it says that this was done.
static bool fill_once(Arena *arena, const Lane *lane, const char *folder, const Command *command,
                      const char *message, Announce *announce, Error *error)
{
    const char *mark = format(arena, "%s.done", folder);
    if (is_file(mark) && is_folder(folder))
        return true;
    if (!folder_make(path_folder(arena, folder), error))
        return false;
    int lock = file_lock(format(arena, "%s.lock", folder), PATIENCE, error);
    bool good = lock >= 0;
    if (good && !(is_file(mark) && is_folder(folder))) {
        announce(message);
        good = fill(arena, lane, folder, mark, command, error);
        if (!good)
            remove_tree(folder);
    }
    close_descriptor(&lock);
    return good;
}

static bool get_conda_packages(Arena *arena, const Lane *lane, Announce *announce, Error *error)
{
    const char *prefix = lane_conda_prefix(arena, lane),
               *packages = lane_get(arena, lane, KEY_CONDA);
    if (!prefix || (!is_folder(prefix) && !lane_missing_programs(arena, lane).count))
        return true;
    const char *manager = path_find_program(arena, "micromamba", NULL);
    if (!manager)
        manager = path_find_program(arena, "conda", NULL);
    if (!manager) {
        announce(format(arena,
                        "%s needs %s: put it on PATH, or install micromamba or conda, with which "
                        "setup can get it",
                        lane->target->name, packages));
        return true;
    }
    Strings argv =
        strings_of(arena, WORDS(manager, "create", "--yes", "--quiet", "--prefix", prefix,
                                "--override-channels", "--channel", "conda-forge"));
    strings_add_all(&argv, split_words(arena, packages).items);
    return fill_once(arena, lane, prefix, &(Command){.argv = argv.items, .seconds = PATIENCE},
                     format(arena, "getting %s from conda-forge", packages), announce, error);
}

// `kind` is "sysroot" or "guest": each has a script, and a key that lists its packages.
static bool unpack_debian(const Suite *suite, const Lane *lane, const char *kind, Key listed,
                          const char *folder, const char *release, Announce *announce, Error *error)
{
    Arena *arena = suite->arena;
    const char *architecture = lane_get(arena, lane, KEY_DEBIAN_ARCH);
    Strings packages = settings_words(arena, &lane->settings, listed);
    Strings argv = {.arena = arena};
    if (!folder || !*folder || !packages.count)
        return true;
    strings_add_all(
        &argv, WORDS(script(suite, format(arena, "make-%s", kind)), folder, architecture, release));
    strings_add_all(&argv, packages.items);
    // A program's children run in the sysroot too.
    if (listed == KEY_SYSROOT_PACKAGES)
        strings_add_all(&argv, WORDS("dash", "coreutils"));
    return fill_once(
        arena, lane, folder, &(Command){.argv = argv.items, .seconds = PATIENCE},
        format(arena, "making a %s for %s with %s", kind, architecture, packages.items[0]),
        announce, error);
}

static bool run_download(Arena *arena, const Lane *lane, Announce *announce, Error *error)
{
    const char *folder = lane_get(arena, lane, KEY_DOWNLOADED);
    if (!*folder || (lane->unavailable && !lane->needs_setup))
        return true;
    Command command = {.argv = shell_argv(arena, lane_get(arena, lane, KEY_DOWNLOAD)).items,
                       .folder = folder,
                       .seconds = PATIENCE};
    return fill_once(arena, lane, folder, &command,
                     format(arena, "getting %s for %s", lane->label, lane->target->name), announce,
                     error);
}

static bool unpack_emulators(const Suite *suite, const Lane *lane, Announce *announce, Error *error)
{
    Arena *arena = suite->arena;
    const char *folder = lane_get(arena, lane, KEY_EMULATORS);
    const char *release = lane_get(arena, lane, KEY_SYSROOT_SUITE);
    if (!*folder)
        return true;
    Command command = {.argv = WORDS(script(suite, "make-qemu"), folder, release),
                       .seconds = PATIENCE};
    return fill_once(arena, lane, folder, &command, format(arena, "unpacking %s's qemu", release),
                     announce, error);
}

bool setup_download(const Suite *suite, const Lane *lane, Announce *announce, Error *error)
{
    Arena *arena = suite->arena;
    if (!get_conda_packages(arena, lane, announce, error))
        return false;
    if (!unpack_emulators(suite, lane, announce, error))
        return false;
    if (!run_download(arena, lane, announce, error))
        return false;
    if (!unpack_debian(suite, lane, "sysroot", KEY_SYSROOT_PACKAGES, lane->own_sysroot,
                       lane_get(arena, lane, KEY_SYSROOT_SUITE), announce, error))
        return false;
    return unpack_debian(suite, lane, "guest", KEY_GUEST_PACKAGES, lane_get(arena, lane, KEY_GUEST),
                         suite->host_release ? suite->host_release
                                             : key_info(KEY_SYSROOT_SUITE)->fallback,
                         announce, error);
}

bool setup_prepare(Arena *arena, const Lane *lane, Announce *announce, Error *error)
{
    const char *folder = lane_get(arena, lane, KEY_PREPARED);
    if (!*folder || lane->unavailable)
        return true;
    const char *path = format(arena, "PATH=%s", lane_get(arena, lane, KEY_PATH));
    Command command = {.argv = shell_argv(arena, lane_get(arena, lane, KEY_PREPARE)).items,
                       .environment = WORDS(path, format(arena, "HOME=%s", folder), "LANG=C"),
                       .folder = folder,
                       .seconds = PATIENCE};
    const char *message = format(arena, "preparing %s", lane->target->name);
    if (!fill_once(arena, lane, folder, &command, message, announce, error))
        return fail_with_prefix(error, "cannot prepare %s: ", lane->target->name);
    return true;
}

void announce_nothing(const char *message)
{
    (void)message;
}

static const char *plugin_emulators(Arena *arena, const Lane *lane)
{
    return path_join(arena, lane_get(arena, lane, KEY_CACHE), "plugin/qemu");
}

bool setup_plugin_emulator(const Suite *suite, const Lane *lane, Announce *announce, Error *error)
{
    const char *folder = plugin_emulators(suite->arena, lane);
    // Debian 12's is the last of Debian's that takes plugins.
    Command command = {.argv = WORDS(script(suite, "make-qemu"), folder, "bookworm"),
                       .seconds = PATIENCE};
    return fill_once(suite->arena, lane, folder, &command, "unpacking a qemu that takes plugins",
                     announce, error);
}

bool setup_has_plugin_emulator(Arena *arena, Lane lane)
{
    if (lane.route->is_native)
        releases_emulate(arena, &lane);
    const char *name = shell_argv(arena, lane_get(arena, &lane, KEY_EMULATOR)).items[0];
    return name && is_file(format(arena, "%s/commands/%s", plugin_emulators(arena, &lane), name));
}

// The audit's part holds the places of registers inside one build of the emulator.
static const char *plugin_folder(Arena *arena, const Lane *lane, const char *emulator,
                                 const char *guest)
{
    const char *installed = lane_get(arena, lane, KEY_INSTALLED);
    struct stat status = {0};
    stat(emulator, &status);
    uint64_t hash = hash_text(0, format(arena, "%s %lld %lld", emulator, (long long)status.st_size,
                                        (long long)status.st_mtime));
    hash = hash_folder(hash, path_join(arena, installed, "harness/plugin"));
    hash = hash_folder(hash, path_join(arena, installed, "platform/audit"));
    hash = hash_file(hash, lane_get(arena, lane, KEY_AUDIT));
    hash = hash_text(hash, lane_get(arena, lane, KEY_AUDIT_CC));
    // The library is built against the target's C library.
    hash = hash_folder(hash, path_folder(arena, guest));
    hash = hash_text(hash, lane_get(arena, lane, KEY_TARGET_CC));
    return format(arena, "%s/plugin/%s-%016" PRIx64, lane_get(arena, lane, KEY_CACHE),
                  path_name(emulator), hash);
}

static bool takes_plugins(Arena *arena, const char *emulator)
{
    Outcome help;
    Command command = {.argv = WORDS(emulator, "-h"), .seconds = PATIENCE};
    return emulator && process_run(arena, &command, &help, &(Error){0}) &&
           strstr(help.output, "QEMU_PLUGIN");
}

// The lane's own qemu is best, since the plugin is then all that changes.
static bool make_plugin(Arena *arena, Lane *lane, bool may_use_own, Announce *announce,
                        Error *error)
{
    const char *search = lane_get(arena, lane, KEY_PATH), *unpacked = plugin_emulators(arena, lane);
    const char *name = shell_argv(arena, lane_get(arena, lane, KEY_EMULATOR)).items[0];
    if (is_file(format(arena, "%s.done", unpacked)) &&
        !(may_use_own && takes_plugins(arena, path_find_program(arena, name, search))))
        search = format(arena, "%s/commands:%s", unpacked, search);
    const char *emulator = path_find_program(arena, name, search);
    if (!emulator)
        return fail(error, "the plugin needs %s, which is not installed; install qemu-user", name);
    if (!starts_with(path_name(emulator), "qemu-"))
        return fail(error, "the plugin needs qemu-user, and the emulator is %s", name);
    const char *installed = lane_get(arena, lane, KEY_INSTALLED);
    const char *guest =
        format(arena, "%s/platform/guest/%s.c", installed, lane_get(arena, lane, KEY_CPU));
    const char *folder = plugin_folder(arena, lane, emulator, guest);
    const char *compiler =
        lane_get(arena, lane, *lane_get(arena, lane, KEY_AUDIT_CC) ? KEY_AUDIT_CC : KEY_TARGET_CC);
    Command command = {.argv = WORDS(path_join(arena, installed, "scripts/make-plugin"), installed,
                                     emulator, compiler, guest, lane_get(arena, lane, KEY_AUDIT)),
                       .environment = WORDS(format(arena, "PATH=%s", search), "LANG=C"),
                       .folder = folder,
                       .seconds = PATIENCE};
    if (!fill_once(arena, lane, folder, &command,
                   format(arena, "preparing qemu's plugin for %s", lane->target->name), announce,
                   error))
        return false;
    lane->settings = settings_copy(arena, &lane->settings);
    lane->state.plugin = folder;
    settings_set(arena, &lane->settings, KEY_PATH, search);
    return true;
}

bool setup_plugin(Arena *arena, Lane *lane, Announce *announce, Error *error)
{
    Lane changed = *lane;
    if (lane->state.plugin)
        return true;
    if (lane->route->is_native)
        releases_emulate(arena, &changed);
    if (!changed.route->is_emulated)
        return fail(error, "the plugin needs qemu-user, and this is the %s route",
                    lane->route->name);
    if (!make_plugin(arena, &changed, true, announce, error))
        return false;
    *lane = changed;
    return true;
}

static bool knows_registers(Arena *arena, const Lane *lane)
{
    return is_file(path_join(arena, lane->state.plugin, "places"));
}

bool setup_audit(Arena *arena, Lane *lane, Announce *announce, Error *error)
{
    if (!lane->route->is_emulated && !lane->route->is_native)
        return fail(error, "the audit needs qemu-user, and this is the %s route",
                    lane->route->name);
    if (!is_file(lane_get(arena, lane, KEY_AUDIT)))
        return fail(error, "the audit does not know this CPU");
    if (!setup_plugin(arena, lane, announce, error))
        return false;
    if (!knows_registers(arena, lane) && !make_plugin(arena, lane, false, announce, error))
        return false;
    if (!knows_registers(arena, lane))
        return fail(
            error, "the audit cannot find the registers in this qemu; it needs the target's C "
                   "compiler, and "
                   "qemu 7.2 or one of 9 or later that takes plugins; `bringup setup` unpacks one");
    lane->settings = settings_copy(arena, &lane->settings);
    lane->state.is_audited = true;
    settings_add(arena, &lane->settings, KEY_LAST_CFLAGS, lane_get(arena, lane, KEY_AUDIT_CFLAGS));
    return true;
}

bool setup_interrupt(Arena *arena, Lane *lane, const char *at, Announce *announce, Error *error)
{
    EventChoice asked;
    event_choice_read(arena, at, &asked);
    if (lane->runtime->file_count && !regimes_check(arena, lane, &(Strings){.arena = arena}, error))
        return false;
    if (!events_of(arena, &lane->settings, asked.name).count)
        return fail(error,
                    "its runtime.ini has no [event%s%s] that applies here; see docs/interrupts.md",
                    asked.name ? " " : "", text_or(asked.name, ""));
    if (!setup_plugin(arena, lane, announce, error))
        return false;
    lane->state.is_interrupted = true;
    lane->state.interrupt_at = at;
    return true;
}
