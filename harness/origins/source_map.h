// A program's or a library's code, in terms of its source: from its debugging information, or
// failing that from its symbols. Addresses are those that the file itself has.
#ifndef ORIGINS_SOURCE_MAP_H
#define ORIGINS_SOURCE_MAP_H

#include "base/text.h"

#include <stdint.h>

// A run of instructions that one line gave.
typedef struct {
    uint64_t start, end;
    const char *file; // equal paths are one pointer
    int line;
    void *note; // the user's own
} SourceRow;

// A run of instructions of one function, or of a copy that was inlined.
typedef struct {
    uint64_t start, end;
    const char *function;
    int depth;        // 0 unless it is inlined
    const char *file; // where it begins; NULL for a mere symbol
    int line;
    const char *call_file; // where it was inlined
    int call_line;
} Scope;

typedef struct {
    Scope *items; // by address, the outer first
    size_t count;
} Scopes;

typedef struct {
    uint64_t offset, size, address;
} Segment;

typedef struct {
    const char *path;
    SourceRow *rows; // by address; none without debugging information
    size_t row_count;
    Scopes scopes, symbols, nameless;
    Segment *segments;
    size_t segment_count;
} SourceMap;

// Any of these may be missing.
typedef struct {
    const char *function, *file;
    int line;
    uint64_t start; // of the function
} SourceFrame;

// It also looks for separate debugging information, beside the file and below `sysroot` (may be "").
SourceMap *source_map_read(Arena *arena, const char *path, const char *sysroot);

uint64_t source_map_address(const SourceMap *map, uint64_t offset); // of a place in the file
uint64_t source_map_offset(const SourceMap *map, uint64_t address); // UINT64_MAX if it has none

// The first row that ends after the address. It may be the end of the rows.
SourceRow *source_map_row(const SourceMap *map, uint64_t address);

// The function at the address, and those into which it was inlined. There is one at least.
size_t source_map_frames(const SourceMap *map, uint64_t address, SourceFrame *frames, size_t room);

#endif
