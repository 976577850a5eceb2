// A file's debugging information, opened with libdw, and a walk over its entries.
#ifndef EVIDENCE_DEBUG_FILE_H
#define EVIDENCE_DEBUG_FILE_H

#include "base/elf.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

enum { DEBUG_DEPTH_LIMIT = 100 };

typedef struct {
    ElfFile file;
    Dwarf *dwarf; // NULL if the file has no debugging information
} DebugFile;

DebugFile debug_open(const char *local); // which may be NULL
void debug_close(DebugFile *debug);

// Start with a zeroed `unit`.
bool debug_next_unit(const DebugFile *debug, Dwarf_Die *unit);

// Whether `test` holds for an entry below `parent`. It stops at the first. With a `depth` of
// DEBUG_DEPTH_LIMIT it tries only the children, and with 0 all below them too.
typedef bool EntryTest(Dwarf_Die *entry, Dwarf_Die *parent, void *context);
bool debug_any_below(Dwarf_Die *parent, EntryTest *test, void *context, int depth);

#endif
