// Two sides that disagree on how a value is laid out or passed.
#include "explain/rules.h"

#include "base/elf.h"
#include "base/path.h"
#include "evidence/symbols.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static uint64_t swapped(uint64_t value, size_t size)
{
    uint64_t result = 0;
    for (size_t i = 0; i < size; i++, value >>= 8)
        result = result << 8 | (value & 0xff);
    return result;
}

static bool blame_order(Scene *scene, const char *summary)
{
    return blame(scene, CAUSE_BYTE_ORDER, summary,
                 "this target is %s-endian: store and load whole words, or convert where the bytes "
                 "are written and read",
                 scene->cpu->big_endian ? "big" : "little");
}

static bool is_swapped_at(Scene *scene, uint64_t address)
{
    unsigned char bytes[4];
    if (!is_generated_code(scene, address))
        return false;
    if (!evidence_read(scene->evidence, address, bytes, sizeof bytes))
        return false;
    uint32_t word = (uint32_t)decode_word(bytes, sizeof bytes, scene->cpu->big_endian);
    uint32_t meant = (uint32_t)swapped(word, sizeof word);
    if (!is_first_instruction(scene, meant, 0) || is_first_instruction(scene, word, 0))
        return false;
    const char *text = instruction_for(scene, meant);
    if (text)
        observe(scene, "the word at " HEX " is 0x%08x; with its bytes reversed it is `%s`", address,
                word, text);
    return text != NULL;
}

// A reversed word is often some other instruction, so the fault may come a little later.
bool swapped_instruction(Scene *scene)
{
    enum { LOOK_BACK = 32 };
    bool found = false;
    for (uint64_t back = LOOK_BACK + 4; scene->faulted && back && !found; back -= 4)
        found = is_swapped_at(scene, scene->pc + 4 - back);
    if (!found)
        return false;
    observe_caller(scene);
    return blame_order(scene, "instructions were written in the wrong byte order");
}

bool swapped_pointer(Scene *scene)
{
    const char *base;
    uint64_t address = scene->pc;
    if (!scene->bad_access)
        return false;
    if (!scene->astray) {
        if (!data_address(scene, &address))
            return false;
        // Some CPUs report only the page, or drop the top byte.
        if (operand_address(scene, &base, &address))
            evidence_register(scene->evidence, NULL, base, &address);
    }
    uint64_t meant = swapped(address, scene->cpu->word);
    const Region *region = evidence_region(scene->evidence, meant);
    if (address < NULL_PAGE || evidence_region(scene->evidence, address) || !region ||
        !region->readable || (scene->astray && !region->executable))
        return false;
    // One 32-bit number in a hundred is some address by chance, so ask for more.
    if (scene->cpu->word == 4 && !region->local && meant - scene->sp > 65536)
        return false;
    observe(scene,
            "%s used " HEX ", which is not mapped; with its bytes reversed it is " HEX ", which is",
            fault_place(scene), address, meant);
    return blame_order(scene, "a pointer was read in the wrong byte order");
}

static bool are_swapped(uint64_t a, uint64_t b)
{
    // 1 and 256 differ for many reasons.
    bool telling = a > UINT16_MAX || b > UINT16_MAX || (a & 0xff && b & 0xff);
    for (size_t size = 2; size <= sizeof a && telling && a != b; size *= 2)
        if (swapped(a, size) == b && swapped(b, size) == a)
            return true;
    return false;
}

static bool read_number(const char *word, int base, uint64_t *value)
{
    char *end;
    *value = strtoull(word, &end, starts_with(word, "0x") ? 16 : base);
    return isxdigit((unsigned char)*word) && !*end && (base == 10 || strlen(word) >= 8);
}

static bool read_swapped_pair(const char *first, const char *second, uint64_t *a, uint64_t *b)
{
    for (int base = 10; base <= 16; base += 6) {
        if (!read_number(first, base, a))
            continue;
        if (!read_number(second, base, b))
            continue;
        if (are_swapped(*a, *b))
            return true;
    }
    return false;
}

