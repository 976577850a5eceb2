// INI files whose values are shell commands: a value runs to the end of its line, whatever it
// holds, and a trailing backslash continues it. Comments are whole lines that start with # or ;.
#ifndef BASE_INI_H
#define BASE_INI_H

#include "base/error.h"

// A section's heading is an entry too, with no key.
typedef struct {
    const char *section;  // its first word, in lower case; "" before any heading
    const char *argument; // the rest of the heading: "interp" in [variant interp]
    const char *key;      // in lower case, with - for _
    const char *value;
    int line, column;
} IniEntry;

typedef struct {
    const char *path;
    IniEntry *entries;
    size_t count;
} Ini;

// The value of `key` in the section whose heading is entry number `heading`; NULL if it has none.
const char *ini_value_under(const Ini *ini, size_t heading, const char *key);

bool ini_read(Arena *arena, const char *path, Ini *ini, Error *error);
// For a file that bringup writes, and that grows with the suite: it may have any number of entries.
bool ini_read_long(Arena *arena, const char *path, Ini *ini, Error *error);
// Cuts `text` up in place. `path` is for messages.
bool ini_parse(Arena *arena, const char *path, char *text, Ini *ini, Error *error);

#endif
