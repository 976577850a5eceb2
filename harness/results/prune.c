#include "results/prune.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "results/journal.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define TWO "[0-9][0-9]"
#define DATE TWO TWO "-" TWO "-" TWO "-" TWO TWO TWO

typedef struct {
    const char *name, *path, *lock;
    struct timespec made; // orders the runs of one second
} Dated;

static bool is_dated(const char *name)
{
    size_t length = strlen("2000-01-01-000000");
    if (fnmatch(DATE "-[0-9]*", name, 0) == 0)
        return !name[length + 1 + strspn(name + length + 1, "0123456789")];
    return fnmatch(DATE, name, 0) == 0;
}

static int newest_first(const void *first, const void *second)
{
    const Dated *a = first, *b = second;
    int order = strncmp(b->name, a->name, strlen("2000-01-01-000000"));
    if (order)
        return order;
    if (a->made.tv_sec != b->made.tv_sec)
        return a->made.tv_sec < b->made.tv_sec ? 1 : -1;
    return (int)(b->made.tv_nsec - a->made.tv_nsec);
}

static void remove_if_idle(const Dated *run)
{
    int lock = file_lock(run->lock, 0, &(Error){0});
    if (lock < 0)
        return;
    remove_tree(run->path);
    close(lock);
}

void prune_runs(const char *reports, size_t count, const Strings *spared)
{
    Arena scratch = {0};
    Strings names = folder_list(&scratch, reports), linked = {.arena = &scratch};
    Dated *runs = NULL;
    size_t run_count = 0;
    for (size_t i = 0; i < names.count; i++) {
        const char *path = path_join(&scratch, reports, names.items[i]);
        const char *real = path_real(&scratch, path),
                   *lock = path_join(&scratch, path, JOURNAL_LOCK);
        struct stat status;
        if (!real)
            continue;
        if (path_read_link(&scratch, path))
            strings_add(&linked, real);
        else if (is_dated(names.items[i]) && stat(lock, &status) == 0)
            *APPEND(&scratch, runs, run_count) =
                (Dated){names.items[i], real, lock, status.st_mtim};
    }
    if (run_count)
        qsort(runs, run_count, sizeof *runs, newest_first);
    for (size_t i = count; i < run_count; i++)
        if (!strings_have(spared, runs[i].path) && !strings_have(&linked, runs[i].path))
            remove_if_idle(&runs[i]);
    arena_free(&scratch);
}
