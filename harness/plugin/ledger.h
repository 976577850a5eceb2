// What the files of the ledger's tool share. Its arguments are ledger=FOLDER and calls=PATTERNS.
#ifndef PLUGIN_LEDGER_H
#define PLUGIN_LEDGER_H

#include "ledger_format.h"
#include "plugin.h"

// sites.c: a site is an instruction, with the site of the call that its function was reached by.
enum { SITE_BITS = 23 };
typedef struct {
    uint64_t address;
    uint32_t caller;
    _Atomic uint32_t logged; // its number in the ledger, once it has one
} Site;

void sites_start(void);
Site *site_numbered(uint32_t number);

// An instruction, with the site that it last was.
typedef struct {
    uint64_t address;
    _Atomic uint64_t cache;
} Spot;

uint32_t site_of_spot(uint32_t caller, Spot *spot); // 0 if there is no room for another

// stack.c: the calls that a thread is in, which are followed without its registers.
typedef struct {
    uint64_t start, end;
    Spot exit; // its call, or else its last instruction
    bool calls;
} Stretch;

enum { STACK_DEPTH = 256 };
typedef struct {
    struct {
        uint64_t return_address, callee;
        uint32_t site;
    } frames[STACK_DEPTH]; // a ring
    unsigned char top;
    Stretch *previous;
} CallStack;

void stack_start(const char *patterns);
bool is_call(const unsigned char *bytes, size_t size);
bool stack_enter(CallStack *stack, Stretch *stretch); // true if it is now in another function

// writers.c: which site wrote each byte.
enum { LOADS_KEPT = 32 };

// The value shows whether something unseen, such as the kernel, has written there since.
typedef struct {
    uint64_t value : 8, writer : SITE_BITS, patcher : SITE_BITS;
} Byte;

typedef struct {
    uint64_t address, value;
    size_t size;
} Access;

typedef struct {
    Access loads[LOADS_KEPT];    // a ring
    Byte sources[LOADS_KEPT][8]; // beside them, since a move may write over what it has loaded
    unsigned load_count;
    Access store;      // the last one in this function; its size is 0 if there is none
    uint64_t distance; // over which the function is copying; or 0
} Traffic;

void writers_note_load(Traffic *traffic, Access load);
void writers_note_store(Traffic *traffic, Access store, uint32_t site);
void writers_note_move(uint64_t from, uint64_t to, uint64_t size); // by the kernel
// Adds the sites that wrote those bytes at that address, the first byte's first. False if none did, or
// if something unseen has changed them.
bool writers_find(uint64_t address, const unsigned char *bytes, size_t size,
                  uint32_t sites[MOST_WRITERS]);

#endif
