// What a cross compiler says of its target, before there is a target.ini to run anything with.
#ifndef SUITE_COMPILER_FACTS_H
#define SUITE_COMPILER_FACTS_H

#include "base/text.h"

typedef struct {
    Strings features; // of big-endian, descriptors and thumb
    int bits, elf_machine;
} CompilerFacts;

// False if the compiler is not there, or makes no ELF file.
bool compiler_facts_find(Arena *arena, const char *compiler, CompilerFacts *facts);

#endif
