#include "base/file.h"

#include "base/clock.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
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
    return dot ? dot : "";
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
    size_t length = strlen(folder) - ends_with(folder, "/");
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

char *file_read(Arena *arena, const char *path, size_t limit, size_t *size, Error *error)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    Text text = {.arena = arena};
    struct stat status = {0};
    ssize_t got = file < 0 ? -1 : fstat(file, &status);
    bool too_large = (unsigned long long)status.st_size > limit;
    if (!too_large) {
        text.capacity = (size_t)status.st_size + 1;
        text.bytes = arena_alloc(arena, text.capacity);
    }
    char chunk[32768];
    while (got >= 0 && !too_large && (got = read(file, chunk, sizeof chunk)) > 0) {
        text_add_bytes(&text, chunk, (size_t)got);
        too_large = text.size > limit;
    }
    if (got < 0)
        error_set(error, "%s: cannot read it: %s", path, strerror(errno));
    else if (too_large)
        error_set(error, "%s: larger than the limit of %zu KiB", path, limit / 1024);
    if (file >= 0)
        close(file);
    if (size)
        *size = text.size;
    return got < 0 || too_large ? NULL : text.bytes;
}

char *file_read_text(Arena *arena, const char *path, size_t limit, Error *error)
{
    size_t size;
    char *text = file_read(arena, path, limit, &size, error);
    if (!text)
        return NULL;
    if (starts_with(text, "\xff\xfe") || starts_with(text, "\xfe\xff") ||
        (size > 3 && text[0] && !text[1] && text[2] && !text[3])) {
        error_set(error, "%s:1:1: this file is UTF-16; save it as UTF-8", path);
        return NULL;
    }
    // A stray NUL must not hide the lines after it, nor lone CRs make one line of them all.
    bool has_line_feed = memchr(text, '\n', size) != NULL;
    for (size_t i = 0; i < size; i++)
        if (!text[i])
            text[i] = ' ';
        else if (text[i] == '\r' && !has_line_feed)
            text[i] = '\n';
    return starts_with(text, "\xef\xbb\xbf") ? text + 3 : text;
}

bool write_all(int descriptor, const void *bytes, size_t size)
{
    for (const char *at = bytes; size;) {
        ssize_t wrote = write(descriptor, at, size);
        if (wrote < 0 && errno == EINTR)
            continue;
        if (wrote < 0)
            return false;
        at += wrote;
        size -= (size_t)wrote;
    }
    return true;
}

static bool write_file(const char *path, int how, const void *bytes, size_t size)
{
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | how, 0666);
    if (file < 0)
        return false;
    bool written = write_all(file, bytes, size);
    return close(file) == 0 && written;
}

bool file_write(const char *path, const void *bytes, size_t size, Error *error)
{
    return write_file(path, O_TRUNC, bytes, size) ||
           fail(error, "%s: cannot write it: %s", path, strerror(errno));
}

bool file_append(const char *path, const char *text)
{
    return write_file(path, O_APPEND, text, strlen(text));
}

bool file_move(const char *from, const char *to, Error *error)
{
    if (rename(from, to) == 0)
        return true;
    Arena scratch = {0};
    size_t size;
    const char *bytes = file_read(&scratch, from, INT_MAX, &size, error);
    bool good = bytes && file_write(to, bytes, size, error);
    arena_free(&scratch);
    unlink(from);
    return good;
}

bool whole_file_open(Arena *arena, WholeFile *file, const char *path, Error *error)
{
    file->path = path;
    file->draft = format(arena, "%s.%ld.part", path, (long)getpid());
    file->stream = fopen(file->draft, "w");
    return file->stream || fail(error, "%s: cannot write it: %s", path, strerror(errno));
}

bool whole_file_commit(WholeFile *file, Error *error)
{
    bool written = fflush(file->stream) == 0 && !ferror(file->stream);
    if (fclose(file->stream) == 0 && written && rename(file->draft, file->path) == 0)
        return true;
    error_set(error, "%s: cannot write it: %s", file->path, strerror(errno));
    unlink(file->draft);
    return false;
}

bool folder_make(const char *path, Error *error)
{
    if (mkdir(path, 0777) == 0)
        return true;
    if (errno == ENOENT && *path) {
        Arena scratch = {0};
        const char *parent = path_folder(&scratch, path);
        bool made = equal(parent, path) || folder_make(parent, error);
        arena_free(&scratch);
        if (!made || mkdir(path, 0777) == 0)
            return made;
    }
    int cause = errno == EEXIST ? ENOTDIR : errno;
    return is_folder(path) || fail(error, "%s: cannot make this folder: %s", path, strerror(cause));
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
static void add_sizes(int descriptor, double enough, double *size)
{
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
                      enough, size);
    }
    if (folder)
        closedir(folder);
}

double folder_size(const char *path, double enough)
{
    double size = 0;
    add_sizes(open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC), enough, &size);
    return size;
}

double folder_room(const char *path)
{
    struct statvfs disk;
    if (statvfs(path, &disk) != 0 || !disk.f_blocks)
        return HUGE_VAL;
    return disk.f_files && !disk.f_favail ? 0 : (double)disk.f_bavail * (double)disk.f_frsize;
}

void remove_tree(const char *path)
{
    if (remove(path) == 0 || errno == ENOENT || !is_real_folder(path))
        return;
    chmod(path, 0700);
    Arena scratch = {0};
    Strings names = folder_list(&scratch, path);
    for (size_t i = 0; i < names.count; i++)
        remove_tree(path_join(&scratch, path, names.items[i]));
    arena_free(&scratch);
    rmdir(path);
}

int file_lock(const char *path, double seconds, Error *error)
{
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0) {
        error_set(error, "%s: cannot write it: %s", path, strerror(errno));
        return -1;
    }
    double deadline = clock_now() + seconds;
    while (fcntl(file, F_SETLK, &(struct flock){.l_type = F_WRLCK}) != 0) {
        if (clock_now() >= deadline || !clock_sleep(0.002)) {
            close(file);
            error_set(error, "%s: another bringup is using it; wait for that one to end", path);
            return -1;
        }
    }
    return file;
}
