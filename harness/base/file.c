#include "base/file.h"

#include "base/clock.h"
#include "base/path.h"
#include "base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void file_set_read_error(Error *error, const char *path)
{
    ErrorKind kind = errno == ENOENT || errno == ENOTDIR ? ERROR_MISSING_FILE : ERROR_GENERAL;
    error_set_as(error, kind, "%s: cannot read it: %s", path, strerror(errno));
}

bool file_check_ordinary(const char *path, Error *error)
{
    if (is_special_file(path))
        return fail(error,
                    "%s: this is a FIFO, a socket or a device; remove it, or put an ordinary file "
                    "in its place",
                    path);
    return true;
}

char *file_read(Arena *arena, const char *path, size_t limit, size_t *size, Error *error)
{
    if (size)
        *size = 0;
    if (!system_names_own_stream(path) && !file_check_ordinary(path, error))
        return NULL;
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
        file_set_read_error(error, path);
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
        error_set_at(error, path, 1, 1, "this file is UTF-16; save it as UTF-8");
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
    if (close(file) != 0)
        return false;
    return written;
}

bool file_write(const char *path, const void *bytes, size_t size, Error *error)
{
    if (!write_file(path, O_TRUNC, bytes, size))
        return fail(error, "%s: cannot write it: %s", path, strerror(errno));
    return true;
}

bool file_append(const char *path, const char *text)
{
    return write_file(path, O_APPEND, text, strlen(text));
}

bool file_copy(const char *from, const char *to, size_t limit, Error *error)
{
    Arena scratch = {0};
    size_t size;
    const char *bytes = file_read(&scratch, from, limit, &size, error);
    bool good = false;
    if (bytes)
        good = file_write(to, bytes, size, error);
    arena_free(&scratch);
    return good;
}

bool file_move(const char *from, const char *to, Error *error)
{
    if (rename(from, to) == 0)
        return true;
    bool good = file_copy(from, to, INT_MAX, error);
    unlink(from);
    return good;
}

bool whole_file_open(Arena *arena, WholeFile *file, const char *path, Error *error)
{
    file->path = path;
    file->draft = format(arena, "%s.%ld.part", path, (long)getpid());
    file->stream = fopen(file->draft, "w");
    if (!file->stream)
        return fail(error, "%s: cannot write it: %s", path, strerror(errno));
    return true;
}

bool whole_file_commit(WholeFile *file, Error *error)
{
    bool written = fflush(file->stream) == 0 && !ferror(file->stream);
    bool closed = fclose(file->stream) == 0;
    if (written && closed && rename(file->draft, file->path) == 0)
        return true;
    error_set(error, "%s: cannot write it: %s", file->path, strerror(errno));
    unlink(file->draft);
    return false;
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
