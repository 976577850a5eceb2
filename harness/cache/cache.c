#include "cache/cache.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/shell.h"
#include "cache/build.h"
#include "route/local.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

extern char **environ;

enum { TEXT_LIMIT = 16 << 20, PATIENCE = 600 };

static const char *scratch_folder(Arena *arena, const char *run_folder)
{
    return path_join(arena, run_folder, "cells/.builds");
}

void cache_enable(Arena *arena, Lane *lane, const char *run_folder)
{
    remove_tree(scratch_folder(arena, run_folder));
    if (folder_make(scratch_folder(arena, run_folder), &(Error){0}))
        lane->build_scratch = scratch_folder(arena, run_folder);
}

void cache_finish(Arena *arena, const char *cache, const char *run_folder, double megabytes)
{
    remove_tree(scratch_folder(arena, run_folder));
    store_trim(path_join(arena, cache, "builds"), megabytes * (1 << 20));
}

static uint64_t hash_program(Arena *arena, uint64_t hash, const char *name)
{
    const char *path = *name ? path_find_program(arena, name, NULL) : NULL;
    return path && path_real(arena, path) ? store_hash_input(hash, path_real(arena, path)) : hash;
}

// The variables that differ from cell to cell change no product.
static Store make_store(Arena *arena, const Workspace *workspace)
{
    const char *const *own =
        WORDS("HOME=", "TMPDIR=", "PWD=", "OLDPWD=", "SHLVL=", "_=", "BRINGUP_");
    Store store = {arena, path_join(arena, workspace_get(arena, workspace, KEY_CACHE), "builds"),
                   .search.arena = arena};
    for (char **variable = environ; *variable; variable++)
        store.key += starts_with_any(*variable, own) ? 0 : hash_text(0, *variable);
    Strings programs = settings_words(arena, &workspace->settings, KEY_PROGRAMS);
    for (size_t i = 0; i < programs.count; i++)
        store.key = hash_program(arena, store.key, programs.items[i]);
    return store;
}

static const char *answer(Arena *arena, const char *compiler, const char *question)
{
    const char *output = process_output(
        arena, shell_argv(arena, format(arena, "%s %s", compiler, question)).items, PATIENCE);
    return output ? output : "";
}

// "HASH y" or "HASH n": the driver, the programs that it runs, and whether its linker can list
// what it reads. Asking takes a moment, so the first cell of a run leaves the answer for the rest.
static const char *compiler_identity(Arena *arena, const Workspace *workspace)
{
    static const char *const parts[] = {"cc1", "as", "ld", "clang"};
    const char *compiler = format(arena, "%s %s", workspace_get(arena, workspace, KEY_CC),
                                  workspace_get(arena, workspace, KEY_CFLAGS));
    const char *path =
        format(arena, "%s/%016" PRIx64, workspace->build_scratch, hash_text(0, compiler));
    const char *known = file_read(arena, path, TEXT_LIMIT, NULL, &(Error){0});
    if (known)
        return known;
    uint64_t hash = 0;
    Strings words = shell_argv(arena, workspace_get(arena, workspace, KEY_CC));
    for (size_t i = 0; i < words.count; i++)
        hash = hash_program(arena,
                            is_file(words.items[i]) ? store_hash_input(hash, words.items[i]) : hash,
                            words.items[i]);
    bool asks = !settings_flag(&workspace->settings, KEY_SELF_CONTAINED), lists = false;
    for (size_t i = 0; i < COUNT(parts) && asks; i++) {
        const char *part = first_line(
            arena, answer(arena, compiler, format(arena, "-print-prog-name=%s", parts[i])));
        hash = hash_program(arena, hash, part);
        lists = lists ||
                (equal(parts[i], "ld") &&
                 strstr(answer(arena, shell_quote(arena, part), "--help"), "--dependency-file"));
    }
    known = format(arena, "%016" PRIx64 " %c",
                   hash_text(hash, answer(arena, compiler, "--version")), lists ? 'y' : 'n');
    WholeFile file;
    if (whole_file_open(arena, &file, path, &(Error){0})) {
        fputs(known, file.stream);
        whole_file_commit(&file, &(Error){0});
    }
    return known;
}

