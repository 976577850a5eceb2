// bringup's one plugin, which runs inside qemu-user. It has a few tools, and each is on if its
// argument is given:
//
//   coverage=FOLDER   marks the bytes of each file that run, in the maps of coverage_map.h
//   ledger=FOLDER     notes which calls wrote each generated instruction, as ledger_format.h has it
//   places=FILE       the audit; see audit/audit.h. It is there only if built with AUDIT_CPU
//   landings=FOLDER   interrupts each instruction in turn; see interrupt/interrupt.h
//   check=FILE        makes that file, to show that this qemu takes the plugin
//
// Only the audit reads registers, so the others work on any CPU.
#ifndef PLUGIN_PLUGIN_H
#define PLUGIN_PLUGIN_H

#include "qemu.h"

#include <stdatomic.h>

typedef struct {
    int count;
    char **items;
} Arguments;

const char *argument(const Arguments *arguments, const char *name); // "log="; "" if it is not given

typedef struct {
    int64_t number;
    uint64_t first, second, third;
} SystemCall;

// The last three may be NULL.
typedef struct {
    const char *argument;
    bool (*start)(const Arguments *arguments);
    void (*translate)(QemuBlock *block); // which has an instruction at least, and is about to run
    void (*call)(const SystemCall *call);
    void (*returned)(const SystemCall *call, int64_t result);
    void (*begun)(uint32_t number); // the guest has printed a sweep's line "begin NUMBER"
} Tool;

extern const Tool coverage_tool, ledger_tool, interrupt_tool, audit_tool;

// guest.c
extern _Atomic uint64_t guest_base; // what is added to an address of the guest's

static inline const unsigned char *guest_bytes(uint64_t address)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): qemu keeps the guest's memory at this offset.
    return (const unsigned char *)(uintptr_t)(guest_base + address);
}

// qemu gives a 32-bit guest's arguments and results with their signs extended.
uint64_t guest_address(uint64_t value);

size_t instruction_size(const QemuInstruction *instruction);
// Copies as much of it as there is room for, and returns how much that was.
size_t instruction_bytes(const QemuInstruction *instruction, unsigned char *bytes, size_t room);

bool guest_read(uint64_t address, void *bytes, size_t size); // safe at any address

// A part of the guest's memory. It lasts for ever, but may no longer be mapped.
typedef struct Mapping {
    struct Mapping *older;
    uint64_t start, end, offset;
    uint64_t alias;  // where a writable shared mapping has the same bytes; or 0
    bool is_program; // it is a file's, and private
    void *_Atomic coverage;
    _Atomic uint32_t module; // its number in the ledger, once it has one
    char path[];
} Mapping;

Mapping *guest_mapping(uint64_t address); // NULL if the address is not mapped
// Those that are of no file and cannot be written. At the start, they have qemu's code for signals.
void guest_each_constant_area(void (*take)(uint64_t start, uint64_t end));
void guest_forget_mappings(uint64_t start, uint64_t size);

// A record for each `span` bytes of the guest's memory, zeroed at first.
enum { AREA_BITS = 30, AREA_COUNT = 1 << (48 - AREA_BITS) };
typedef char *_Atomic Shadow[AREA_COUNT];
char *shadow_add_area(char *_Atomic *slot, size_t size);

// It is inline so that its divisions are by constants, since it is called for every block that runs.
static inline void *shadow_at(Shadow shadow, uint64_t address, size_t span, size_t record_size)
{
    char *_Atomic *slot = &shadow[(address >> AREA_BITS) % AREA_COUNT];
    size_t count = ((size_t)1 << AREA_BITS) / span;
    char *area = *slot ? *slot : shadow_add_area(slot, count * record_size);
    return area + address / span % count * record_size;
}

void *allocate(size_t size); // zeroed; it aborts if there is no memory
void *map_new_file(const char *folder,
                   size_t size); // zeroed, and shared; NULL if it cannot be made

// patterns.c: instructions of one kind, by their first bytes.
enum { MOST_PATTERNS = 16, PATTERN_LIMIT = 8 };
typedef struct {
    struct {
        unsigned char value[PATTERN_LIMIT], mask[PATTERN_LIMIT];
        size_t size;
    } items[MOST_PATTERNS];
    size_t count;
} BytePatterns;

BytePatterns patterns_read(const char *text); // as in "e8/ff+ff10/ff38"
bool patterns_fit(const BytePatterns *patterns, const unsigned char *bytes, size_t size);

#endif
