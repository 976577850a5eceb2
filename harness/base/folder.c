#include "base/folder.h"

#include "base/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { DEPTH_LIMIT = 500, LONG_PATH = 2048 };

bool folder_make(const char *path, Error *error)
{
    if (mkdir(path, 0777) == 0)
        return true;
    if (errno == ENOENT && *path) {
        Arena scratch = {0};
        const char *parent = path_folder(&scratch, path);
        bool made = true;
        if (!equal(parent, path))
            made = folder_make(parent, error);
        arena_free(&scratch);
        if (!made)
            return false;
        if (mkdir(path, 0777) == 0)
            return true;
    }
    int cause = errno == EEXIST ? ENOTDIR : errno;
    if (!is_folder(path))
        return fail(error, "%s: cannot make this folder: %s", path, strerror(cause));
    return true;
}

char *folder_make_temporary(Arena *arena, Error *error)
{
    const char *base = getenv("TMPDIR");
    char *path = path_join(arena, base && *base == '/' && strlen(base) < 60 ? base : "/tmp",
                           "bringup.XXXXXX");
    if (mkdtemp(path))
        return path_real(arena, path);
    error_set(error, "%s: cannot make this folder: %s; set TMPDIR", path, strerror(errno));
    return NULL;
}

Strings folder_list(Arena *arena, const char *path)
{
    Strings names = {.arena = arena};
    DIR *folder = opendir(path);
    if (!folder)
        return names;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (!equal(entry->d_name, ".") && !equal(entry->d_name, ".."))
            strings_add(&names, copy(arena, entry->d_name));
    closedir(folder);
    strings_sort(&names);
    return names;
}

static bool is_real_folder(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

void folder_walk(const char *path, Strings *files)
{
    Strings names = folder_list(files->arena, path);
    for (size_t i = 0; i < names.count; i++) {
        const char *child = path_join(files->arena, path, names.items[i]);
        if (is_real_folder(child))
            folder_walk(child, files);
        else if (is_file(child))
            strings_add(files, child);
    }
}

// Takes the descriptor over. It goes by descriptors, as a tree may be deeper than a path is long.
static void add_sizes(int descriptor, int depth, double enough, double *size)
{
    if (depth > DEPTH_LIMIT)
        *size = enough;
    DIR *folder = descriptor < 0 ? NULL : fdopendir(descriptor);
    struct stat status;
    for (const struct dirent *entry; folder && *size < enough && (entry = readdir(folder));) {
        const char *name = entry->d_name;
        if (equal(name, ".") || equal(name, "..") ||
            fstatat(descriptor, name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        *size += status.st_blocks > 8 ? (double)status.st_blocks * 512 : 4096;
        if (S_ISDIR(status.st_mode))
            add_sizes(openat(descriptor, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC),
                      depth + 1, enough, size);
    }
    if (folder)
        closedir(folder);
}

double folder_size(const char *path, double enough)
{
    double size = 0;
    add_sizes(open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC), 0, enough, &size);
    return size;
}

double folder_room(const char *path)
{
    struct statvfs disk;
    if (statvfs(path, &disk) != 0 || !disk.f_blocks)
        return HUGE_VAL;
    return disk.f_files && !disk.f_favail ? 0 : (double)disk.f_bavail * (double)disk.f_frsize;
}

// A folder whose path is getting too long to use is moved up into `top`, and counted in *moved.
static void remove_below(const char *top, const char *path, size_t *moved)
{
    if (remove(path) == 0 || errno == ENOENT || !is_real_folder(path))
        return;
    chmod(path, 0700);
    Arena scratch = {0};
    if (strlen(path) > strlen(top) + LONG_PATH) {
        if (rename(path, format(&scratch, "%s/.deep-%zu", top, *moved)) == 0)
            ++*moved;
    } else {
        Strings names = folder_list(&scratch, path);
        for (size_t i = 0; i < names.count; i++)
            remove_below(top, path_join(&scratch, path, names.items[i]), moved);
        rmdir(path);
    }
    arena_free(&scratch);
}

void remove_tree(const char *path)
{
    size_t moved = 0, before;
    do {
        before = moved;
        remove_below(path, path, &moved);
    } while (moved > before);
}
