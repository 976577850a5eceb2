// Paths, files and folders.
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include "base/error.h"
#include "base/text.h"

#include <stdio.h>

char *path_join(Arena *arena, const char *folder, const char *name); // an absolute name stands
char *path_folder(Arena *arena, const char *path);
const char *path_name(const char *path);
const char *path_extension(const char *path);    // with its dot; "" if there is none
char *path_real(Arena *arena, const char *path); // NULL if it does not exist
char *path_absolute(Arena *arena, const char *path);
char *path_read_link(Arena *arena, const char *path);         // NULL if it is not a link
const char *path_below(const char *path, const char *folder); // NULL if it is not below
const char *path_shown(Arena *arena, const char *path); // relative, if below the current folder
// Looks along the colon-separated `search`, or along PATH if that is NULL. NULL if not found.
const char *path_find_program(Arena *arena, const char *name, const char *search);

bool path_exists(const char *path);
bool is_file(const char *path);
bool is_folder(const char *path);

// The bytes and a NUL; `size` may be NULL. A file of more than `limit` bytes is an error.
char *file_read(Arena *arena, const char *path, size_t limit, size_t *size, Error *error);
// Text as people save it: a BOM is dropped, and UTF-16 is refused with advice.
char *file_read_text(Arena *arena, const char *path, size_t limit, Error *error);
bool file_write(const char *path, const void *bytes, size_t size, Error *error);
bool file_append(const char *path, const char *text);
bool file_move(const char *from, const char *to, Error *error); // across file systems too
bool write_all(int descriptor, const void *bytes, size_t size);

// A file that appears whole or not at all: write to `stream`, then commit.
typedef struct {
    FILE *stream;
    const char *path, *draft;
} WholeFile;

bool whole_file_open(Arena *arena, WholeFile *file, const char *path, Error *error);
bool whole_file_commit(WholeFile *file, Error *error);

bool folder_make(const char *path, Error *error);        // parents too
char *folder_make_temporary(Arena *arena, Error *error); // its path is short enough for sockets
Strings folder_list(Arena *arena, const char *path);     // sorted names; empty if it cannot be read
// Adds every file below `path`, links to files included. Follows no link to a folder.
void folder_walk(const char *path, Strings *files);
// The bytes that it takes on disk, and a block at least for each entry. Stops once at `enough`.
double folder_size(const char *path, double enough);
double folder_room(const char *path); // the bytes that its file system has left
void remove_tree(const char *path);   // follows no link

// Locks a file, making it if need be. Close the result to unlock; -1 if `seconds` ran out.
int file_lock(const char *path, double seconds, Error *error);

#endif
