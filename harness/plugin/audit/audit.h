// The audit, which is one of the plugin's tools. It is built for one CPU, whose file from
// platform/audit is named by AUDIT_CPU, with AUDIT_WORD and AUDIT_BIG_ENDIAN. It logs all that may be a breach; evidence/audit.c reads the
// log, and decides which are. The log has these lines, with numbers in hex:
//
//   watched                      the first line; it is anything else if something was missed
//   map LINE                     a mapping that the next breach refers to, as /proc spells it
//   memory ADDRESS BYTES         code that it refers to
//   register NAME RETURN CALLEE CODE SIZE BEFORE AFTER
//   stack RETURN CALLEE SP
//   cache CODE SIZE STORE RETURN
#ifndef PLUGIN_AUDIT_AUDIT_H
#define PLUGIN_AUDIT_AUDIT_H

#include "../plugin.h"

// An instruction that flushes the line at the sum of two registers, of which either may be -1.
typedef struct {
    bool flushes;
    bool first_run_only; // it stands for what the kernel does when a page is first run
    int base, index;
} Flush;

#ifndef AUDIT_CPU
#define AUDIT_CPU "../../../platform/audit/aarch64.h"
#endif
#ifndef AUDIT_WORD
#define AUDIT_WORD 8
#define AUDIT_BIG_ENDIAN 0
#endif
#include AUDIT_CPU

enum {
    GENERAL_COUNT = LAST_SAVED - FIRST_SAVED + 1,
    REAL_COUNT = LAST_SAVED_REAL - FIRST_SAVED_REAL + 1,
    // The saved registers: the general ones, the real ones, and last the TOC if there is one.
    SAVED_COUNT = GENERAL_COUNT + REAL_COUNT + (TOC_REGISTER >= 0),
};

// Instructions that run one after another.
typedef struct {
    uint64_t start, last, end; // `last` is where its last instruction starts
    bool reloads_toc, ends_in_system_call;
    unsigned char bytes[];
} Block;

// How a block is entered.
typedef struct {
    const char *state; // qemu's own record of the guest's CPU
    uint64_t sp, link;
    uint64_t last_load; // the instruction that last read memory
} Arrival;

static inline uint64_t as_address(uint64_t value)
{
    return AUDIT_WORD == 4 ? (uint32_t)value : value;
}

// registers.c
bool registers_load_places(const char *path);
bool registers_find_places(const char *path, const char *state);
uint64_t general_register(const char *state, int number);
uint64_t link_register(const char *state);
bool registers_hold(const char *state, uint64_t code_address);
void read_saved_registers(const char *state, uint64_t values[SAVED_COUNT]);
void name_saved_register(int index, char *name, size_t room);

// calls.c
void calls_enter_block(const Block *block, const Arrival *arrival);

// writes.c
void writes_note_store(uint64_t address, size_t size, uint64_t pc);
void writes_flush(uint64_t start, uint64_t end, bool first_run_only);
void writes_forget(uint64_t start, uint64_t end); // the range has been mapped afresh
void writes_check_block(const Block *block, uint64_t return_address);
void writes_check_deferred(void);
void writes_forget_deferred(void);

// log.c
bool log_open(const char *file, bool has_own_loader);
// The log counts as whole only while each doubt has been settled, however the program ends.
void log_doubt(void);
void log_settle(void);
void log_register(int index, uint64_t return_address, uint64_t callee, const Block *writer,
                  uint64_t before, uint64_t after);
void log_stack(uint64_t return_address, uint64_t callee, uint64_t sp);
void log_cache(uint64_t code, const unsigned char *bytes, size_t size, uint64_t store,
               uint64_t return_address);

#endif
