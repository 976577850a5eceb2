#include "evidence/debug_info.h"

#include "base/elf.h"
#include "base/system.h"
#include "evidence/symbols.h"
#include "evidence/tool.h"

#include <ctype.h>
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <stdlib.h>
#include <string.h>

enum { PATIENCE = 30, DEPTH_LIMIT = 100 };

typedef struct {
    ElfFile file;
    Dwarf *dwarf; // NULL if the file has no debugging information
} DebugFile;

static DebugFile debug_open(const char *local)
{
    DebugFile debug = {.file.descriptor = -1};
    if (local && elf_file_open(local, &debug.file, &(Error){0}))
        debug.dwarf = dwarf_begin_elf(debug.file.elf, DWARF_C_READ, NULL);
    return debug;
}

static void debug_close(DebugFile *debug)
{
    dwarf_end(debug->dwarf);
    elf_file_close(&debug->file);
}

// Start with a zeroed `unit`.
static bool next_unit(const DebugFile *debug, Dwarf_Die *unit)
{
    Dwarf_CU *next;
    return dwarf_get_units(debug->dwarf, unit->cu, &next, NULL, NULL, unit, NULL) == 0;
}

// Whether `test` holds for an entry below `parent`, at any depth. It stops at the first.
typedef bool EntryTest(Dwarf_Die *entry, Dwarf_Die *parent, void *context);

static bool any_below(Dwarf_Die *parent, EntryTest *test, void *context, int depth)
{
    Dwarf_Die entry;
    for (int end = dwarf_child(parent, &entry); !end; end = dwarf_siblingof(&entry, &entry))
        if (test(&entry, parent, context) ||
            (depth < DEPTH_LIMIT && any_below(&entry, test, context, depth + 1)))
            return true;
    return false;
}

typedef struct {
    uint64_t address; // in the file
    Dwarf_Die function;
} Place;

static bool holds_place(Dwarf_Die *entry, Dwarf_Die *parent, void *context)
{
    Place *place = context;
    (void)parent;
    place->function = *entry;
    return dwarf_tag(entry) == DW_TAG_subprogram && dwarf_haspc(entry, place->address) > 0;
}

// Sets the function if the compiler made it. Clang writes no index for dwarf_addrdie() to use.
static Origin find_place(const DebugFile *debug, Place *place)
{
    for (Dwarf_Die unit = {0}; next_unit(debug, &unit);) {
        if (dwarf_tag(&unit) != DW_TAG_compile_unit || dwarf_haspc(&unit, place->address) <= 0)
            continue;
        if (dwarf_srclang(&unit) == DW_LANG_Mips_Assembler)
            return ORIGIN_ASSEMBLY;
        return any_below(&unit, holds_place, place, 0) ? ORIGIN_COMPILER : ORIGIN_ASSEMBLY;
    }
    return ORIGIN_UNKNOWN;
}

Origin code_origin(Evidence *evidence, uint64_t address)
{
    const Region *region = evidence_region(evidence, address);
    uint64_t bias;
    if (region && region->is_xcoff)
        return ORIGIN_COMPILER;
    if (!region || !region_bias(region, &bias))
        return ORIGIN_GENERATED;
    DebugFile debug = debug_open(region->local);
    Origin origin = find_place(&debug, &(Place){.address = address - bias});
    debug_close(&debug);
    return origin;
}

// On PowerPC a call's place is the address after the instruction that reloads the TOC.
static bool returns_to(Dwarf_Die *entry, Dwarf_Die *parent, void *address)
{
    Dwarf_Attribute attribute;
    Dwarf_Addr back;
    (void)parent;
    return dwarf_formaddr(dwarf_attr(entry, DW_AT_call_return_pc, &attribute), &back) == 0 &&
           back - *(uint64_t *)address <= 4;
}

bool call_is_inline_assembly(Evidence *evidence, uint64_t return_address)
{
    const Region *region = evidence_region(evidence, return_address);
    uint64_t bias;
    if (!region || region->is_xcoff || !region_bias(region, &bias))
        return false;
    uint64_t back = return_address - bias;
    Place place = {.address = back - 1};
    DebugFile debug = debug_open(region->local);
    bool is_unlisted = find_place(&debug, &place) == ORIGIN_COMPILER &&
                       dwarf_hasattr(&place.function, DW_AT_call_all_calls) &&
                       !any_below(&place.function, returns_to, &back, 0);
    debug_close(&debug);
    return is_unlisted;
}

