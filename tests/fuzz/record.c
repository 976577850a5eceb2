#include "fuzz.h"

#include "evidence/record.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Evidence evidence = evidence_for(&arena, "arm");
    long ordinal = record_read(&evidence, copy_bytes(&arena, data, size), size % 2);
    calls_read(&evidence, copy_bytes(&arena, data, size), ordinal);
    arena_free(&arena);
    return 0;
}
