#include "suite/suite.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/suggest.h"
#include "suite/lane.h"
#include "suite/routes.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <sys/utsname.h>

const char *canonical_os(Arena *arena, const char *system)
{
    char *name = copy(arena, system);
    for (char *at = name; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return name;
}

// With no such file, each CPU has only the name that its system gives it.
static bool load_cpu_names(Arena *arena, const char *installed, Ini *names, Error *error)
{
    Error problem;
    if (ini_read(arena, path_join(arena, installed, "platform/cpu-names.ini"), names, &problem))
        return true;
    *names = (Ini){0};
    if (problem.kind == ERROR_MISSING_FILE)
        return true;
    *error = problem;
    return false;
}

// suite_load() has reported anything that is wrong with the file.
static Ini read_cpu_names(Arena *arena, const char *installed)
{
    Ini names;
    load_cpu_names(arena, installed, &names, &(Error){0});
    return names;
}

Strings cpu_spellings(Arena *arena, const char *installed, const char *cpu)
{
    Ini names = read_cpu_names(arena, installed);
    Strings spellings = split_words(arena, cpu);
    for (size_t i = 0; i < names.count; i++)
        if (equal(names.entries[i].argument, cpu))
            strings_add_all(&spellings, split_words(arena, names.entries[i].value).items);
    return spellings;
}

const char *canonical_cpu(Arena *arena, const char *installed, const char *machine)
{
    Ini names = read_cpu_names(arena, installed);
    for (size_t i = 0; i < names.count; i++) {
        Strings patterns = split_words(arena, names.entries[i].value);
        for (size_t j = 0; j < patterns.count; j++)
            if (fnmatch(patterns.items[j], machine, 0) == 0)
                return names.entries[i].argument;
    }
    return machine;
}

static const char *find_installed(Arena *arena, const char *program)
{
    static const char *const places[] = {"../share/bringup", "..", "../.."};
    for (size_t i = 0; i < COUNT(places); i++) {
        const char *place =
            path_real(arena, path_join(arena, path_folder(arena, program), places[i]));
        if (place && is_file(path_join(arena, place, "runtimes/c/runtime.ini")))
            return place;
    }
    return NULL;
}

static const char *find_cache(Arena *arena)
{
    const char *base = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (base && *base == '/')
        return path_join(arena, base, "bringup");
    return path_join(arena, home && *home ? home : path_absolute(arena, ""), ".cache/bringup");
}

static const char *find_debian_release(Arena *arena)
{
    Strings lines =
        split(arena, file_read(arena, "/etc/os-release", 1 << 16, NULL, &(Error){0}), "\n");
    return strings_have(&lines, "ID=debian") ? paired_with(&lines, "VERSION_CODENAME") : NULL;
}

static Strings find_roots(Arena *arena, const char *installed)
{
    Strings roots = {.arena = arena};
    // What lies above bringup's own checkout has nothing to do with it.
    for (const char *folder = path_real(arena, "."); folder && !equal(folder, installed);
         folder = equal(folder, "/") ? NULL : path_folder(arena, folder))
        if (is_folder(path_join(arena, folder, "targets")) ||
            is_folder(path_join(arena, folder, "runtimes")) ||
            is_folder(path_join(arena, folder, "suites")) ||
            is_folder(path_join(arena, folder, "cases")))
            strings_add(&roots, folder);
    strings_add_once(&roots, installed);
    return roots;
}

static Definitions read_all(Arena *arena, const Strings *roots, Noun noun)
{
    Strings names = {.arena = arena};
    for (size_t i = 0; i < roots->count; i++) {
        const char *folder = format(arena, "%s/%ss", roots->items[i], noun_name(noun));
        Strings found = folder_list(arena, folder);
        for (size_t j = 0; j < found.count; j++)
            if (definition_file_exists(
                    format(arena, "%s/%s/%s.ini", folder, found.items[j], noun_name(noun))))
                strings_add_once(&names, found.items[j]);
    }
    strings_sort(&names);
    Definitions all = {0};
    for (size_t i = 0; i < names.count; i++)
        *APPEND(arena, all.items, all.count) = definition_read(arena, roots, noun, names.items[i]);
    return all;
}

bool suite_load(Arena *arena, const char *program, Suite *suite, Error *error)
{
    *suite = (Suite){.arena = arena, .program = program, .cache = find_cache(arena)};
    suite->installed = program ? find_installed(arena, program) : NULL;
    if (!suite->installed)
        return fail(error, "cannot find bringup's targets/ and runtimes/ beside the program; run "
                           "it from its build folder, or install it with `make install`");
    if (!load_cpu_names(arena, suite->installed, &(Ini){0}, error))
        return false;
    struct utsname machine;
    uname(&machine);
    suite->host_os = canonical_os(arena, machine.sysname);
    suite->host_cpu = canonical_cpu(arena, suite->installed, copy(arena, machine.machine));
    suite->host_release = find_debian_release(arena);
    suite->roots = find_roots(arena, suite->installed);
    suite->targets = read_all(arena, &suite->roots, TARGET);
    suite->runtimes = read_all(arena, &suite->roots, RUNTIME);
    for (size_t i = 0; i < suite->runtimes.count; i++)
        if (!definition_check(&suite->runtimes.items[i], error))
            return false;
    return true;
}

const Definition *suite_find(const Suite *suite, Noun noun, const char *name, Error *error)
{
    const Definitions *all = noun == TARGET ? &suite->targets : &suite->runtimes;
    for (size_t i = 0; i < all->count; i++)
        if (equal(all->items[i].name, name)) {
            if (!definition_check(&all->items[i], error))
                return NULL;
            return &all->items[i];
        }
    Strings names = {.arena = suite->arena};
    for (size_t i = 0; i < all->count; i++)
        strings_add(&names, all->items[i].name);
    error_set(error, "unknown %s '%s'; %s", noun_name(noun), name,
              suggest(suite->arena, name, &names));
    return NULL;
}

// A runtime's own file outranks one that it is `like`, so a copy does not take over the original.
// Beyond that, bringup's cases go to bringup's runtimes, and the user's cases to the user's.
typedef enum { CLAIM_NONE, CLAIM_INHERITED, CLAIM_OWN, CLAIM_SAME_TREE } Claim;

bool runtime_claims(const Definition *runtime, const char *path)
{
    Arena scratch = {0};
    const char *extension = path_extension(path);
    Strings claimed = settings_words(&scratch, &runtime->general, KEY_EXTENSIONS);
    bool claims =
        *extension && (strings_have(&claimed, extension) || strings_have(&claimed, extension + 1));
    arena_free(&scratch);
    return claims;
}

static Claim claim(const Suite *suite, const Definition *runtime, const char *path)
{
    if (!runtime_claims(runtime, path))
        return CLAIM_NONE;
    if (!equal(settings_find(&runtime->general, KEY_EXTENSIONS)->file, runtime->path))
        return CLAIM_INHERITED;
    bool is_shipped_runtime = path_below(runtime->path, suite->installed);
    bool is_shipped_case = path_below(path, suite->installed);
    return is_shipped_runtime == is_shipped_case ? CLAIM_SAME_TREE : CLAIM_OWN;
}

const Definition *suite_runtime_of(const Suite *suite, const char *path)
{
    const Definition *best = NULL;
    Claim strongest = CLAIM_NONE;
    for (size_t i = 0; i < suite->runtimes.count && *path_extension(path); i++) {
        const Definition *each = &suite->runtimes.items[i];
        Claim strength = claim(suite, each, path);
        if (strength > strongest) {
            best = each;
            strongest = strength;
        }
    }
    return best;
}

static void declare(Strings *features, const char *kind, const Strings *names)
{
    for (size_t i = 0; i < names->count; i++)
        strings_add_once(features, format(features->arena, "%s=%s", kind, names->items[i]));
}

Strings suite_declared_features(const Suite *suite)
{
    Arena *arena = suite->arena;
    Strings features = {.arena = arena}, routes = route_names(arena);
    Strings systems = {.arena = arena}, cpus = {.arena = arena};
    strings_add_all(&features,
                    WORDS("own-build", "build-tree", "cross-cc", "target-cc", "other-release"));
    strings_add(&systems, suite->host_os);
    strings_add(&cpus, suite->host_cpu);
    for (EACH(const Definition, target, suite->targets.items, suite->targets.count)) {
        strings_add(&features, format(arena, "target=%s", target->name));
        definition_collect(target, KEY_FEATURES, &features);
        definition_collect(target, KEY_OS, &systems);
        definition_collect(target, KEY_CPU, &cpus);
    }
    for (EACH(const Definition, runtime, suite->runtimes.items, suite->runtimes.count)) {
        Strings variants = definition_variants(arena, runtime);
        strings_add(&features, format(arena, "runtime=%s", runtime->name));
        definition_collect(runtime, KEY_FEATURES, &features);
        declare(&features, "variant", &variants);
    }
    declare(&features, "os", &systems);
    declare(&features, "cpu", &cpus);
    declare(&features, "route", &routes);
    return features;
}
