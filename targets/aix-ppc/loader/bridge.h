// The stand-in's libc: what AIX code may import, and the way across in each direction.
//
// Both ABIs pass words in r3-r10 and floats from f1 up. They differ in two ways that a bridged
// function's prototype must make up for. On AIX a float also uses up general registers, so a
// later word follows unused ones. And AIX does not align a 64-bit pair, so one that starts in an
// even register is taken as two words.
#ifndef STAND_IN_BRIDGE_H
#define STAND_IN_BRIDGE_H

#include <stddef.h>
#include <stdint.h>

// What an AIX function pointer points at.
struct descriptor {
    const void *entry, *toc, *environment;
};

// A function's descriptor holds one of the entry points below, with the Linux function in the
// place of the TOC. A variable has no entry point, and its address in that place.
struct import {
    const char *name;
    struct descriptor descriptor;
};

extern const char enter_plain[];    // passes the argument registers on
extern const char enter_status[];   // likewise, and translates the error number that is returned
extern const char enter_variadic[]; // passes one pointer to all the argument words

// clang-format off
#define IMPORT(name, entry, target) {name, {entry, (const void *)(target), NULL}}
#define DIRECT(name) IMPORT(#name, enter_plain, name)
#define DIRECT_STATUS(name) IMPORT(#name, enter_status, name)
#define BRIDGED(name) IMPORT(#name, enter_plain, aix_##name)
#define BRIDGED_STATUS(name) IMPORT(#name, enter_status, aix_##name)
#define VARIADIC(name) IMPORT(#name, enter_variadic, aix_##name)
#define VARIABLE(name) IMPORT(#name, NULL, &(name))
// clang-format on
#define COUNT(array) (sizeof(array) / sizeof *(array))

// One table a file, each ended by an entry with no name.
extern const struct import dlfcn_imports[], error_imports[], file_imports[], jump_imports[],
    math_imports[], process_imports[], signal_imports[], signal_set_imports[], stdio_imports[],
    stdlib_imports[], thread_imports[];

// The descriptor or variable of this name, or NULL.
const void *bridge_find(const char *name);

// Prints every name that bridge_find knows, one a line.
void bridge_list(void);

// Calls AIX code. r2 is the TOC there and the thread pointer here, so this parks the thread
// pointer in VRSAVE, which AIX code leaves alone.
uintptr_t call_aix(uintptr_t first, uintptr_t second, uintptr_t third,
                   const struct descriptor *function);

// Parks the thread pointer. A new thread must do so before it can take a signal.
void park_thread_pointer(void);

// A function that glibc can call with up to three words, and that calls `function`. NULL for NULL.
void *bridge_callback(const struct descriptor *function);

// A constant, or a flag, as each system spells it.
struct translation {
    int aix, host;
};
// clang-format off
#define SAME_NAME(name) {AIX_##name, name}
// clang-format on

// A value that is not in the table gives -1; a flag that is not in it is dropped.
int value_to_host(const struct translation *table, size_t count, int value);
int value_to_aix(const struct translation *table, size_t count, int value);
int flags_to_host(const struct translation *table, size_t count, int flags);
int flags_to_aix(const struct translation *table, size_t count, int flags);

int error_to_aix(int error);
int clock_to_host(int clock);

// Sets errno, given Linux's number, and returns -1.
int fail_with(int error);

#endif
