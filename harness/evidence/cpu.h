// What is known of a CPU's registers and instructions. It is data: a target's `registers` file.
#ifndef EVIDENCE_CPU_H
#define EVIDENCE_CPU_H

#include "suite/suite.h"

typedef struct {
    Ini ini; // docs/evidence.md lists the keys
    size_t word;
    bool big_endian;
} Cpu;

// False if the target names no file that can be read.
bool cpu_load(Arena *arena, const Settings *settings, Cpu *cpu);

const char *cpu_get(const Cpu *cpu, const char *key); // "" if it is not set
long cpu_number(const Cpu *cpu, const char *key);
// A list of registers, with r0-3 spelt out as r0 r1 r2 r3.
Strings cpu_registers(Arena *arena, const Cpu *cpu, const char *key);

// Where the register that the key "pc" or "sp" names is in the `core` list; -1 if it is not.
int cpu_register_index(Arena *arena, const Cpu *cpu, const char *key);

// The target whose CPU an ELF file is for, `host` before any other; NULL if there is none.
const char *target_for_file(const Suite *suite, const char *path);

#endif