bool swapped_result(Scene *scene)
{
    enum { WORDS_COMPARED = 64 };
    const char *line =
        line_matching(scene, scene->last_words, "expect|want|should|instead|got|not |!=");
    Strings words = split(scene->arena, scene->faulted ? NULL : line, " \t,;:=!()[]'\".");
    uint64_t a, b;
    // Two numbers can be each other's reverse by chance.
    if (scene->evidence->peer_count && !trait_fits(scene, TRAIT_BYTE_ORDER))
        return false;
    for (size_t i = 0; i < words.count && i < WORDS_COMPARED; i++)
        for (size_t j = 0; j < i; j++)
            if (read_swapped_pair(words.items[j], words.items[i], &a, &b)) {
                observe(scene, "it printed \"%s\"", line);
                observe(scene, HEX " is " HEX " with its bytes reversed", a, b);
                doubt(scene,
                      "find where that value is written with one width and read with another");
                return blame_order(scene, "a value was read in the wrong byte order");
            }
    return false;
}

static bool blame_float_abi(Scene *scene)
{
    return blame(scene, CAUSE_FLOAT_ABI_MISMATCH,
                 "two parts pass floating-point values differently",
                 "build every object and library with the target's own float ABI (-mfloat-abi on "
                 "ARM, -mabi or -mhard-float elsewhere)");
}

bool float_abi_at_build(Scene *scene)
{
    const char *line =
        line_matching(scene, scene->evidence->build_output,
                      "uses VFP register arguments|gnu/stubs-[a-z0-9_]*(soft|hard)\\.h|uses hard "
                      "float.*uses soft "
                      "float|can't link [a-z]+-float modules|different floating-point ABI");
    if (!line)
        return false;
    observe(scene, "the build said \"%s\"", line);
    return blame_float_abi(scene);
}

typedef enum { NO_FLOATS, IN_CORE_REGISTERS, IN_VFP_REGISTERS } FloatAbi;

// Each attribute is a tag and then a number, or for a few tags a string.
static FloatAbi read_attributes(const unsigned char *at, const unsigned char *end)
{
    enum { RAW_NAME = 4, NAME = 5, NUMBER_MODEL = 23, VFP_ARGUMENTS = 28, LAST_LISTED = 32 };
    FloatAbi abi = NO_FLOATS;
    while (end - at >= 2) {
        int tag = *at++;
        if (tag == VFP_ARGUMENTS && *at)
            return *at == 1 ? IN_VFP_REGISTERS : NO_FLOATS;
        if (tag == NUMBER_MODEL && *at)
            abi = IN_CORE_REGISTERS;
        bool is_text = tag == RAW_NAME || tag == NAME || (tag > LAST_LISTED && tag % 2);
        while (at < end && (is_text ? *at : *at & 0x80))
            at++;
        at += at < end;
    }
    return abi;
}

static FloatAbi float_abi(const char *path)
{
    enum { HEADING = 16 }; // the version, a size, "aeabi", the file's tag and a size
    ElfFile file;
    GElf_Shdr header;
    Elf_Scn *section = elf_file_open(path, &file, &(Error){0})
                           ? elf_section(&file, ".ARM.attributes", NULL, &header)
                           : NULL;
    const Elf_Data *data = section ? elf_rawdata(section, NULL) : NULL;
    const unsigned char *bytes = data && data->d_size > HEADING ? data->d_buf : NULL;
    FloatAbi abi = bytes ? read_attributes(bytes + HEADING, bytes + data->d_size) : NO_FLOATS;
    elf_file_close(&file);
    return abi;
}

// The dynamic linker looks only at the header's flags, and loads a library that has none.
bool float_abi_at_run(Scene *scene)
{
    static const char *const places[] = {[IN_CORE_REGISTERS] = "core", [IN_VFP_REGISTERS] = "VFP"};
    FloatAbi own = scene->program && !scene->faulted && !scene->evidence->hung_after
                       ? float_abi(scene->program)
                       : NO_FLOATS;
    for (size_t i = 0; own && i < scene->library_count; i++) {
        const Library *library = &scene->libraries[i];
        FloatAbi other = library->local ? float_abi(library->local) : NO_FLOATS;
        if (!other || other == own)
            continue;
        observe(scene,
                "by their .ARM.attributes, %s passes floats in %s registers, and %s, which "
                "it loaded, in %s registers",
                path_name(scene->program), places[own], library->path, places[other]);
        if (evidence_fails_everywhere(scene->evidence))
            doubt(scene, "check whether a floating-point value passes between the two");
        return blame_float_abi(scene);
    }
    return false;
}
