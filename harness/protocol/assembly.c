#include "protocol/assembly.h"

#include "base/elf.h"

#include <string.h>

enum { MODULE, TYPE_REF, TYPE_DEF, FIELD = 4, METHOD = 6, PARAMETER = 8 };
enum { MODULE_REF = 0x1a, TYPE_SPEC, ASSEMBLY_REF = 0x23, TABLE_COUNT = 64 };

typedef struct {
    const char *bytes;
    size_t size;
} Image;

static size_t word_at(Image image, size_t at, size_t width)
{
    return at + width <= image.size ? decode_word(image.bytes + at, width, false) : 0;
}

// Where the stream of that name starts; 0 if there is none.
static size_t find_stream(Image image, const char *name)
{
    size_t root = 0;
    while (root < image.size && !starts_with(image.bytes + root, "BSJB\1"))
        root++;
    size_t at = root + 20 + word_at(image, root + 12, 4);
    for (size_t left = word_at(image, at - 2, 2); left-- && at + 8 < image.size;) {
        if (equal(image.bytes + at + 8, name))
            return root + word_at(image, at, 4);
        at += 8 + (strlen(image.bytes + at + 8) + 4) / 4 * 4;
    }
    return 0;
}

// Of an index into tables of these many rows, joined by |, after `tag_bits` that say which table.
static size_t index_width(size_t rows, int tag_bits)
{
    return rows >> (16 - tag_bits) ? 4 : 2;
}

Strings assembly_methods(Arena *arena, const char *bytes, size_t size)
{
    Image image = {bytes, size};
    Strings names = {.arena = arena};
    size_t tables = find_stream(image, "#~"), strings = find_stream(image, "#Strings");
    if (!tables || !strings)
        return names;
    size_t rows[TABLE_COUNT] = {0}, at = tables + 24, wide = word_at(image, tables + 6, 1);
    for (size_t table = 0; table < TABLE_COUNT; table++)
        if (word_at(image, tables + 8 + table / 8, 1) >> table % 8 & 1) {
            rows[table] = word_at(image, at, 4);
            at += 4;
        }
    size_t string = wide & 1 ? 4 : 2, guid = wide & 2 ? 4 : 2, blob = wide & 4 ? 4 : 2;
    size_t scope = index_width(rows[MODULE_REF] | rows[ASSEMBLY_REF] | rows[TYPE_REF], 2);
    size_t base = index_width(rows[TYPE_DEF] | rows[TYPE_REF] | rows[TYPE_SPEC], 2);
    at += rows[MODULE] * (2 + string + 3 * guid);
    at += rows[TYPE_REF] * (scope + 2 * string);
    at += rows[TYPE_DEF] *
          (4 + 2 * string + base + index_width(rows[FIELD], 0) + index_width(rows[METHOD], 0));
    at += rows[FIELD] * (2 + string + blob);
    for (size_t row = 0; row < rows[METHOD] && at < size; row++) {
        size_t name = strings + word_at(image, at + 8, string);
        strings_add(&names, name < size ? bytes + name : "");
        at += 8 + string + blob + index_width(rows[PARAMETER], 0);
    }
    return names;
}
