// Reading, writing and locking files.
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include "base/error.h"
#include "base/text.h"

#include <stdio.h>

// Reports errno as the reason why `path` cannot be read: ERROR_MISSING_FILE if it is not there.
void file_set_read_error(Error *error, const char *path);

// False, with advice, for a special file.
bool file_check_ordinary(const char *path, Error *error);

// The bytes and a NUL; `size` may be NULL. A file of more than `limit` bytes is an error. So is a
// special file, unless it is a stream that this process was given, such as /dev/stdin.
char *file_read(Arena *arena, const char *path, size_t limit, size_t *size, Error *error);
// Text as people save it: a BOM is dropped, and UTF-16 is refused with advice.
char *file_read_text(Arena *arena, const char *path, size_t limit, Error *error);
bool file_write(const char *path, const void *bytes, size_t size, Error *error);
bool file_append(const char *path, const char *text);
bool file_copy(const char *from, const char *to, size_t limit, Error *error); // its bytes alone
bool file_move(const char *from, const char *to, Error *error); // across file systems too
bool write_all(int descriptor, const void *bytes, size_t size);

// A file that appears whole or not at all: write to `stream`, then commit.
typedef struct {
    FILE *stream;
    const char *path, *draft;
} WholeFile;

bool whole_file_open(Arena *arena, WholeFile *file, const char *path, Error *error);
bool whole_file_commit(WholeFile *file, Error *error);

// Locks a file, making it if need be. Close the result to unlock; -1 if `seconds` ran out.
int file_lock(const char *path, double seconds, Error *error);

#endif
