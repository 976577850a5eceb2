#include "fuzz.h"

#include "base/ini.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Ini ini = {0};
    ini_parse(&arena, "fuzz.ini", copy_bytes(&arena, data, size), &ini, &(Error){0});
    arena_free(&arena);
    return 0;
}
