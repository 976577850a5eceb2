// What the plugin keeps of the code that ran: a map for each file, which all processes share.
#ifndef PLUGIN_COVERAGE_MAP_H
#define PLUGIN_COVERAGE_MAP_H

#include <stdint.h>
#include <sys/stat.h>

// The plugin makes this file in the folder if it could not keep a map.
#define COVERAGE_LOST "lost"

// If this file is in a process's folder, it gets a line "NUMBER OFFSET PATH" for each block that a
// sweep's program is the first to run.
#define COVERAGE_FIRSTS "first-to-reach"

typedef struct {
    char path[4096];
    int64_t size, changed; // of that file, as it was
    unsigned char ran[];   // a bit for each of its bytes, the lowest first
} CoverageMap;

static inline int64_t coverage_time(const struct stat *status)
{
    return (int64_t)status->st_mtim.tv_sec * 1000000000 + status->st_mtim.tv_nsec;
}

#endif
