#include "evidence/debug_file.h"

DebugFile debug_open(const char *local)
{
    DebugFile debug = {.file.descriptor = -1};
    if (local && elf_file_open(local, &debug.file, &(Error){0}))
        debug.dwarf = dwarf_begin_elf(debug.file.elf, DWARF_C_READ, NULL);
    return debug;
}

void debug_close(DebugFile *debug)
{
    dwarf_end(debug->dwarf);
    elf_file_close(&debug->file);
}

bool debug_next_unit(const DebugFile *debug, Dwarf_Die *unit)
{
    Dwarf_CU *next;
    return dwarf_get_units(debug->dwarf, unit->cu, &next, NULL, NULL, unit, NULL) == 0;
}

bool debug_any_below(Dwarf_Die *parent, EntryTest *test, void *context, int depth)
{
    Dwarf_Die entry;
    for (int end = dwarf_child(parent, &entry); !end; end = dwarf_siblingof(&entry, &entry))
        if (test(&entry, parent, context) ||
            (depth < DEBUG_DEPTH_LIMIT && debug_any_below(&entry, test, context, depth + 1)))
            return true;
    return false;
}
