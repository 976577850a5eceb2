// What the plugin noted of some processes, in terms of the runtime's source: which code ran, and
// which calls wrote each generated instruction.
#ifndef ORIGINS_LEDGER_H
#define ORIGINS_LEDGER_H

#include "base/json.h"
#include "origins/source_map.h"
#include "suite/lane.h"

// How many programs have a thing; see rank.c.
typedef struct {
    size_t round, turn; // for which the counts hold, and in which it was last seen
    size_t own, related, passed, strangers;
} Tally;

typedef struct SourceFile {
    const char *path; // of the module, where there is no debugging information
    size_t emitters, shared_encoders;
} SourceFile;

enum { MANY_CALLERS = 4 };

typedef struct Function {
    const char *name; // NULL if it is not known
    SourceFile *file;
    bool is_told_what;   // one line of it gave two kinds of instruction, for two calls
    bool is_encoder;     // it only puts together what its callers ask for
    const void *told_in; // the explanation that last took it for an origin
    // Of the generated code that was written in it, or in what it called.
    size_t emitting_places;
    const struct Function *callers[MANY_CALLERS];
    // Of the code that it stored itself.
    const struct Place *first_call;
    bool stores_for_several, serves_other_file;
} Function;

// A line; or without debugging information, an address.
typedef struct Place {
    Function *function;
    int line;
    const SourceMap *module;
    uint64_t address;
    bool emits;
    const struct Place *first_call; // and the instruction that it then gave
    const char *first_text;
    Tally ran, emitted;
} Place;

// A store or a call, and the calls that led to it.
typedef struct Chain {
    Place *place;
    struct Chain *caller;
} Chain;

enum { MOST_CHAINS = 3 };

typedef struct {
    uint64_t address;
    size_t size;
    const unsigned char *bytes;
    const char *text;
    Chain *chains[MOST_CHAINS]; // what emitted it, and then what else wrote to it; or NULL
    Tally *kind;                // shared by those with the same chain and mnemonic; see rank.c
} Emitted;

typedef struct {
    Emitted *code; // NULL for a block of a file's
    size_t count;
    SourceMap *module;
    uint64_t start, end;
    size_t first_turn; // in which it ran
} LedgerBlock;

// What one process ran from a line "begin NUMBER" to the next, or before the first.
typedef struct {
    long number;          // -1 before the first
    LedgerBlock **blocks; // in the order in which they first ran
    size_t count;
    const LedgerBlock *last; // that its process ran, if it ended in this turn; or NULL
} Turn;

typedef struct {
    Arena *arena;
    const char *sysroot;
    Turn *turns;
    size_t turn_count;
    bool is_cut;     // a process did more than its file holds
    json_t *objects; // the modules, places and so on, each by a key
} Ledger;

// Sets the lane to keep a ledger for each program, in `folder`. One that is native then runs under
// qemu. False, with the reason, if the route cannot have the plugin.
bool ledger_start(Arena *arena, Lane *lane, const char *folder, Error *error);

// Reads that folder, and removes it.
Ledger ledger_read(Arena *arena, const Lane *lane);
void ledger_free(Ledger *ledger);

// The zeroed object that the key stands for, which is the same each time.
void *ledger_object(Ledger *ledger, const char *key, size_t size);

// The innermost place at an address. NULL for one in the C library or the dynamic linker.
Place *ledger_place(Ledger *ledger, const SourceMap *module, uint64_t address);

// The first link of the chain that is not in an encoder; if all are, the first. NULL gives NULL.
const Chain *chain_past_encoders(const Chain *chain);

// The same, and past the small helpers whose callers choose the instruction.
const Chain *chain_author(const Chain *chain);

#endif
