// What there is to send of a runtime's tree. Version control's folders, a build's objects and the
// folders of bringup's own runs stay behind.
#ifndef ROUTE_MANIFEST_H
#define ROUTE_MANIFEST_H

#include "base/text.h"

#include <stdint.h>

typedef struct {
    const char *name;        // below the root
    const char *link_target; // NULL unless it goes as a link
    const char *description; // the start of the FRAME_ENTRY that an agent would give for it
} ManifestEntry;

typedef struct {
    const char *root;
    ManifestEntry *entries; // a folder comes before its contents
    size_t count;
    uint64_t digest; // of their names, modes and contents
} Manifest;

Manifest manifest_read(Arena *arena, const char *root);

#endif