static bool is_global_in_register(Dwarf_Die *entry, Dwarf_Die *parent, void *number)
{
    Dwarf_Attribute location;
    Dwarf_Op *steps;
    size_t count;
    return dwarf_tag(parent) == DW_TAG_compile_unit && dwarf_tag(entry) == DW_TAG_variable &&
           dwarf_attr(entry, DW_AT_location, &location) &&
           dwarf_getlocation(&location, &steps, &count) == 0 && count &&
           steps->atom - DW_OP_reg0 == *(long *)number;
}

bool file_reserves_register(const char *local, const char *name)
{
    if (!strchr("rx", *name) || !isdigit((unsigned char)name[1]))
        return false;
    long number = strtol(name + 1, NULL, 10);
    DebugFile debug = debug_open(local);
    bool found = false;
    for (Dwarf_Die unit = {0}; !found && next_unit(&debug, &unit);)
        found = any_below(&unit, is_global_in_register, &number, DEPTH_LIMIT);
    debug_close(&debug);
    return found;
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

typedef struct {
    Strings defined, called; // the variadic functions, and all that a call names
    bool lists_calls, has_variadic_type;
} Functions;

static void add_name(Strings *names, Dwarf_Die *entry)
{
    if (dwarf_diename(entry))
        strings_add(names, copy(names->arena, dwarf_diename(entry)));
}

static bool note_function(Dwarf_Die *entry, Dwarf_Die *parent, void *context)
{
    Functions *functions = context;
    Dwarf_Attribute attribute;
    Dwarf_Die callee;
    if (dwarf_hasattr(entry, DW_AT_call_all_calls) ||
        dwarf_hasattr(entry, DW_AT_call_all_tail_calls))
        functions->lists_calls = true;
    if (dwarf_formref_die(dwarf_attr(entry, DW_AT_call_origin, &attribute), &callee))
        add_name(&functions->called, &callee);
    if (dwarf_tag(entry) != DW_TAG_unspecified_parameters ||
        !dwarf_hasattr(parent, DW_AT_prototyped))
        return false;
    if (dwarf_tag(parent) == DW_TAG_subroutine_type)
        functions->has_variadic_type = true;
    else if (dwarf_hasattr(parent, DW_AT_low_pc))
        add_name(&functions->defined, parent);
    return false;
}

// A function of the program's own that no call names can only be reached through a pointer.
static void find_own_pointers(Evidence *evidence, const DebugFile *debug)
{
    Functions functions = {.defined.arena = evidence->arena, .called.arena = evidence->arena};
    for (Dwarf_Die unit = {0}; next_unit(debug, &unit);)
        any_below(&unit, note_function, &functions, 0);
    evidence->has_variadic_type = functions.has_variadic_type;
    for (size_t i = 0; i < functions.defined.count && functions.lists_calls; i++)
        if (!strings_have(&functions.called, functions.defined.items[i]))
            strings_add_once(&evidence->variadic_pointers, functions.defined.items[i]);
}

void find_variadic_pointers(Evidence *evidence)
{
    const char *program = evidence_program(evidence);
    DebugFile debug = debug_open(program);
    if (!next_unit(&debug, &(Dwarf_Die){0})) {
        debug_close(&debug);
        return;
    }
    find_imported_pointers(evidence, program);
    find_own_pointers(evidence, &debug);
    debug_close(&debug);
    for (size_t i = 0; i < evidence->symbols_found.count; i++)
        if (is_variadic_in_libc(evidence->symbols_found.items[i]))
            strings_add_once(&evidence->variadic_pointers, evidence->symbols_found.items[i]);
}

// The types of the system's headers do not count.
static bool note_construct(Dwarf_Die *entry, Dwarf_Die *parent, void *constructs)
{
    const char *file = dwarf_decl_file(entry), *name = dwarf_diename(entry);
    Dwarf_Attribute attribute;
    Dwarf_Die type;
    (void)parent;
    if (!file || system_provides(file))
        return false;
    if (dwarf_hasattr(entry, DW_AT_bit_size))
        strings_add_once(constructs, "bit-fields");
    if (dwarf_tag(entry) == DW_TAG_union_type)
        strings_add_once(constructs, "unions");
    if (dwarf_formref_die(dwarf_attr(entry, DW_AT_type, &attribute), &type) &&
        dwarf_peel_type(&type, &type) == 0)
        name = dwarf_diename(&type);
    if (equal(name, "float") || equal(name, "double"))
        strings_add_once(constructs, "reals");
    if (equal(name, "long double"))
        strings_add_once(constructs, "long-double");
    return false;
}

Strings program_constructs(const Evidence *evidence)
{
    Strings constructs = {.arena = evidence->arena};
    DebugFile debug = debug_open(evidence_program(evidence));
    for (Dwarf_Die unit = {0}; next_unit(&debug, &unit);)
        any_below(&unit, note_construct, &constructs, 0);
    debug_close(&debug);
    return constructs;
}
