#include "cache/cache.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/shell.h"
#include "cache/search_path.h"
#include "cache/store.h"
#include "route/local.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

extern char **environ;

enum { PATIENCE = 600 };

static const char *scratch_folder(Arena *arena, const char *run_folder)
{
    return path_join(arena, run_folder, "cells/.builds");
}

void cache_enable(Arena *arena, Lane *lane, const char *run_folder)
{
    remove_tree(scratch_folder(arena, run_folder));
    if (folder_make(scratch_folder(arena, run_folder), &(Error){0}))
        lane->state.build_scratch = scratch_folder(arena, run_folder);
}

void cache_finish(Arena *arena, const char *cache, const char *run_folder, double megabytes)
{
    remove_tree(scratch_folder(arena, run_folder));
    store_trim(path_join(arena, cache, "builds"), megabytes * (1 << 20));
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

// What a build reads on its standard input is not seen, so it must have none.
static bool may_be_cached(const Workspace *workspace)
{
    struct stat input, nothing;
    if (!workspace->state.build_scratch || !is_folder(workspace->state.build_scratch))
        return false;
    return fstat(STDIN_FILENO, &input) == 0 && stat("/dev/null", &nothing) == 0 &&
           is_same_file(&input, &nothing);
}

// The work folder differs in each run, so it is taken out of the word that names the output.
static const char *without_work(Arena *arena, const Workspace *workspace, const char *word)
{
    const char *at = strstr(word, format(arena, "%s/", workspace->work));
    return at ? format(arena, "%.*s%%T%s", (int)(at - word), word, at + strlen(workspace->work))
              : word;
}

static uint64_t hash_environment(const Workspace *workspace)
{
    // Each entry says what it owes to PATH.
    const char *const *unread =
        WORDS("PATH=", "OLDPWD=", "SHLVL=", "_=", "BRINGUP_NOTES=", "BRINGUP_CELL=");
    uint64_t sum = 0;
    for (char **variable = environ; *variable; variable++) {
        size_t name = strcspn(*variable, "=");
        if (starts_with_any(*variable, unread))
            continue;
        bool is_work = (*variable)[name] && equal(*variable + name + 1, workspace->work);
        sum += hash_bytes(0, *variable, is_work ? name : strlen(*variable));
    }
    return sum;
}

// The case's name is in the key so that two which give one command do not push each other out. The
// machine is, for a cache in a shared home and a flag such as -march=native.
static Store store_for(Arena *arena, const Workspace *workspace, const Strings *argv,
                       const char *output)
{
    struct utsname machine;
    uname(&machine);
    uint64_t key = hash_text(hash_text(hash_environment(workspace), machine.nodename),
                             path_name(workspace->source));
    mode_t mask = umask(0);
    umask(mask);
    key = hash_text(key, format(arena, "%o %ld", (unsigned)mask, (long)geteuid()));
    const char *here = path_absolute(arena, "");
    key = hash_text(key, without_work(arena, workspace, format(arena, "%s/", here)));
    for (size_t i = 0; i < argv->count; i++) {
        const char *word = argv->items[i];
        key = hash_text(
            key, output && ends_with(word, output) ? without_work(arena, workspace, word) : word);
    }
    return (Store){arena, path_join(arena, workspace_get(arena, workspace, KEY_CACHE), "builds"),
                   key, workspace->work};
}

// A file with no name, in which one of the build's streams waits until the build has ended.
static int open_holder(Arena *arena, const Workspace *workspace)
{
    const char *path = format(arena, "%s/%ld", workspace->state.build_scratch, (long)getpid());
    int holder = open(path, O_RDWR | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0600);
    unlink(path);
    return holder;
}

// Returns whether there was anything.
static bool pass_on(int holder, int stream)
{
    char chunk[65536];
    off_t done = 0;
    for (ssize_t got; (got = pread(holder, chunk, sizeof chunk, done)) > 0; done += got)
        write_all(stream, chunk, (size_t)got);
    return done > 0;
}

static bool are_streams_joined(void)
{
    struct stat output, errors;
    return fstat(STDOUT_FILENO, &output) == 0 && fstat(STDERR_FILENO, &errors) == 0 &&
           is_same_file(&output, &errors);
}

// False if it has to be run untraced; what it made is then gone. A build that prints is not kept.
static bool build_and_keep(const Store *store, const Workspace *workspace, const Strings *argv,
                           Outcome *outcome)
{
    Arena *arena = store->arena;
    Footprint footprint = {arena,
                           workspace->work,
                           workspace->folder,
                           .own_cache = "",
                           .shipped.arena = arena,
                           .made.arena = arena,
                           .reads_search_path = reads_search_path(strings_join(arena, argv, " "))};
    if (settings_flag(&workspace->settings, KEY_SELF_CONTAINED))
        footprint.own_cache = workspace_get(arena, workspace, KEY_PREPARED);
    for (const char *const *name = WORDS("conda", "unpacked"); *name; name++) {
        const char *folder = path_join(arena, workspace_get(arena, workspace, KEY_CACHE), *name);
        strings_add_all(&footprint.shipped, WORDS(folder, path_real(arena, folder)));
    }
    footprint.real_own_cache = text_or(path_real(arena, footprint.own_cache), footprint.own_cache);
    int output = open_holder(arena, workspace);
    int errors =
        are_streams_joined() ? fcntl(output, F_DUPFD_CLOEXEC, 3) : open_holder(arena, workspace);
    bool ran = output >= 0 && errors >= 0 &&
               trace_run(argv->items, output, errors, footprint_observe, &footprint, outcome);
    bool printed = ran && pass_on(output, STDOUT_FILENO);
    if (ran && !are_streams_joined() && pass_on(errors, STDERR_FILENO))
        printed = true;
    close_descriptor(&output);
    close_descriptor(&errors);
    for (size_t i = 0; !ran && i < footprint.made.count; i++)
        remove_tree(footprint.made.items[i]);
    Strings products = {.arena = arena};
    if (footprint_finish(&footprint, &products) && ran && !printed && outcome_succeeded(outcome))
        store_keep(store, &footprint, &products);
    return ran;
}

static bool build_once(const Store *store, const Workspace *workspace, const Strings *argv,
                       Outcome *outcome)
{
    *outcome = (Outcome){.output = ""};
    if (asks_the_time(strings_join(store->arena, argv, " ")))
        return false;
    if (store_fetch(store))
        return true;
    return build_and_keep(store, workspace, argv, outcome);
}

static const char *output_named_in(const Strings *arguments)
{
    for (size_t i = 0; i + 1 < arguments->count; i++)
        if (equal(arguments->items[i], "-o"))
            return arguments->items[i + 1];
    return NULL;
}

bool cache_compile(Arena *arena, const Workspace *workspace, const Strings *arguments,
                   Outcome *outcome, Error *error)
{
    const char *code = route_local_compile_command(arena, workspace, arguments);
    if (code && may_be_cached(workspace)) {
        Strings argv = shell_argv(arena, code);
        Store store = store_for(arena, workspace, &argv, output_named_in(arguments));
        if (build_once(&store, workspace, &argv, outcome))
            return true;
    }
    return route_compile(arena, workspace, arguments, outcome, error);
}

bool cache_is_portable(const Workspace *workspace)
{
    return settings_flag(&workspace->settings, KEY_PORTABLE_BUILD) && may_be_cached(workspace);
}

bool cache_portable_build(Arena *arena, const Workspace *workspace, const char *command,
                          const char *output, Outcome *outcome, Error *error)
{
    Strings argv = shell_argv(arena, command);
    Store store = store_for(arena, workspace, &argv, output);
    // Cells on other targets that want the same build wait for this one. Without the lock, they
    // only make it again.
    const char *lock_file =
        format(arena, "%s/%016" PRIx64 ".lock", workspace->state.build_scratch, store.key);
    int lock = file_lock(lock_file, PATIENCE, &(Error){0});
    bool built = build_once(&store, workspace, &argv, outcome);
    close_descriptor(&lock);
    if (built)
        return true;
    return local_shell(arena, workspace, command, outcome, error);
}
