#include "evidence/traits.h"

enum { USUAL_PAGE = 4096 };

static const char *libc_of(const Strings *features, const char *os)
{
    if (strings_have(features, "musl"))
        return "musl";
    return equal(os, "linux") ? "glibc" : os;
}

Traits traits_make(Arena *arena, const Settings *settings, const Strings *features,
                   const Route *route, size_t page_size)
{
    Cpu cpu;
    cpu_load(arena, settings, &cpu);
    const char *os = settings_get(arena, settings, KEY_OS);
    if (!page_size)
        page_size = (size_t)cpu_number(&cpu, CPU_PAGE_SIZE);
    Traits traits = {.machine = cpu_number(&cpu, CPU_ELF_MACHINE), .cpu = cpu};
    traits.of[TRAIT_BYTE_ORDER] = cpu.big_endian ? "is big-endian" : "is little-endian";
    traits.of[TRAIT_LOW_HALF] = cpu.big_endian && cpu.word == 8
                                    ? "is big-endian with 64-bit words"
                                    : "keeps a word's low 32 bits at the word's own address";
    traits.of[TRAIT_WORD_SIZE] = format(arena, "has %zu-bit words", 8 * cpu.word);
    traits.of[TRAIT_PAGE_SIZE] =
        format(arena, "has pages of %zu bytes", page_size ? page_size : USUAL_PAGE);
    traits.of[TRAIT_LIBC] = format(arena, "has the C library of %s", libc_of(features, os));
    traits.of[TRAIT_DIVISION] = *cpu_get(&cpu, CPU_QUIET_DIVISION) ? "lets a division by zero pass"
                                                                   : "traps a division by zero";
    traits.of[TRAIT_WIDENING] = *cpu_get(&cpu, CPU_CALLER_WIDENS)
                                    ? "expects a 32-bit argument to be widened to 64 bits"
                                    : "takes a 32-bit argument as it is";
    traits.of[TRAIT_DESCRIPTORS] =
        strings_have(features, "descriptors") ? "has function descriptors" : "has no descriptors";
    traits.of[TRAIT_OS] = format(arena, "runs %s", os);
    traits.of[TRAIT_EMULATION] = route->is_emulated ? "runs under qemu-user" : "has its own kernel";
    return traits;
}

size_t traits_distance(const Traits *a, const Traits *b)
{
    size_t distance = 0;
    for (Trait trait = 0; trait < TRAIT_COUNT; trait++)
        distance += !equal(a->of[trait], b->of[trait]);
    return distance;
}
