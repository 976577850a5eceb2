#include "fuzz.h"

#include "targets/aix-ppc/loader/xcoff.h"

#include <string.h>

static volatile size_t sink;

static void read_relocations(const struct xcoff *object, const struct xcoff_section *section)
{
    struct xcoff_relocation relocation;
    for (uint32_t i = 0; i < section->relocation_count; i++)
        if (!xcoff_relocation(object, section, i, &relocation) && relocation.needed)
            sink = section->contents[relocation.address - section->address + 3];
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct xcoff object;
    struct xcoff_symbol symbol;
    if (xcoff_read(&object, data, size))
        return 0;
    for (uint32_t i = 0; !xcoff_symbol(&object, i, &symbol); i = symbol.next)
        sink = strlen(symbol.name);
    read_relocations(&object, &object.text);
    read_relocations(&object, &object.data);
    return 0;
}
