#include "results/journal.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const reports_written[] = {
    "results.json", "matrix.html", "matrix.md", "junit.xml", "results.tap", "coverage.lcov", NULL};

static const char *make_dated_folder(Arena *arena, const char *reports, Error *error)
{
    const char *date = clock_date(arena, "%Y-%m-%d-%H%M%S"), *name = date;
    if (!folder_make(reports, error)) {
        error_append(error, "; choose another with -o");
        return NULL;
    }
    for (int twin = 2; mkdir(path_join(arena, reports, name), 0777) != 0; twin++) {
        if (errno != EEXIST) {
            error_set(error, "%s: cannot make a folder there: %s; choose another with -o", reports,
                      strerror(errno));
            return NULL;
        }
        name = format(arena, "%s-%d", date, twin);
    }
    const char *draft = format(arena, "%s/.latest-%s", reports, name);
    const char *latest = path_join(arena, reports, "latest");
    bool replaceable = !path_exists(latest) || path_read_link(arena, latest);
    if (replaceable && symlink(name, draft) == 0) {
        if (rename(draft, latest) != 0)
            unlink(draft);
    }
    return path_join(arena, reports, name);
}

static bool is_journal(const char *path)
{
    char start[16] = "";
    FILE *file = is_file(path) ? fopen(path, "r") : NULL;
    if (!file)
        return false;
    bool has_line = fgets(start, sizeof start, file) != NULL;
    fclose(file);
    return has_line && starts_with(start, "{\"format\": ");
}

// The lock file is the mark that a folder is bringup's.
static bool check_ours(Arena *arena, const char *folder, Error *error)
{
    Strings names = strings_of(arena, reports_written);
    strings_add_all(&names, WORDS("journal.jsonl", "cells"));
    if (path_exists(path_join(arena, folder, JOURNAL_LOCK)) ||
        is_journal(path_join(arena, folder, "journal.jsonl")))
        return true;
    for (size_t i = 0; i < names.count; i++)
        if (path_exists(path_join(arena, folder, names.items[i])))
            return fail(error,
                        "%s: bringup did not write this, and would overwrite it; move it, "
                        "or choose another folder with -o",
                        path_join(arena, folder, names.items[i]));
    return true;
}

bool journal_open(Arena *arena, const char *folder, const char *reports, Journal *journal,
                  Error *error)
{
    *journal = (Journal){.file = -1, .lock = -1};
    if (!folder)
        folder = make_dated_folder(arena, reports, error);
    if (!folder)
        return false;
    if (!folder_make(folder, error)) {
        error_append(error, "; choose another with -o");
        return false;
    }
    if (!check_ours(arena, folder, error))
        return false;
    journal->folder = path_real(arena, folder);
    journal->path = path_join(arena, journal->folder, "journal.jsonl");
    journal->lock = file_lock(path_join(arena, folder, JOURNAL_LOCK), 0, error);
    if (journal->lock < 0) {
        error_append(error, ", or choose another folder with -o");
        return false;
    }
    return true;
}

// The old journal stays until the new one is whole, so a kill here loses nothing.
bool journal_begin(Journal *journal, const json_t *about, const Results *earlier, Error *error)
{
    Arena scratch = {0};
    WholeFile file;
    bool good = whole_file_open(&scratch, &file, journal->path, error);
    if (good) {
        fprintf(file.stream, "{\"format\": %d, \"run\": %s}\n", RESULTS_FORMAT,
                json_line(&scratch, about));
        for (size_t i = 0; earlier && i < earlier->count; i++) {
            result_put(file.stream, &earlier->cells[i]);
            putc('\n', file.stream);
        }
        for (const char *const *name = reports_written; *name; name++)
            unlink(path_join(&scratch, journal->folder, *name));
        good = whole_file_commit(&file, error);
    }
    arena_free(&scratch);
    if (!good)
        return false;
    close_descriptor(&journal->file);
    journal->file = open(journal->path, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (journal->file < 0)
        return fail(error, "%s: cannot write it: %s", journal->path, strerror(errno));
    return true;
}

bool journal_append(Journal *journal, const char *line, Error *error)
{
    Arena scratch = {0};
    bool good = write_all(journal->file, format(&scratch, "%s\n", line), strlen(line) + 1);
    if (!good)
        error_set(error, "%s: cannot write it: %s", journal->path, strerror(errno));
    arena_free(&scratch);
    return good;
}

void journal_close(Journal *journal)
{
    close_descriptor(&journal->file);
    close_descriptor(&journal->lock);
}
