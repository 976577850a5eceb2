#include "evidence/signatures.h"

#include "evidence/debug_file.h"
#include "evidence/tool.h"

#include <string.h>

enum { PATIENCE = 30, MOST_MEMBERS = 256, MOST_SIGNATURES = 2000, NESTING_LIMIT = 16 };

typedef struct {
    Arena *arena;
    CallTypes types;
    Strings called;
    bool lists_calls;
} Reader;

static bool follow(Dwarf_Die *entry, unsigned name, Dwarf_Die *other)
{
    Dwarf_Attribute attribute;
    return dwarf_formref_die(dwarf_attr_integrate(entry, name, &attribute), other) != NULL;
}

static const char *name_of_type(Arena *arena, Dwarf_Die *user, int depth)
{
    Dwarf_Die type;
    if (!follow(user, DW_AT_type, &type) || depth > NESTING_LIMIT)
        return "void";
    const char *name = dwarf_diename(&type);
    switch (dwarf_tag(&type)) {
    case DW_TAG_pointer_type:
        return format(arena, "%s *", name_of_type(arena, &type, depth + 1));
    case DW_TAG_structure_type:
        return format(arena, "struct %s", name ? name : "{...}");
    case DW_TAG_union_type:
        return format(arena, "union %s", name ? name : "{...}");
    case DW_TAG_subroutine_type:
        return "function";
    default:
        return name ? copy(arena, name) : name_of_type(arena, &type, depth + 1);
    }
}

// Only its names tell whether an integer's size goes with the target's.
static bool is_word_sized(Dwarf_Die type)
{
    for (int depth = 0; depth < NESTING_LIMIT; depth++) {
        const char *name = dwarf_diename(&type) ? dwarf_diename(&type) : "";
        if (dwarf_tag(&type) == DW_TAG_pointer_type || ends_with(name, "intptr_t") ||
            equal(name, "size_t") || equal(name, "ssize_t") || equal(name, "ptrdiff_t"))
            return true;
        if (ends_with(name, "64_t") || ends_with(name, "32_t") || ends_with(name, "intmax_t"))
            return false;
        if (dwarf_tag(&type) == DW_TAG_base_type)
            return strstr(name, "long") && !strstr(name, "long long");
        if (!follow(&type, DW_AT_type, &type))
            break;
    }
    return false;
}

static bool add_scalar(Arena *arena, Dwarf_Die *named, Dwarf_Die *plain, Type *type)
{
    Dwarf_Attribute attribute;
    Dwarf_Word encoding = 0, size = 0;
    dwarf_formudata(dwarf_attr(plain, DW_AT_encoding, &attribute), &encoding);
    dwarf_aggregate_size(plain, &size);
    if (!size || size > sizeof(uint64_t) || encoding == DW_ATE_complex_float ||
        type->member_count == MOST_MEMBERS)
        return false;
    *APPEND(arena, type->members, type->member_count) =
        (Scalar){encoding == DW_ATE_float, is_word_sized(*named) ? 0 : size};
    return true;
}

// Adds the scalars in the type that `user` has. A small union counts as an integer.
static bool add_members(Arena *arena, Dwarf_Die *user, Type *type, int depth)
{
    Dwarf_Die named, plain, part;
    Dwarf_Word whole, each;
    if (!follow(user, DW_AT_type, &named))
        return true;
    if (depth > NESTING_LIMIT || dwarf_peel_type(&named, &plain) ||
        dwarf_hasattr(user, DW_AT_bit_size) || dwarf_hasattr(&plain, DW_AT_GNU_vector))
        return false;
    bool is_whole = true;
    switch (dwarf_tag(&plain)) {
    case DW_TAG_structure_type:
        type->is_struct = true;
        for (int end = dwarf_child(&plain, &part); !end; end = dwarf_siblingof(&part, &part))
            if (dwarf_tag(&part) == DW_TAG_member && is_whole)
                is_whole = add_members(arena, &part, type, depth + 1);
        return is_whole && type->member_count;
    case DW_TAG_array_type:
        if (!follow(&plain, DW_AT_type, &part) || dwarf_aggregate_size(&plain, &whole) ||
            dwarf_aggregate_size(&part, &each) || !each)
            return false;
        for (Dwarf_Word i = 0; i < whole / each && is_whole; i++)
            is_whole = add_members(arena, &plain, type, depth + 1);
        return is_whole;
    case DW_TAG_union_type:
        type->is_struct = true;
        return add_scalar(arena, &named, &plain, type);
    default:
        return add_scalar(arena, &named, &plain, type);
    }
}

static Type read_type(Arena *arena, Dwarf_Die *user, Signature *signature)
{
    Type type = {.name = name_of_type(arena, user, 0)};
    if (!add_members(arena, user, &type, 0))
        signature->is_odd = true;
    return type;
}

