#include "evidence/debug_info.h"

#include "base/elf.h"
#include "evidence/symbols.h"
#include "evidence/tool.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { PATIENCE = 30 };

static bool has_debug_info(const char *local)
{
    ElfFile file;
    GElf_Shdr header;
    bool has = elf_file_open(local, &file, &(Error){0}) &&
               elf_section(&file, ".debug_info", NULL, &header);
    elf_file_close(&file);
    return has;
}

// Each entry of the dump, with its attributes, as one string.
static Strings dump(Evidence *evidence, const char *local, const char *const *options)
{
    Arena *arena = evidence->arena;
    Strings argv = {.arena = arena}, entries = {.arena = arena};
    const char *tool =
        local && has_debug_info(local) ? tool_find(evidence, "llvm-dwarfdump") : NULL;
    if (!tool)
        return entries;
    strings_add(&argv, tool);
    strings_add_all(&argv, options);
    strings_add(&argv, local);
    char *text = copy(arena, tool_output(evidence, argv.items, PATIENCE));
    for (char *end; text && (end = strstr(text, "\n\n")); text = end + 2) {
        *end = '\0';
        strings_add(&entries, text);
    }
    if (text)
        strings_add(&entries, text);
    return entries;
}

static const char *entry_with(const Strings *entries, const char *text)
{
    for (size_t i = 0; i < entries->count; i++)
        if (strstr(entries->items[i], text))
            return entries->items[i];
    return NULL;
}

// What stands in the brackets after an attribute; "" if the entry lacks it.
static const char *attribute(Arena *arena, const char *entry, const char *name)
{
    const char *at = strstr(entry, name), *value = at ? strchr(at, '(') : NULL;
    return value ? copy_bytes(arena, value + 1, strcspn(value + 1, ")\n")) : "";
}

static const char *quoted(Arena *arena, const char *text)
{
    const char *start = strchr(text, '"');
    return start ? copy_bytes(arena, start + 1, strcspn(start + 1, "\"")) : "";
}

// The compilation unit at an address, and the function if there is one.
static Strings look_up(Evidence *evidence, const Region *region, uint64_t in_file)
{
    return dump(evidence, region->local,
                WORDS(format(evidence->arena, "--lookup=0x%" PRIx64, in_file), "--show-parents"));
}

Origin code_origin(Evidence *evidence, uint64_t address)
{
    const Region *region = evidence_region(evidence, address);
    uint64_t bias;
    if (region && region->is_xcoff)
        return ORIGIN_COMPILER;
    if (!region || !region_bias(region, &bias))
        return ORIGIN_GENERATED;
    Strings entries = look_up(evidence, region, address - bias);
    if (!entry_with(&entries, "DW_TAG_compile_unit"))
        return ORIGIN_UNKNOWN;
    if (entry_with(&entries, "DW_LANG_Mips_Assembler") ||
        !entry_with(&entries, "DW_TAG_subprogram"))
        return ORIGIN_ASSEMBLY;
    return ORIGIN_COMPILER;
}

bool call_is_inline_assembly(Evidence *evidence, uint64_t return_address)
{
    Arena *arena = evidence->arena;
    const Region *region = evidence_region(evidence, return_address);
    uint64_t bias;
    if (!region || region->is_xcoff || !region_bias(region, &bias))
        return false;
    Strings entries = look_up(evidence, region, return_address - bias - 1);
    const char *function = entry_with(&entries, "DW_AT_call_all_calls");
    if (!function)
        return false;
    const char *option = format(arena, "--debug-info=0x%llx", strtoull(function, NULL, 16));
    entries = dump(evidence, region->local, WORDS(option, "--show-children"));
    for (size_t i = 0; i < entries.count; i++) {
        const char *place = attribute(arena, entries.items[i], "DW_AT_call_return_pc");
        // On PowerPC it is the address after the instruction that reloads the TOC.
        if (strtoull(place, NULL, 16) - (return_address - bias) <= 4)
            return false;
    }
    return true;
}

// Whether the entry is a child of its compilation unit.
static bool is_outermost(const char *entry, const char *tag)
{
    return strstr(entry, tag) == entry + strlen("0x00000000:   ");
}

bool file_reserves_register(Evidence *evidence, const char *local, const char *name)
{
    Arena *arena = evidence->arena;
    Strings entries = dump(evidence, local, WORDS("--debug-info", "--recurse-depth=1"));
    const char *operation = format(arena, "DW_OP_reg%s", name + 1);
    for (size_t i = 0; i < entries.count && strchr("rx", *name); i++) {
        Strings place = split_words(arena, attribute(arena, entries.items[i], "DW_AT_location"));
        if (is_outermost(entries.items[i], "DW_TAG_variable") && place.count &&
            equal(place.items[0], operation))
            return true;
    }
    return false;
}

static bool is_variadic_in_libc(const char *name)
{
    return (ends_with(name, "printf") || ends_with(name, "scanf")) && *name != 'v' &&
           !strstr(name, "_v");
}

// A function of a library's that is only called gets no relocation but that of its stub.
static void find_imported_pointers(Evidence *evidence, const char *program)
{
    const char *tool = tool_find(evidence, "llvm-readelf");
    const char *output = tool ? tool_output(evidence, WORDS(tool, "-r", program), PATIENCE) : NULL;
    Strings lines = split(evidence->arena, output, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        Strings words = split(evidence->arena, lines.items[i], " @");
        if (words.count > 4 && !strstr(words.items[2], "_SLOT") &&
            is_variadic_in_libc(words.items[4]))
            strings_add_once(&evidence->variadic_pointers, words.items[4]);
    }
}

// A function of the program's own that no call names can only be reached through a pointer.
static void find_own_pointers(Evidence *evidence, const char *program)
{
    Arena *arena = evidence->arena;
    Strings entries = dump(evidence, program, WORDS("--debug-info"));
    Strings defined = {.arena = arena}, called = {.arena = arena};
    const char *owner = "";
    for (size_t i = 0; i < entries.count; i++) {
        const char *entry = entries.items[i];
        if (is_outermost(entry, "DW_TAG_"))
            owner = entry;
        if (strstr(entry, "DW_AT_call_origin"))
            strings_add(&called, quoted(arena, attribute(arena, entry, "DW_AT_call_origin")));
        if (!strstr(entry, "DW_TAG_unspecified_parameters") || !strstr(owner, "DW_AT_prototyped"))
            continue;
        if (strstr(owner, "DW_TAG_subroutine_type"))
            evidence->has_variadic_type = true;
        else if (strstr(owner, "DW_AT_low_pc"))
            strings_add(&defined, quoted(arena, attribute(arena, owner, "DW_AT_name")));
    }
    for (size_t i = 0; i < defined.count && entry_with(&entries, "DW_AT_call_all_"); i++)
        if (!strings_have(&called, defined.items[i]))
            strings_add_once(&evidence->variadic_pointers, defined.items[i]);
}

void find_variadic_pointers(Evidence *evidence)
{
    const char *program = evidence_program(evidence);
    if (!program || !has_debug_info(program))
        return;
    find_imported_pointers(evidence, program);
    find_own_pointers(evidence, program);
    for (size_t i = 0; i < evidence->symbols_found.count; i++)
        if (is_variadic_in_libc(evidence->symbols_found.items[i]))
            strings_add_once(&evidence->variadic_pointers, evidence->symbols_found.items[i]);
}
