// What is known of a CPU's registers and instructions. It is data: a target's `registers` file.
#ifndef EVIDENCE_CPU_H
#define EVIDENCE_CPU_H

#include "evidence/cpu_keys.h"
#include "suite/suite.h"

typedef struct {
    const char *values[CPU_KEY_COUNT]; // read them with cpu_get()
    size_t word;
    bool big_endian;
    Strings problems; // what is wrong with the file, each with its place and a remedy
} Cpu;

// What a register is for, whatever the CPU calls it.
typedef enum { ROLE_PC, ROLE_SP, ROLE_LINK, ROLE_TOC } Role;

// Takes all that can be used of the file, and lists its `problems`. False if there is no file,
// which is a problem only if the target names one.
bool cpu_load(Arena *arena, const Settings *settings, Cpu *cpu);

const char *cpu_get(const Cpu *cpu, CpuKey key); // "" if it is not set
long cpu_number(const Cpu *cpu, CpuKey key);
// A key such as call-bytes, as qemu's plugin takes it.
const char *cpu_byte_patterns(Arena *arena, const Cpu *cpu, CpuKey key);
// A list of registers, with r0-3 spelt out as r0 r1 r2 r3.
Strings cpu_registers(Arena *arena, const Cpu *cpu, CpuKey key);
Strings register_names(Arena *arena, const char *list); // the same, of any such list

const char *cpu_role(const Cpu *cpu, Role role); // the register's name; "" if none has that role
// As that, but with the role's own name, such as "pc", where the file gives none.
const char *cpu_role_or_default(const Cpu *cpu, Role role);

// Where the register with that role is in the `core` list; -1 if it is not.
int cpu_register_index(Arena *arena, const Cpu *cpu, Role role);

// The target whose CPU an ELF file is for, `host` before any other; NULL if there is none.
const char *target_for_file(const Suite *suite, const char *path);

#endif
