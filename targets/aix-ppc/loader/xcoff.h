// Reads a 32-bit relocatable XCOFF object from memory. Portable C: every offset is checked, so
// any bytes at all may be given to it.
#ifndef STAND_IN_XCOFF_H
#define STAND_IN_XCOFF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { XCOFF_POSITIVE = 0x00, XCOFF_NEGATIVE = 0x01, XCOFF_BRANCH = 0x1a };

// One of .text, .data and .bss. All zero when the object has no such section.
struct xcoff_section {
    uint32_t address, size;
    const uint8_t *contents; // NULL for .bss
    const uint8_t *relocations;
    uint32_t relocation_count;
};

// Points into the bytes that it was read from.
struct xcoff {
    struct xcoff_section text, data, bss;
    uint32_t size; // every section ends at or below this address
    const uint8_t *symbols;
    uint32_t symbol_count;
    const char *strings;
    uint32_t strings_size;
};

struct xcoff_symbol {
    const char *name; // may point at short_name, so do not copy the structure
    char short_name[9];
    uint32_t value; // at most the object's size, if defined
    uint32_t next;  // the index of the following symbol
    bool defined, external, weak;
};

struct xcoff_relocation {
    uint32_t address; // of a word that lies within the section
    uint32_t symbol;  // less than symbol_count
    uint8_t type;
    bool needed; // false if the word is right wherever the object is loaded
};

// Each of these returns NULL, or a constant phrase that says what is wrong with the object.
const char *xcoff_read(struct xcoff *object, const uint8_t *bytes, size_t size);
const char *xcoff_symbol(const struct xcoff *object, uint32_t index, struct xcoff_symbol *symbol);
const char *xcoff_relocation(const struct xcoff *object, const struct xcoff_section *section,
                             uint32_t index, struct xcoff_relocation *relocation);

#endif
