// The files of an export, which stay in memory until they have been seen to fail.
#ifndef EXPORT_BUNDLE_H
#define EXPORT_BUNDLE_H

#include "base/error.h"
#include "base/text.h"

typedef struct {
    const char *name; // relative
    const char *bytes;
    size_t size;
    bool is_executable;
    bool is_support; // it came with bringup or the runtime, and not with the case
} BundledFile;

typedef struct {
    Arena *arena;
    BundledFile *files;
    size_t count;
    Strings search; // the folders of bringup's own headers
    Strings macros; // -DNAME="HEADER", for each header that is included through a macro
    Strings flags;  // what a compiler needs to find those that have been included
} Bundle;

// Adds a file, and the headers that it includes from `folder` (may be NULL) or from bundle->search.
// Of two files with one name, the first stays.
void bundle_add_text(Bundle *bundle, const char *name, const char *text, const char *folder);
// The same for a file or a folder on disk. What cannot be read is left out, and the run then fails.
void bundle_add_path(Bundle *bundle, const char *name, const char *path, bool is_support);

bool bundle_write(const Bundle *bundle, const char *folder, Error *error);

#endif
