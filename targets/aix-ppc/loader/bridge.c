#include "bridge.h"

#include "notes.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

static const struct import *const tables[] = {dlfcn_imports,  error_imports,      file_imports,
                                              jump_imports,   math_imports,       process_imports,
                                              signal_imports, signal_set_imports, stdio_imports,
                                              stdlib_imports, thread_imports};

// crossing.S has an entry point for each slot.
enum { CALLBACK_SLOTS = 512, CALLBACK_SIZE = 8 };
extern char callback_entries[];
const struct descriptor *_Atomic callback_slots[CALLBACK_SLOTS];

const void *bridge_find(const char *name)
{
    for (size_t table = 0; table < COUNT(tables); table++)
        for (const struct import *import = tables[table]; import->name; import++)
            if (strcmp(import->name, name) == 0)
                return import->descriptor.entry ? &import->descriptor : import->descriptor.toc;
    return NULL;
}

void bridge_list(void)
{
    for (size_t table = 0; table < COUNT(tables); table++)
        for (const struct import *import = tables[table]; import->name; import++)
            puts(import->name);
}

void *bridge_callback(const struct descriptor *function)
{
    if (!function)
        return NULL;
    for (size_t slot = 0; slot < CALLBACK_SLOTS; slot++) {
        const struct descriptor *held = NULL;
        if (atomic_compare_exchange_strong(&callback_slots[slot], &held, function) ||
            held == function)
            return callback_entries + slot * CALLBACK_SIZE;
    }
    needs_aix_host("room for so many callbacks from libc");
}

int value_to_host(const struct translation *table, size_t count, int value)
{
    for (size_t index = 0; index < count; index++)
        if (table[index].aix == value)
            return table[index].host;
    return -1;
}

int value_to_aix(const struct translation *table, size_t count, int value)
{
    for (size_t index = 0; index < count; index++)
        if (table[index].host == value)
            return table[index].aix;
    return -1;
}

int flags_to_host(const struct translation *table, size_t count, int flags)
{
    int result = 0;
    for (size_t index = 0; index < count; index++)
        if (flags & table[index].aix)
            result |= table[index].host;
    return result;
}

int flags_to_aix(const struct translation *table, size_t count, int flags)
{
    int result = 0;
    for (size_t index = 0; index < count; index++)
        if (flags & table[index].host)
            result |= table[index].aix;
    return result;
}
