#include "xcoff.h"

#include <string.h>

enum { MAGIC = 0x01df, LARGEST_IMAGE = 1 << 30 };
enum { HEADER_SIZE = 20, SECTION_SIZE = 40, SYMBOL_SIZE = 18, RELOCATION_SIZE = 10 };
enum { SECTION_TEXT = 0x20, SECTION_DATA = 0x40, SECTION_BSS = 0x80 };
enum { CLASS_EXTERNAL = 2, CLASS_HIDDEN = 107, CLASS_WEAK = 111 };
enum { TOC_OFFSET = 0x03, KEEP_ALIVE = 0x0f, TOC_OFFSET_HIGH = 0x30, TOC_OFFSET_LOW = 0x31 };

static uint32_t half(const uint8_t *bytes)
{
    return (uint32_t)bytes[0] << 8 | bytes[1];
}

static uint32_t word(const uint8_t *bytes)
{
    return half(bytes) << 16 | half(bytes + 2);
}

static bool fits(uint64_t offset, uint64_t length, uint64_t size)
{
    return offset <= size && length <= size - offset;
}

static const char *read_section(struct xcoff *object, const uint8_t *header, const uint8_t *bytes,
                                size_t size)
{
    uint32_t kind = half(header + 38);
    struct xcoff_section *section = &object->bss;
    if (kind == SECTION_TEXT)
        section = &object->text;
    else if (kind == SECTION_DATA)
        section = &object->data;
    else if (kind != SECTION_BSS)
        return NULL;

    *section = (struct xcoff_section){.address = word(header + 12), .size = word(header + 16)};
    if (!fits(section->address, section->size, LARGEST_IMAGE))
        return "a section is too large";
    if (section->address + section->size > object->size)
        object->size = section->address + section->size;
    if (kind == SECTION_BSS)
        return NULL;

    section->relocation_count = half(header + 32);
    if (!fits(word(header + 20), section->size, size) ||
        !fits(word(header + 24), (uint64_t)section->relocation_count * RELOCATION_SIZE, size))
        return "a section runs past the end of the file";
    section->contents = bytes + word(header + 20);
    section->relocations = bytes + word(header + 24);
    return NULL;
}

static const char *read_symbol_table(struct xcoff *object, const uint8_t *bytes, size_t size)
{
    object->symbol_count = word(bytes + 12);
    uint64_t start = word(bytes + 8), length = (uint64_t)object->symbol_count * SYMBOL_SIZE;
    if (!fits(start, length + 4, size))
        return "the symbol table runs past the end of the file";
    object->symbols = bytes + start;
    object->strings = (const char *)object->symbols + length;
    object->strings_size = word(object->symbols + length);
    if (!fits(start + length, object->strings_size, size))
        return "the string table runs past the end of the file";
    return NULL;
}

const char *xcoff_read(struct xcoff *object, const uint8_t *bytes, size_t size)
{
    *object = (struct xcoff){0};
    if (size < HEADER_SIZE || half(bytes) != MAGIC)
        return "not a 32-bit XCOFF object (bad magic number)";
    size_t count = half(bytes + 2), start = HEADER_SIZE + half(bytes + 16);
    if (!fits(start, count * SECTION_SIZE, size))
        return "the section headers run past the end of the file";
    for (size_t index = 0; index < count; index++) {
        const char *problem =
            read_section(object, bytes + start + index * SECTION_SIZE, bytes, size);
        if (problem)
            return problem;
    }
    return read_symbol_table(object, bytes, size);
}

const char *xcoff_symbol(const struct xcoff *object, uint32_t index, struct xcoff_symbol *symbol)
{
    if (index >= object->symbol_count)
        return "a symbol's index is out of range";
    const uint8_t *entry = object->symbols + (size_t)index * SYMBOL_SIZE;
    *symbol = (struct xcoff_symbol){.name = symbol->short_name, .next = index + 1 + entry[17]};
    symbol->weak = entry[16] == CLASS_WEAK;
    symbol->external = symbol->weak || entry[16] == CLASS_EXTERNAL;
    if (!symbol->external && entry[16] != CLASS_HIDDEN)
        return NULL;

    symbol->value = word(entry + 8);
    symbol->defined = half(entry + 12) != 0;
    if (symbol->defined && symbol->value > object->size)
        return "a symbol lies outside the sections";
    if (word(entry) != 0) {
        memcpy(symbol->short_name, entry, sizeof symbol->short_name - 1);
        return NULL;
    }
    uint32_t offset = word(entry + 4);
    if (offset >= object->strings_size ||
        !memchr(object->strings + offset, 0, object->strings_size - offset))
        return "a symbol's name lies outside the string table";
    symbol->name = object->strings + offset;
    return NULL;
}

const char *xcoff_relocation(const struct xcoff *object, const struct xcoff_section *section,
                             uint32_t index, struct xcoff_relocation *relocation)
{
    if (index >= section->relocation_count)
        return "a relocation's index is out of range";
    const uint8_t *entry = section->relocations + (size_t)index * RELOCATION_SIZE;
    *relocation = (struct xcoff_relocation){word(entry), word(entry + 4), entry[9], false};
    switch (relocation->type) {
    case TOC_OFFSET:
    case TOC_OFFSET_HIGH:
    case TOC_OFFSET_LOW:
    case KEEP_ALIVE:
        return NULL;
    case XCOFF_POSITIVE:
    case XCOFF_NEGATIVE:
    case XCOFF_BRANCH:
        break;
    default:
        return "a relocation has an unknown type";
    }
    if (relocation->symbol >= object->symbol_count)
        return "a relocation names no symbol";
    if (relocation->address < section->address ||
        !fits(relocation->address - section->address, 4, section->size))
        return "a relocation lies outside its section";
    relocation->needed = true;
    return NULL;
}
