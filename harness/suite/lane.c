#include "suite/lane.h"

#include <string.h>

const char *lane_get(Arena *arena, const Lane *lane, Key key)
{
    return settings_get(arena, &lane->settings, key);
}

const char *paired_with(const Strings *pairs, const char *name)
{
    for (size_t i = pairs->count; i--;)
        if (starts_with(pairs->items[i], name) && pairs->items[i][strlen(name)] == '=')
            return pairs->items[i] + strlen(name) + 1;
    return NULL;
}
