// Making, listing, weighing and removing folders.
#ifndef BASE_FOLDER_H
#define BASE_FOLDER_H

#include "base/error.h"
#include "base/text.h"

bool folder_make(const char *path, Error *error);        // parents too
char *folder_make_temporary(Arena *arena, Error *error); // its path is short enough for sockets
Strings folder_list(Arena *arena, const char *path);     // sorted names; empty if it cannot be read
// Adds every file below `path`, links to files included. Follows no link to a folder.
void folder_walk(const char *path, Strings *files);
// The bytes that it takes on disk, and a block at least for each entry. Stops once at `enough`,
// which a tree over 500 folders deep counts as.
double folder_size(const char *path, double enough);
double folder_room(const char *path); // the bytes that its file system has left
void remove_tree(const char *path);   // follows no link

#endif
