#include "base/path.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *path_join(Arena *arena, const char *folder, const char *name)
{
    if (*name == '/')
        return copy(arena, name);
    return format(arena, "%s%s%s", folder, ends_with(folder, "/") ? "" : "/", name);
}

char *path_folder(Arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return copy(arena, ".");
    return copy_bytes(arena, path, slash == path ? 1 : (size_t)(slash - path));
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_extension(const char *path)
{
    const char *dot = strrchr(path_name(path), '.');
    return text_or(dot, "");
}

char *path_real(Arena *arena, const char *path)
{
    char real[PATH_MAX];
    return copy(arena, realpath(path, real));
}

char *path_absolute(Arena *arena, const char *path)
{
    char here[PATH_MAX];
    return path_join(arena, getcwd(here, sizeof here) ? here : ".", path);
}

char *path_read_link(Arena *arena, const char *path)
{
    char target[PATH_MAX];
    ssize_t size = readlink(path, target, sizeof target);
    return size < 0 ? NULL : copy_bytes(arena, target, (size_t)size);
}

const char *path_below(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    if (ends_with(folder, "/"))
        length--;
    return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

const char *path_shown(Arena *arena, const char *path)
{
    const char *below = path_below(path, path_absolute(arena, ""));
    return below && *below ? below : path;
}

const char *path_find_program(Arena *arena, const char *name, const char *search)
{
    if (strchr(name, '/'))
        return is_file(name) && access(name, X_OK) == 0 ? name : NULL;
    Strings folders = split(arena, search ? search : getenv("PATH"), ":");
    for (size_t i = 0; i < folders.count; i++) {
        const char *path = path_join(arena, folders.items[i], name);
        if (access(path, X_OK) == 0 && is_file(path))
            return path;
    }
    return NULL;
}

bool path_exists(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

bool is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool is_special_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}
