// The ways in which targets differ that can make one program pass on some and fail on others.
#ifndef EVIDENCE_TRAITS_H
#define EVIDENCE_TRAITS_H

#include "evidence/cpu.h"
#include "suite/routes.h"

typedef enum {
    TRAIT_BYTE_ORDER,
    TRAIT_LOW_HALF, // whether an int that is stored in a word lies at the word's own address
    TRAIT_WORD_SIZE,
    TRAIT_PAGE_SIZE,
    TRAIT_LIBC,
    TRAIT_DIVISION,
    TRAIT_WIDENING,
    TRAIT_DESCRIPTORS,
    TRAIT_OS,
    TRAIT_EMULATION,
    TRAIT_COUNT
} Trait;

typedef struct {
    const char *of[TRAIT_COUNT]; // each ends the sentence "the target ...", as "is big-endian" does
    long machine;                // the CPU's number in ELF; 0 if the target has no register data
    Cpu cpu;
} Traits;

// `page_size` is 0 unless it has been measured.
Traits traits_make(Arena *arena, const Settings *settings, const Strings *features,
                   const Route *route, size_t page_size);

size_t traits_distance(const Traits *a, const Traits *b); // in how many they differ

#endif
