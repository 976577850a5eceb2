// Taking paths apart, putting them together, and asking what is at one.
#ifndef BASE_PATH_H
#define BASE_PATH_H

#include "base/text.h"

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
bool is_special_file(const char *path); // a FIFO, a socket or a device, which may block a reader

#endif
