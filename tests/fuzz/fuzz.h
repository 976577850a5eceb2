// What the libFuzzer targets share. They run in the repository's top folder.
#ifndef FUZZ_H
#define FUZZ_H

#include "evidence/evidence.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline Evidence evidence_for(Arena *arena, const char *cpu)
{
    Settings *settings = arena_alloc(arena, sizeof *settings);
    settings_set(arena, settings, KEY_INSTALLED, ".");
    settings_set(arena, settings, KEY_CPU, cpu);
    return evidence_make(arena, settings, arena_alloc(arena, sizeof(Strings)),
                         route_find("native"));
}

#endif