// The entry of a function that is also inlined leaves its type to another.
static void add_signature(Arena *arena, Dwarf_Die function, Signatures *list)
{
    Dwarf_Die part;
    if (list->count == MOST_SIGNATURES)
        return;
    if (follow(&function, DW_AT_abstract_origin, &part))
        function = part;
    const char *name = dwarf_diename(&function);
    Signature signature = {name ? copy(arena, name) : NULL,
                           .is_prototyped = dwarf_hasattr(&function, DW_AT_prototyped),
                           .is_external = dwarf_hasattr(&function, DW_AT_external)};
    signature.result = read_type(arena, &function, &signature);
    for (int end = dwarf_child(&function, &part); !end; end = dwarf_siblingof(&part, &part)) {
        if (dwarf_tag(&part) == DW_TAG_unspecified_parameters)
            signature.is_variadic = signature.is_prototyped;
        if (dwarf_tag(&part) != DW_TAG_formal_parameter)
            continue;
        Type type = read_type(arena, &part, &signature);
        *APPEND(arena, signature.parameters, signature.parameter_count) = type;
    }
    if (name || dwarf_tag(&function) == DW_TAG_subroutine_type)
        *APPEND(arena, list->items, list->count) = signature;
}

static void note_call(Reader *reader, Dwarf_Die *call)
{
    Dwarf_Die callee;
    if (!follow(call, DW_AT_call_origin, &callee) && !follow(call, DW_AT_abstract_origin, &callee))
        reader->types.may_call_pointers = true;
    else if (dwarf_diename(&callee))
        strings_add_once(&reader->called, copy(reader->arena, dwarf_diename(&callee)));
}

// The linker gives a function that it has dropped the address 0.
static void note_function(Reader *reader, Dwarf_Die *function)
{
    Dwarf_Addr start = 0;
    if (dwarf_hasattr(function, DW_AT_call_all_calls) ||
        dwarf_hasattr(function, DW_AT_GNU_all_call_sites))
        reader->lists_calls = true;
    if (dwarf_hasattr(function, DW_AT_declaration))
        add_signature(reader->arena, *function, &reader->types.declared);
    else if (dwarf_lowpc(function, &start) == 0 && start > 1)
        add_signature(reader->arena, *function, &reader->types.defined);
}

static bool note_entry(Dwarf_Die *entry, Dwarf_Die *parent, void *context)
{
    Reader *reader = context;
    int tag = dwarf_tag(entry);
    (void)parent;
    if (tag == DW_TAG_call_site || tag == DW_TAG_GNU_call_site)
        note_call(reader, entry);
    else if (tag == DW_TAG_subprogram)
        note_function(reader, entry);
    else if (tag == DW_TAG_subroutine_type)
        add_signature(reader->arena, *entry, &reader->types.pointers);
    return false;
}

// A function of a library's that is only called gets no relocation but that of its stub.
static Strings imported_pointers(Evidence *evidence, const char *program)
{
    const char *tool = tool_find(evidence, "llvm-readelf");
    const char *output = tool ? tool_output(evidence, WORDS(tool, "-r", program), PATIENCE) : NULL;
    Strings lines = split(evidence->arena, output, "\n"), names = {.arena = evidence->arena};
    for (size_t i = 0; i < lines.count; i++) {
        Strings words = split(evidence->arena, lines.items[i], " @");
        if (words.count > 4 && !strstr(words.items[2], "_SLOT"))
            strings_add_once(&names, words.items[4]);
    }
    return names;
}

CallTypes call_types_read(Evidence *evidence, const char *program)
{
    Reader reader = {evidence->arena, .called.arena = evidence->arena};
    CallTypes *types = &reader.types;
    DebugFile debug = debug_open(program);
    for (Dwarf_Die unit = {0}; debug_next_unit(&debug, &unit);) {
        Dwarf_Attribute attribute;
        const char *producer = dwarf_formstring(dwarf_attr(&unit, DW_AT_producer, &attribute));
        if (producer && strstr(producer, "clang"))
            types->has_casts = true;
        debug_any_below(&unit, note_entry, &reader, 0);
    }
    debug_close(&debug);
    if (!types->defined.count)
        return *types;
    types->imported_pointers = imported_pointers(evidence, program);
    if (!reader.lists_calls)
        types->may_call_pointers = true;
    if (types->defined.count == MOST_SIGNATURES || types->pointers.count == MOST_SIGNATURES)
        types->has_casts = false;
    for (EACH(Signature, each, types->defined.items, types->defined.count))
        each->is_called = !reader.lists_calls || strings_have(&reader.called, each->name);
    return *types;
}

const char *signature_text(Arena *arena, const Signature *signature)
{
    Strings names = {.arena = arena};
    for (EACH(const Type, each, signature->parameters, signature->parameter_count))
        strings_add(&names, each->name);
    return format(arena, "%s %s(%s)", signature->result.name,
                  signature->name ? signature->name : "(*)",
                  names.count ? strings_join(arena, &names, ", ") : "void");
}