// True if it succeeded and said nothing. What it did say is passed on if it succeeded.
static bool run_quietly(Arena *arena, const char *code, Outcome *outcome)
{
    Command command = {.argv = shell_argv(arena, code).items, .attached = true};
    if (!process_run(arena, &command, outcome, &(Error){0}) || !outcome_succeeded(outcome))
        return false;
    write_all(STDERR_FILENO, outcome->output, outcome->output_size);
    return !outcome->output_size;
}

static void compile_and_keep(Arena *arena, const char *code, const char *stem, const Build *build,
                             bool lists, Outcome *outcome)
{
    const char *headers = format(arena, "%s.headers", stem),
               *libraries = format(arena, "%s.libraries", stem);
    if (build->sources.count)
        code =
            format(arena, "%s -MD %s", code, shell_quote(arena, format(arena, "-MF%s", headers)));
    if (lists)
        code = format(arena, "%s -Xlinker %s", code,
                      shell_quote(arena, format(arena, "--dependency-file=%s", libraries)));
    double started = store_now();
    Strings inputs = {.arena = arena};
    if (run_quietly(arena, code, outcome) &&
        (!build->sources.count || build_list_headers(arena, headers, &inputs)) &&
        (!lists || build_list_libraries(arena, libraries, &inputs)))
        store_keep(&build->store, &inputs, build->output, started);
}

static const char *private_stem(Arena *arena, const Workspace *workspace)
{
    return format(arena, "%s/%ld", workspace->build_scratch, (long)getpid());
}

bool cache_compile(Arena *arena, const Workspace *workspace, const Strings *arguments,
                   Outcome *outcome, Error *error)
{
    const char *code = route_local_compile_command(arena, workspace, arguments);
    Strings words = {.arena = arena};
    Build build = {
        .sources.arena = arena, .named.arena = arena, .store = make_store(arena, workspace)};
    if (!code || !(workspace->build_scratch && is_folder(workspace->build_scratch)) ||
        !shell_split(code, &words) ||
        !build_read(arena, &words, shell_argv(arena, workspace_get(arena, workspace, KEY_CC)).count,
                    &build))
        return route_compile(arena, workspace, arguments, outcome, error);
    const char *identity = compiler_identity(arena, workspace);
    bool lists = build.links && ends_with(identity, "y");
    build.store.key = hash_text(build.store.key, identity);
    *outcome = (Outcome){0};
    if (build.links && !lists && !settings_flag(&workspace->settings, KEY_SELF_CONTAINED))
        return route_compile(arena, workspace, arguments, outcome, error);
    if (!store_fetch(&build.store, build.output))
        compile_and_keep(arena, code, private_stem(arena, workspace), &build, lists, outcome);
    // A failure is reported as the user's own command gives it, without the cache's flags.
    return outcome_succeeded(outcome) || route_compile(arena, workspace, arguments, outcome, error);
}

bool cache_is_portable(const Workspace *workspace)
{
    return settings_flag(&workspace->settings, KEY_PORTABLE_BUILD) &&
           (workspace->build_scratch && is_folder(workspace->build_scratch));
}

bool cache_portable_build(Arena *arena, const Workspace *workspace, const char *command,
                          const char *output, Outcome *outcome, Error *error)
{
    Store store = make_store(arena, workspace);
    Strings words = {.arena = arena};
    if (!shell_split(command, &words))
        return local_shell(arena, workspace, command, outcome, error);
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i], *value = *word == '-' ? strpbrk(word, ":=") : NULL;
        store.key = hash_text(store.key, ends_with(word, output) ? path_name(output) : word);
        if (!ends_with(word, output) && is_file(value ? value + 1 : word))
            store.key = store_hash_input(store.key, value ? value + 1 : word);
    }
    // Cells on other targets that want the same build wait for this one.
    int lock =
        file_lock(format(arena, "%s/%016" PRIx64 ".lock", workspace->build_scratch, store.key),
                  PATIENCE, &(Error){0});
    *outcome = (Outcome){0};
    if (!store_fetch(&store, output) && run_quietly(arena, command, outcome))
        store_keep(&store, &(Strings){0}, output, 0);
    close_descriptor(&lock);
    return outcome_succeeded(outcome) || local_shell(arena, workspace, command, outcome, error);
}
