// What `bringup abi` checks of a calling convention beyond the values. Calls between a runtime and C
// go through a shim, which sees every register on the way in and on the way out. It prints a line
// "broken = WHAT" for each rule that the runtime breaks. A target names its file with `shim =`;
// without one, the calls are direct.
//
// That file has assembly and data. shim_enter() must:
//   store the registers on the stack as a struct shim_registers, of SHIM_FRAME bytes up to the
//   caller's stack pointer; call shim_before() with them, on an aligned stack; load them again;
//   call what shim_aim() has named, with the caller's stack pointer;
//   do the same with shim_after(); and return to `link`.
//
//   void shim_aim(struct shim_registers *, void (*function)(void))
//   SHIM_STACK_ALIGNMENT         of the caller's stack pointer at a call
//   SHIM_GENERAL, SHIM_REAL      a struct shim_bank for each bank
//   SHIM_GENERAL_NAMES, SHIM_REAL_PREFIX      for the messages
//   SHIM_SINGLES                 optional: how many of s0, s1 and so on each real register holds
//   SHIM_FIRST_ARGUMENTS         the registers of the first integer arguments, in order; then -1
//   SHIM_RESULT                  the register of an integer result
//   SHIM_WIDENED_BITS            narrow integers must be widened to this many bits; 0 if not at all
//   SHIM_OPEN_ARGUMENT_BITS      if not: bits of an argument that compilers rely on all the same
//   SHIM_WIDENS_UNSIGNED_BY_SIGN optional: a uint32_t is widened as an int32_t is
//   SHIM_TOC_SLOT                optional: where, from its stack pointer, a caller keeps its TOC
//   SHIM_CALLEE_MAY_POP          optional: the callee pops the address of a struct result
#ifndef BRINGUP_SHIM_H
#define BRINGUP_SHIM_H

#include <stdint.h>
#include <stdio.h>
#include <string.h>

struct shim_registers {
    uintptr_t general[32];
    uint64_t real[32];
    uintptr_t link;
};

// Each has a bit for a register.
struct shim_bank {
    uint32_t kept;      // a callee must preserve these
    uint32_t arguments; // those of them that may hold an argument
    uint32_t scratch;   // a callee may spoil these
    uint32_t results;   // those of them that may hold a struct result
    uint32_t scalar;    // and a scalar result of this bank
};

#define SHIM_RANGE(first, last) ((0xffffffffU >> (31 - (last))) & (0xffffffffU << (first)))
#define SHIM_BIT(number) SHIM_RANGE(number, number)

typedef void (*shim_function)(void);

#ifndef BRINGUP_SHIM_FILE
// Where the two names are the same, this needs no extension to C.
#ifdef __ELF__
#define SHIM_SYMBOL(name, symbol) __asm__(#symbol)
#else
#define SHIM_SYMBOL(name, symbol)
#endif
#define SHIM_EXPORT(symbol)
#define SHIM_EXPECT_CALL(function, shape) ((void)0)
#define SHIM_CALLBACK(function, shape) ((shim_function)(function))
#else
#include BRINGUP_SHIM_FILE
#include "shim/checks.h"
// The function's own symbol is out of the way, and the one that the runtime calls is the shim.
#define SHIM_SYMBOL(name, symbol) __asm__("behind_" #name)
#define SHIM_EXPORT(symbol)                                                                        \
    __asm__(".globl " #symbol "\n.type " #symbol ", %function\n.set " #symbol ", shim_enter");
// A shape is the letter of the result, then those of the leading integer arguments, as in
// harness/abi/signature.h. A struct or a union is "{", and a variadic function's real is ".".
#define SHIM_EXPECT_CALL(function, shape) ((void)shim_expect((shim_function)(function), shape, 0))
#define SHIM_CALLBACK(function, shape) shim_expect((shim_function)(function), shape, 1)
#endif

#endif
