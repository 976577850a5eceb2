#include "run/suite_copy.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/process.h"
#include "base/shell.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

enum { PATIENCE = 1800, FILE_LIMIT = 1 << 30 };

const char *suite_copy_place(Arena *arena, const TestSuite *tests, const Workspace *workspace)
{
    // A cell's own name may have any folder in it, so the run's folder ends before the lane's.
    const char *target = workspace_get(arena, workspace, KEY_TARGET);
    const char *cells = strstr(workspace->folder, format(arena, "/cells/%s/", target));
    size_t length = cells ? (size_t)(cells - workspace->folder) : strlen(workspace->folder);
    uint64_t lane =
        hash_text(hash_text(0, tests->path), strings_join(arena, &workspace->features, " "));
    lane = hash_text(lane + (uint64_t)workspace->state.rebuild,
                     workspace_get(arena, workspace, KEY_ROOT));
    return format(arena, "%.*s/" SUITE_COPIES "/%s-%08" PRIx32 "/%s", (int)length,
                  workspace->folder, target, (uint32_t)lane, path_name(tests->folder));
}

static bool copy_file(Arena *arena, const char *from, const char *to, Error *error)
{
    struct stat status;
    if (!folder_make(path_folder(arena, to), error) || !file_copy(from, to, FILE_LIMIT, error))
        return false;
    if (stat(from, &status) == 0)
        chmod(to, (status.st_mode & 0777) | 0600);
    return true;
}

static bool fill(Arena *arena, const SuiteCopy *copy, const Workspace *workspace, Error *error)
{
    const TestSuite *tests = copy->tests;
    Strings patterns = test_suite_words(arena, tests, SUITE_FILES, &workspace->features);
    if (test_suite_find(tests, SUITE_WORKING_FOLDER, &workspace->features))
        strings_add_all(&patterns,
                        patterns.count
                            ? split_words(arena, test_suite_get(tests, SUITE_TESTS, NULL)).items
                            : WORDS("."));
    Strings files = test_suite_files(arena, tests, &patterns);
    remove_tree(path_folder(arena, copy->folder));
    if (!folder_make(copy->folder, error))
        return false;
    for (size_t i = 0; i < files.count; i++)
        if (!copy_file(arena, path_join(arena, tests->folder, files.items[i]),
                       path_join(arena, copy->folder, files.items[i]), error))
            return false;
    if (!*copy->prepare)
        return true;
    Command command = {.argv = shell_argv_of_bash(arena, copy->prepare).items,
                       .environment = workspace_environment(arena, workspace).items,
                       .folder = copy->folder,
                       .seconds = PATIENCE};
    if (!process_check(arena, &command, error))
        return fail_with_prefix(error, "%s: 'prepare' failed: ", path_shown(arena, tests->path));
    return true;
}

// The mark is empty, or has the error, so that the other cells do not each try again.
static bool make_once(Arena *arena, const SuiteCopy *copy, const Workspace *workspace, Error *error)
{
    const char *mark = format(arena, "%s.done", path_folder(arena, copy->folder));
    const char *outcome = file_read(arena, mark, FILE_LIMIT, NULL, &(Error){0});
    if (outcome)
        return !*outcome || fail(error, "%s", outcome);
    bool good = fill(arena, copy, workspace, error);
    file_write(mark, error->text, good ? 0 : strlen(error->text), &(Error){0});
    return good;
}

bool suite_copy_make(Arena *arena, const SuiteCopy *copy, const Workspace *workspace, Error *error)
{
    if (!copy->tests)
        return true;
    const char *outer = path_folder(arena, copy->folder);
    if (!folder_make(path_folder(arena, outer), error))
        return false;
    int lock = file_lock(format(arena, "%s.lock", outer), PATIENCE, error);
    if (lock < 0)
        return false;
    bool good = make_once(arena, copy, workspace, error);
    close_descriptor(&lock);
    return good;
}
