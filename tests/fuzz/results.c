#include "fuzz.h"

#include "results/results.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Results results = {.arena = &arena};
    const Result *result = results_add(&results, copy_bytes(&arena, data, size), &(Error){0});
    if (result)
        json_decref(result_details(result));
    results_free(&results);
    arena_free(&arena);
    return 0;
}
