#include "evidence/debug_info.h"

#include "base/system.h"
#include "evidence/debug_file.h"
#include "evidence/symbols.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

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
static Author find_place(const DebugFile *debug, Place *place)
{
    for (Dwarf_Die unit = {0}; debug_next_unit(debug, &unit);) {
        if (dwarf_tag(&unit) != DW_TAG_compile_unit || dwarf_haspc(&unit, place->address) <= 0)
            continue;
        if (dwarf_srclang(&unit) == DW_LANG_Mips_Assembler)
            return AUTHOR_ASSEMBLY;
        return debug_any_below(&unit, holds_place, place, 0) ? AUTHOR_COMPILER : AUTHOR_ASSEMBLY;
    }
    return AUTHOR_UNKNOWN;
}

Author code_author(Evidence *evidence, uint64_t address)
{
    const Region *region = evidence_region(evidence, address);
    uint64_t bias;
    if (region && region->is_xcoff)
        return AUTHOR_COMPILER;
    if (!region || !region_bias(region, &bias))
        return AUTHOR_GENERATED;
    DebugFile debug = debug_open(region->local);
    Author author = find_place(&debug, &(Place){.address = address - bias});
    debug_close(&debug);
    return author;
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
    bool is_unlisted = find_place(&debug, &place) == AUTHOR_COMPILER &&
                       dwarf_hasattr(&place.function, DW_AT_call_all_calls) &&
                       !debug_any_below(&place.function, returns_to, &back, 0);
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
    for (Dwarf_Die unit = {0}; !found && debug_next_unit(&debug, &unit);)
        found = debug_any_below(&unit, is_global_in_register, &number, DEBUG_DEPTH_LIMIT);
    debug_close(&debug);
    return found;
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
    for (Dwarf_Die unit = {0}; debug_next_unit(&debug, &unit);)
        debug_any_below(&unit, note_construct, &constructs, 0);
    debug_close(&debug);
    return constructs;
}
