#include "fuzz.h"

#include "route/frame.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Text buffer = {.arena = &arena};
    Frame frame;
    text_add_bytes(&buffer, data, size);
    while (frame_take(&buffer, &frame) == FRAME_TAKEN)
        continue;
    arena_free(&arena);
    return 0;
}
