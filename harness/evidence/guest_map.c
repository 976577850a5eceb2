#include "evidence/guest_map.h"

#include "base/file.h"
#include "base/system.h"
#include "evidence/record.h"

#include <stdlib.h>
#include <string.h>

enum { LOG_LIMIT = 512 << 20, PAGE = 4096 };

typedef struct {
    Region *items;
    size_t count;
} Regions;

static void add_part(Arena *arena, Regions *regions, Region whole, uint64_t start, uint64_t end)
{
    whole.start = start > whole.start ? start : whole.start;
    whole.end = end < whole.end ? end : whole.end;
    if (whole.start < whole.end)
        *APPEND(arena, regions->items, regions->count) = whole;
}

// qemu prints the layout after each mmap, and not after an mprotect or an munmap.
static void apply_call(Arena *arena, Regions *regions, const char *call)
{
    char *at;
    uint64_t start = strtoull(strchr(call, '(') + 1, &at, 16);
    uint64_t end = (start + strtoull(at + (*at == ','), NULL, 10) + PAGE - 1) / PAGE * PAGE;
    Regions changed = {0};
    for (size_t i = 0; i < regions->count; i++) {
        Region old = regions->items[i], new = old;
        new.readable = strstr(call, "PROT_READ");
        new.writable = strstr(call, "PROT_WRITE");
        new.executable = strstr(call, "PROT_EXEC");
        add_part(arena, &changed, old, 0, start);
        if (starts_with(call, " mprotect"))
            add_part(arena, &changed, new, start, end);
        add_part(arena, &changed, old, end, UINT64_MAX);
    }
    *regions = changed;
}

// A line of the layout is "START-END SIZE rwx".
static Regions read_protections(Arena *arena, char *log)
{
    Regions regions = {0};
    for (char *later; (later = strstr(log, "page layout changed"));)
        log = later + 1;
    for (const char *line; (line = next_line(&log));) {
        char *at;
        Region region = {.start = strtoull(line, &at, 16), .path = ""};
        const char *call = strstr(line, " mprotect("), *flags = strrchr(line, ' ');
        call = call ? call : strstr(line, " munmap(");
        if (call && ends_with(line, " = 0"))
            apply_call(arena, &regions, call);
        if (*at != '-' || at == line || !flags || strlen(flags) != 4)
            continue;
        region.end = strtoull(at + 1, NULL, 16);
        region.readable = flags[1] == 'r';
        region.writable = flags[2] == 'w';
        region.executable = flags[3] == 'x';
        *APPEND(arena, regions.items, regions.count) = region;
    }
    return regions;
}

size_t guest_map(Arena *arena, long process, const char *log, Region **regions)
{
    char *text = file_read(arena, log, LOG_LIMIT, NULL, &(Error){0});
    char *own = system_memory_map(arena, (pid_t)process);
    const char *base_line = text ? strstr(text, "guest_base ") : NULL;
    uint64_t base = base_line ? strtoull(base_line + strlen("guest_base "), NULL, 16) : 0;
    Regions guest = text ? read_protections(arena, text) : (Regions){0}, joined = {0};
    Region host;
    for (const char *line; (line = next_line(&own));) {
        if (!region_parse(arena, line, &host))
            continue;
        for (size_t i = 0; i < guest.count && host.end > base; i++) {
            Region part = guest.items[i];
            uint64_t start = host.start > base ? host.start - base : 0;
            part.path = *host.path == '/' ? host.path : "";
            uint64_t into = part.start > start ? part.start - start : 0;
            part.offset = *part.path ? host.offset + into : 0;
            add_part(arena, &joined, part, start, host.end - base);
        }
    }
    *regions = joined.items;
    return joined.count;
}
