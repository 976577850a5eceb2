// Gives the XCOFF reader seeded corruptions of an object. Built with AddressSanitizer.
#include "../../targets/aix-ppc/loader/xcoff.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 20000 };

static bool section_is_sound(const struct xcoff *object, const struct xcoff_section *section)
{
    static volatile uint8_t last_byte;
    if (section->size)
        last_byte += section->contents[section->size - 1];
    for (uint32_t index = 0; index < section->relocation_count; index++) {
        struct xcoff_relocation relocation;
        if (xcoff_relocation(object, section, index, &relocation))
            return false;
        assert(!relocation.needed || (uint64_t)relocation.address + 4 <= object->size);
    }
    return true;
}

static bool is_sound(const uint8_t *bytes, size_t size)
{
    struct xcoff object;
    struct xcoff_symbol symbol;
    if (xcoff_read(&object, bytes, size))
        return false;
    for (uint32_t index = 0; index < object.symbol_count; index = symbol.next) {
        if (xcoff_symbol(&object, index, &symbol))
            return false;
        assert(strlen(symbol.name) < size);
    }
    return section_is_sound(&object, &object.text) && section_is_sound(&object, &object.data);
}

static size_t below(size_t limit)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1;
    return (state >> 33) % limit;
}

int main(void)
{
    static uint8_t original[1 << 16];
    size_t size = fread(original, 1, sizeof original, stdin), refused = 0;
    assert(size > 0 && is_sound(original, size));
    for (int round = 0; round < ROUNDS; round++) {
        size_t length = round % 8 ? size : 1 + below(size);
        uint8_t *bytes = malloc(length);
        memcpy(bytes, original, length);
        for (int change = 0; change < 4; change++)
            bytes[below(round % 2 && length > 160 ? 160 : length)] = below(256);
        refused += !is_sound(bytes, length);
        free(bytes);
    }
    printf("%zu\n", refused);
    return 0;
}
