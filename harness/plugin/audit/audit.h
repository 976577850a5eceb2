// The audit, which is one of the plugin's tools. It is built for one CPU, whose file from
// platform/audit is named by AUDIT_CPU, with AUDIT_WORD and AUDIT_BIG_ENDIAN. It logs all that may be a breach; evidence/audit.c reads the
// log, and decides which are. The log has these lines, with numbers in hex:
//
//   watched                      the first line; it is anything else if something was missed
//   map LINE                     a mapping that the next breach refers to, as /proc spells it
//   memory ADDRESS BYTES         code that it refers to
//   register NAME RETURN CALLEE CODE SIZE BEFORE AFTER
//   stack RETURN CALLEE SP
//   below CODE SIZE PC ADDRESS SP
//   cache CODE SIZE STORE RETURN
#ifndef PLUGIN_AUDIT_AUDIT_H
#define PLUGIN_AUDIT_AUDIT_H

#include "../plugin.h"

#include <string.h>

// An instruction that flushes the line at the sum of two registers and an offset. Either register
// may be -1.
typedef struct {
    bool flushes;
    bool first_run_only; // it stands for what the kernel does when a page is first run
    int base, index, offset;
    bool is_total; // it flushes everything
} Flush;

// How a CPU's programs flush, apart from any instruction for that.
typedef enum {
    FLUSH_IS_NEEDLESS,
    FLUSH_HAS_NO_CALL,
    FLUSH_CALL_TAKES_SIZE, // FLUSH_CALL has a start and a size
    FLUSH_CALL_TAKES_END,  // it has a start and an end, and qemu tells no plugin of it
    FLUSH_CALL_TAKES_ALL   // it flushes everything, and qemu tells no plugin of it
} FlushRule;

// A vector counts as two registers of 64 bits, and a condition is a field of 4 bits.
typedef enum { BANK_GENERAL, BANK_REAL, BANK_VECTOR, BANK_CONDITION } Bank;

// Registers with consecutive numbers that a callee must keep.
typedef struct {
    Bank bank;
    int first, last;
    const char *name; // a # stands for the register's number, less `name_offset`
    const char
        *qemu_names; // the same for a newer qemu, outside the general bank: any of these words
    int name_offset;
} SavedRun;

#ifndef AUDIT_CPU
#define AUDIT_CPU "../../../platform/audit/aarch64.h"
#endif
#ifndef AUDIT_WORD
#define AUDIT_WORD __SIZEOF_POINTER__
#define AUDIT_BIG_ENDIAN 0
#endif

enum { LINK_IS_SPECIAL = -1, LINK_IS_ON_STACK = -2 }; // for LINK_REGISTER

// It has saved_runs[], of which the TOC is the last if there is one, and the constants and functions
// that platform/audit/aarch64.h describes.
#include AUDIT_CPU

// A file that has one of these functions also defines its name as a macro.
#ifndef gdb_number
#define gdb_number(number) (number) // the place of a general register in gdb's order
#endif
#ifndef decode_flush
#define decode_flush(instruction) ((void)(instruction), (Flush){0})
#endif
#ifndef reloads_toc
#define reloads_toc(instruction) false
#endif

// Instructions that run one after another.
typedef struct {
    uint64_t start, last, end; // `last` is where its last instruction starts
    bool reloads_toc, ends_in_system_call;
    unsigned char bytes[];
} Block;

// How a block is entered. Where a call pushes its return address, `sp` is as it was before that, and
// `link` is 0 except just after a call.
typedef struct {
    const char *state; // qemu's own record of the guest's CPU
    uint64_t sp, link;
    uint64_t last_load; // the instruction that last read memory
    bool is_askew;      // qemu has misaligned the stack itself
} Arrival;

static inline uint64_t as_address(uint64_t value)
{
    return AUDIT_WORD == 4 ? (uint32_t)value : value;
}

static inline uint64_t guest_word(uint64_t address)
{
    uint64_t word = 0;
    memcpy(&word, guest_bytes(address), AUDIT_WORD);
    return AUDIT_BIG_ENDIAN ? __builtin_bswap64(word) >> (64 - 8 * AUDIT_WORD) : word;
}

// registers.c
typedef struct {
    const SavedRun *run;
    int number, half;
} SavedRegister;

extern SavedRegister saved_registers[SAVED_COUNT];

// One way to read the registers. The place of a saved one is that in saved_registers.
typedef struct {
    // In the probe, as it exits: writes that file if it finds each register to hold its pattern.
    void (*find)(const char *places, const char *state);
    bool (*start)(const char *places);
    uint64_t (*general)(const char *state, int number);
    uint64_t (*link)(const char *state); // where that is a special register
    void (*saved)(const char *state, uint64_t values[SAVED_COUNT]);
} RegisterSource;

extern const RegisterSource registers_in_state, registers_by_request;

const RegisterSource *registers_choose(void);
uint64_t general_register(const char *state, int number);
uint64_t link_register(const char *state);
bool registers_hold(const char *state, uint64_t code_address);
void read_saved_registers(const char *state, uint64_t values[SAVED_COUNT]);
uint64_t probed_value(int place); // what the probe leaves in one that is not general
// `format` is as in SavedRun, and ends at a space.
void spell_register(const SavedRegister *saved, const char *format, char *name, size_t room);

// handlers.c: qemu-x86_64 7.2 enters a signal's handler with the stack misaligned.
void handlers_note_call(const SystemCall *call);
bool handlers_have_misaligned(uint64_t pc, uint64_t sp, bool is_called);

// calls.c
void calls_start(bool has_own_convention); // if so, calls are only followed
void calls_enter_block(const Block *block, const Arrival *arrival);

// below.c
typedef struct {
    const char *state;
    const Block *block;
    uint64_t block_sp, pc, address;
    bool is_further; // its instruction has loaded something already
} Load;

// `red_zone` counts if it is larger than the CPU's.
void below_start(uint64_t red_zone, bool switches_stacks);
void below_note_store(const char *state, uint64_t address, uint64_t block_sp);
void below_note_return(uint64_t sp);
void below_check_load(const Load *load);

// writes.c
void writes_note_store(uint64_t address, size_t size, uint64_t pc);
void writes_flush(uint64_t start, uint64_t end, bool first_run_only);
void writes_flush_all(void);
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
void log_below(const Block *block, uint64_t pc, uint64_t address, uint64_t sp);
void log_cache(uint64_t code, const unsigned char *bytes, size_t size, uint64_t store,
               uint64_t return_address);

#endif
