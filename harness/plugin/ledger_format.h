// The ledger: what the plugin notes of one process, so that its generated code can be traced to the
// runtime's source. It is a file of entries, which ends at one whose kind is 0.
#ifndef PLUGIN_LEDGER_FORMAT_H
#define PLUGIN_LEDGER_FORMAT_H

#include <stdint.h>

enum { LEDGER_LIMIT = 256 << 20, MOST_WRITERS = 3 };

// Each kind that defines something counts from 1, and is defined before it is used.
typedef enum {
    ENTRY_MODULE = 1, // a file that has code; its path follows
    ENTRY_SITE,       // a call or a store, with the calls that led to it; a LedgerSite follows
    ENTRY_COMPILED,   // a block of a module's code; a LedgerSite follows, with its size
    ENTRY_GENERATED,  // a block that the guest wrote; a LedgerInstruction follows for each
    ENTRY_RAN,        // a block ran, for the first time since the last ENTRY_BEGIN
    ENTRY_BEGIN,      // the guest printed "begin NUMBER", as a sweep's programs do
} EntryKind;

typedef struct {
    uint16_t kind;
    uint16_t words; // how many 8-byte words follow
    uint32_t number;
} LedgerEntry;

typedef struct {
    uint32_t module; // 0 for code that is in no file
    uint32_t detail; // of a site, the one that called its function, or 0; of a block, its size
    uint64_t offset; // in the module's file
} LedgerSite;

typedef struct {
    uint64_t address;
    uint32_t size;
    uint32_t writers[MOST_WRITERS]; // sites: the one that emitted it, then others; or 0
    unsigned char bytes[16];
    char text[64];
} LedgerInstruction;

typedef struct {
    uint64_t size;       // of the entries; over LEDGER_LIMIT if some were lost
    uint32_t last_block; // that ran
    uint32_t unused;
} LedgerHead;

#endif
