#define _DEFAULT_SOURCE
#include "interrupt.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SLOT_COUNT = 2 * MOST_LANDINGS, LINE_LIMIT = MODULE_PATH_LIMIT + 64, EPILOGUE_SIZE = 48 };

typedef struct Range {
    struct Range *older;
    uint64_t start, end;
    char path[];
} Range;

LandingLog *landing_log;
static Range *tested, *_Atomic skipped;
static BytePatterns calls, returns;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Landing **slots;
static _Atomic uint64_t thread_count;
static _Thread_local uint64_t own_next_key;

static Range *add_range(Range *older, uint64_t start, uint64_t end, const char *path)
{
    Range *range = allocate(sizeof *range + strlen(path) + 1);
    *range = (Range){older, start, end};
    memcpy(range->path, path, strlen(path));
    return range;
}

static void read_ranges(const char *folder)
{
    char line[LINE_LIMIT], *at;
    snprintf(line, sizeof line, "%s/" RANGES_FILE, folder);
    FILE *file = fopen(line, "re");
    while (file && fgets(line, sizeof line, file)) {
        line[strcspn(line, "\n")] = '\0';
        uint64_t start = strtoull(line, &at, 16), end = strtoull(at, &at, 16);
        if (*at)
            tested = add_range(tested, start, end, at + 1);
    }
    if (file)
        fclose(file);
}

bool scope_start(const Arguments *arguments)
{
    read_ranges(argument(arguments, "landings="));
    calls = patterns_read(argument(arguments, "calls="));
    returns = patterns_read(argument(arguments, "returns="));
    slots = allocate(SLOT_COUNT * sizeof(Landing *));
    landing_log = map_new_file(argument(arguments, "landings="),
                               sizeof *landing_log + MOST_LANDINGS * sizeof(Landing));
    return landing_log != NULL;
}

void scope_skip(uint64_t start, uint64_t end)
{
    pthread_mutex_lock(&lock);
    skipped = add_range(skipped, start, end, "");
    pthread_mutex_unlock(&lock);
}

static bool is_among(const Range *range, uint64_t place, const char *path)
{
    for (; range; range = range->older) {
        if (place - range->start >= range->end - range->start)
            continue;
        size_t size = strlen(range->path);
        if (strncmp(range->path, path, size && range->path[size - 1] == '/' ? size : size + 1) == 0)
            return true;
    }
    return false;
}

// qemu translates for one thread at a time.
static uint8_t module_number(const char *path)
{
    uint8_t number = 0;
    while (number < MOST_MODULES - 1 && *landing_log->modules[number] &&
           strcmp(landing_log->modules[number], path) != 0)
        number++;
    snprintf(landing_log->modules[number], MODULE_PATH_LIMIT, "%s", path);
    return number;
}

// Where instructions differ in size, bytes inside one may look like a return. That costs only time.
static bool is_near_return(const Mapping *mapping, uint64_t address, size_t step)
{
    uint64_t page_end = (address | 4095) + 1;
    uint64_t end = mapping->is_program ? mapping->end : page_end;
    for (uint64_t at = address; at < address + EPILOGUE_SIZE && at < end; at += step)
        if (patterns_fit(&returns, guest_bytes(at), end - at))
            return true;
    return false;
}

Stop *scope_stop(QemuBlock *block)
{
    // A branch and its delay slot are one step.
    size_t count = qemu_plugin_tb_n_insns(block);
    const QemuInstruction *first = qemu_plugin_tb_get_insn(block, 0);
    const QemuInstruction *last = qemu_plugin_tb_get_insn(block, count - 1);
    uint64_t address = qemu_plugin_insn_vaddr(last);
    const Mapping *mapping = guest_mapping(address);
    if (!mapping)
        return NULL;
    uint64_t offset = address - mapping->start + mapping->offset;
    if (mapping->is_program ? !is_among(tested, offset, mapping->path)
                            : is_among(skipped, address, ""))
        return NULL;
    if (count > 2)
        landing_log->is_incomplete = true;
    unsigned char bytes[LANDING_BYTES + 1];
    Stop *stop = allocate(sizeof *stop);
    stop->text = qemu_plugin_insn_disas(last);
    stop->is_generated = !mapping->is_program;
    stop->calls = patterns_fit(&calls, bytes, instruction_bytes(first, bytes, sizeof bytes));
    stop->is_near_return = is_near_return(mapping, qemu_plugin_insn_vaddr(first),
                                          returns.count && returns.items->size > 1 ? 2 : 1);
    stop->blank = (Landing){offset, address,
                            .module = mapping->is_program ? module_number(mapping->path) : 0};
    stop->blank.size = (uint8_t)instruction_bytes(last, stop->blank.bytes, LANDING_BYTES);
    return stop;
}

static bool is_own(const Stop *stop, const Landing *landing)
{
    return !stop->is_generated ||
           landing->key >> KEY_THREAD_SHIFT == own_next_key >> KEY_THREAD_SHIFT;
}

static Landing **find_slot(const Stop *stop)
{
    const Landing *blank = &stop->blank;
    for (uint64_t slot = blank->address * 0x9e3779b97f4a7c15U >> 32;; slot++) {
        Landing **each = &slots[slot % SLOT_COUNT];
        if (!*each || ((*each)->address == blank->address && is_own(stop, *each) &&
                       memcmp((*each)->bytes, blank->bytes, LANDING_BYTES) == 0))
            return each;
    }
}

// qemu may translate an instruction many times, and it keeps its record until its bytes change.
Landing *scope_landing(Stop *stop, bool follows_entry)
{
    if (stop->is_generated && !own_next_key)
        own_next_key = KEY_IS_GENERATED + (thread_count++ << KEY_THREAD_SHIFT);
    Landing *landing = stop->known;
    if (landing && is_own(stop, landing))
        return landing;
    pthread_mutex_lock(&lock);
    Landing **slot = find_slot(stop);
    if (!*slot && landing_log->count < MOST_LANDINGS) {
        *slot = &landing_log->landings[landing_log->count];
        **slot = stop->blank;
        (*slot)->is_edge = follows_entry || stop->is_near_return;
        if (stop->is_generated)
            (*slot)->key = own_next_key++;
        landing_log->count++;
    }
    stop->known = landing = *slot;
    if (!landing)
        landing_log->is_incomplete = true;
    pthread_mutex_unlock(&lock);
    return landing;
}
