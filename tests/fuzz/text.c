#include "fuzz.h"

#include "evidence/read_text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Evidence evidence = evidence_for(&arena, size % 2 ? "ppc" : "x86_64");
    text_read(&evidence, (const char *)data, size, &(Error){0});
    arena_free(&arena);
    return 0;
}
