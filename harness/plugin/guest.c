// The guest's memory, as the plugin sees it from inside qemu's process.
#define _DEFAULT_SOURCE
#include "plugin.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LINE_LIMIT = 4400 };

_Atomic uint64_t guest_base;
static Mapping *_Atomic mappings;

typedef struct {
    uint64_t start, end, offset, inode;
    bool is_readable, is_writable, is_shared;
    const char *path;
    char text[LINE_LIMIT];
} MapLine;

void *allocate(size_t size)
{
    void *memory = calloc(1, size);
    if (!memory)
        abort();
    return memory;
}

void *map_new_file(const char *folder, size_t size)
{
    char path[LINE_LIMIT];
    snprintf(path, sizeof path, "%s/XXXXXX", folder);
    int file = mkstemp(path);
    void *memory = ftruncate(file, (off_t)size) == 0
                       ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                       : MAP_FAILED;
    close(file);
    return memory == MAP_FAILED ? NULL : memory;
}

// qemu 7.2 gives no size for LoongArch's.
size_t instruction_size(const QemuInstruction *instruction)
{
    size_t size = qemu_plugin_insn_size(instruction);
    return size ? size : sizeof(uint32_t);
}

// qemu's own call for this has changed its form, and the code that it translates can be read.
size_t instruction_bytes(const QemuInstruction *instruction, unsigned char *bytes, size_t room)
{
    size_t size = instruction_size(instruction) < room ? instruction_size(instruction) : room;
    // A page that only the kernel has, such as that of x86-64's old system calls, has no bytes.
    if (qemu_plugin_insn_haddr(instruction))
        memcpy(bytes, guest_bytes(qemu_plugin_insn_vaddr(instruction)), size);
    else
        memset(bytes, 0, size);
    return size;
}

uint64_t guest_address(uint64_t value)
{
    return value >> 32 == UINT32_MAX ? (uint32_t)value : value;
}

bool guest_read(uint64_t address, void *bytes, size_t size)
{
    int memory = open("/proc/self/mem", O_RDONLY | O_CLOEXEC);
    ssize_t got = pread(memory, bytes, size, (off_t)(guest_base + guest_address(address)));
    close(memory);
    return got == (ssize_t)size;
}

static bool read_line(FILE *maps, MapLine *line)
{
    char *at = line->text;
    if (!fgets(line->text, sizeof line->text, maps))
        return false;
    line->text[strcspn(line->text, "\n")] = '\0';
    line->start = strtoull(at, &at, 16) - guest_base;
    line->end = strtoull(at + 1, &at, 16) - guest_base;
    line->is_readable = at[1] == 'r';
    line->is_writable = at[2] == 'w';
    line->is_shared = at[4] == 's';
    line->offset = strtoull(at + strlen(" rwxp"), &at, 16);
    line->inode = strtoull(strchr(at + 1, ' '), &at, 10);
    line->path = at + strspn(at, " ");
    return true;
}

static uint64_t find_alias(FILE *maps, const MapLine *of)
{
    MapLine line;
    rewind(maps);
    while (read_line(maps, &line))
        if (line.inode == of->inode && line.is_shared && line.is_writable &&
            line.start != of->start && of->offset - line.offset < line.end - line.start)
            return line.start + of->offset - line.offset;
    return 0;
}

static Mapping *read_mapping(uint64_t address)
{
    MapLine line;
    Mapping *mapping = NULL;
    FILE *maps = fopen("/proc/self/maps", "re");
    while (maps && !mapping && read_line(maps, &line)) {
        if (address - line.start >= line.end - line.start)
            continue;
        mapping = allocate(sizeof *mapping + strlen(line.path) + 1);
        mapping->start = line.start;
        mapping->end = line.end;
        mapping->offset = line.offset;
        mapping->is_program = *line.path == '/' && !line.is_shared;
        mapping->alias = line.is_shared ? find_alias(maps, &line) : 0;
        memcpy(mapping->path, line.path, strlen(line.path));
    }
    if (maps)
        fclose(maps);
    return mapping;
}

void guest_each_constant_area(void (*take)(uint64_t start, uint64_t end))
{
    MapLine line;
    FILE *maps = fopen("/proc/self/maps", "re");
    while (maps && read_line(maps, &line))
        if (line.is_readable && !line.is_writable && !*line.path)
            take(line.start, line.end);
    if (maps)
        fclose(maps);
}

Mapping *guest_mapping(uint64_t address)
{
    for (Mapping *known = mappings; known; known = known->older)
        if (address - known->start < known->end - known->start)
            return known;
    Mapping *mapping = read_mapping(address);
    if (!mapping)
        return NULL;
    mapping->older = mappings;
    while (!atomic_compare_exchange_weak(&mappings, &mapping->older, mapping))
        continue;
    return mapping;
}

// The whole list goes, since other threads may be reading it.
void guest_forget_mappings(uint64_t start, uint64_t size)
{
    start = guest_address(start);
    for (const Mapping *known = mappings; known; known = known->older)
        if (start < known->end && known->start < start + size)
            mappings = NULL;
}

// An area takes memory only where it is used.
char *shadow_add_area(char *_Atomic *slot, size_t size)
{
    char *none = NULL, *area = mmap(NULL, size, PROT_READ | PROT_WRITE,
                                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (area == MAP_FAILED)
        abort();
    if (!atomic_compare_exchange_strong(slot, &none, area))
        munmap(area, size);
    return *slot;
}
