// Writing the log that audit.h describes. It is opened for each entry, because the guest shares
// qemu's descriptors and may close them.
#define _DEFAULT_SOURCE
#include "audit.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SEEN_SLOTS = 1 << 16, MOST_ENTRIES = 4000, LINE_LIMIT = 4400, LONGEST_CALL = 8 };

static char path[LINE_LIMIT];
static bool loads_own_modules;
static _Atomic uint64_t seen[SEEN_SLOTS];
static atomic_int entries;
// The log's first line, as a number to which each doubt adds one. A mapping needs no descriptor,
// is shared with forked children, and outlasts a kill.
static _Atomic uint64_t *first_line;

bool log_open(const char *file, bool has_own_loader)
{
    snprintf(path, sizeof path, "%s", file);
    loads_own_modules = has_own_loader;
    int log = open(path, O_RDWR | O_CLOEXEC);
    first_line = mmap(NULL, sizeof *first_line, PROT_READ | PROT_WRITE, MAP_SHARED, log, 0);
    // Under proot, a program's children share its log.
    bool is_open = first_line != MAP_FAILED &&
                   (lseek(log, 0, SEEK_END) > 0 || write(log, "watched\n", 8) == 8);
    close(log);
    return is_open;
}

void log_doubt(void)
{
    ++*first_line;
}

void log_settle(void)
{
    --*first_line;
}

static bool is_new(uint64_t place, uint64_t detail)
{
    uint64_t key = (place * 0x9e3779b97f4a7c15U) ^ (detail * 0xc2b2ae3d27d4eb4fU);
    return atomic_exchange(&seen[key >> 48], key) != key;
}

// The line for the file that is mapped at an address of the guest's. False if none is.
static bool find_file(uint64_t address, char *line)
{
    char own[LINE_LIMIT], *rest;
    bool found = false;
    FILE *maps = fopen("/proc/self/maps", "re");
    while (maps && !found && fgets(own, sizeof own, maps)) {
        uint64_t start = strtoull(own, &rest, 16) - guest_base;
        uint64_t end = strtoull(rest + 1, &rest, 16) - guest_base;
        found = start <= address && address < end && strchr(rest, '/');
        if (found)
            snprintf(line, LINE_LIMIT, "map %" PRIx64 "-%" PRIx64 " r-x%s", start, end,
                     rest + strlen(" rwx"));
    }
    if (maps)
        fclose(maps);
    else
        log_doubt();
    return found;
}

static bool may_be_compiled(uint64_t address)
{
    char line[LINE_LIMIT];
    return loads_own_modules || find_file(address, line);
}

// NULL if the log is full. Otherwise it has been told where each address lies.
static FILE *begin_entry(uint64_t first, uint64_t second, uint64_t third)
{
    const uint64_t addresses[] = {first, second, third};
    char line[LINE_LIMIT];
    log_doubt();
    FILE *log = entries++ < MOST_ENTRIES ? fopen(path, "ae") : NULL;
    // One write for each entry, since threads and processes share the log.
    static _Thread_local char buffer[8 * LINE_LIMIT];
    if (log)
        setvbuf(log, buffer, _IOFBF, sizeof buffer);
    for (size_t i = 0; log && i < sizeof addresses / sizeof *addresses; i++)
        if (find_file(addresses[i], line))
            fputs(line, log);
    return log;
}

static void end_entry(FILE *log)
{
    bool has_failed = ferror(log);
    if (fclose(log) == 0 && !has_failed)
        log_settle();
}

static void add_code(FILE *log, uint64_t address, const unsigned char *bytes, size_t size)
{
    fprintf(log, "memory %" PRIx64 " ", address);
    for (size_t i = 0; i < size; i++)
        fprintf(log, "%02x", bytes[i]);
    fputc('\n', log);
}

void log_register(int index, uint64_t return_address, uint64_t callee, const Block *writer,
                  uint64_t before, uint64_t after)
{
    char name[16];
    if (!is_new(return_address, writer->start * SAVED_COUNT + (uint64_t)index) ||
        !may_be_compiled(return_address))
        return;
    FILE *log = begin_entry(return_address, callee, writer->start);
    if (!log)
        return;
    spell_register(&saved_registers[index], saved_registers[index].run->name, name, sizeof name);
    add_code(log, writer->start, writer->bytes, writer->end - writer->start);
    fprintf(log,
            "register %s %" PRIx64 " %" PRIx64 " %" PRIx64 " %" PRIx64 " %" PRIx64 " %" PRIx64 "\n",
            name, return_address, callee, writer->start, writer->end - writer->start, before,
            after);
    end_entry(log);
}

void log_stack(uint64_t return_address, uint64_t callee, uint64_t sp)
{
    if (!is_new(callee, return_address) || !may_be_compiled(callee))
        return;
    FILE *log = begin_entry(return_address, callee, 0);
    if (!log)
        return;
    // The call has just been run, so it can be read.
    size_t size = (return_address - 1) % 4096 + 1;
    size = size < LONGEST_CALL ? size : LONGEST_CALL;
    add_code(log, return_address - size, guest_bytes(return_address - size), size);
    fprintf(log, "stack %" PRIx64 " %" PRIx64 " %" PRIx64 "\n", return_address, callee, sp);
    end_entry(log);
}

void log_below(const Block *block, uint64_t pc, uint64_t address, uint64_t sp)
{
    FILE *log = is_new(pc, 0) ? begin_entry(pc, 0, 0) : NULL;
    if (!log)
        return;
    add_code(log, block->start, block->bytes, block->end - block->start);
    fprintf(log, "below %" PRIx64 " %" PRIx64 " %" PRIx64 " %" PRIx64 " %" PRIx64 "\n",
            block->start, block->end - block->start, pc, address, sp);
    end_entry(log);
}

void log_cache(uint64_t code, const unsigned char *bytes, size_t size, uint64_t store,
               uint64_t return_address)
{
    if (!is_new(code, store))
        return;
    FILE *log = begin_entry(code, store, return_address);
    if (!log)
        return;
    add_code(log, code, bytes, size);
    fprintf(log, "cache %" PRIx64 " %zx %" PRIx64 " %" PRIx64 "\n", code, size, store,
            return_address);
    end_entry(log);
}
