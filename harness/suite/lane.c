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

const char *lane_given_root(Arena *arena, const LaneOptions *options, const Lane *lane)
{
    const char *name = lane->runtime->name;
    return text_or(
        paired_with(&options->runtime_roots, format(arena, "%s:%s", lane->target->name, name)),
        paired_with(&options->runtime_roots, name));
}

Lane lane_with_flags(Arena *arena, const Lane *lane, const char *flags)
{
    Lane changed = *lane;
    bool is_compiled_c = !*lane_get(arena, lane, KEY_BISECT_FLAGS);
    changed.settings = settings_copy(arena, &lane->settings);
    settings_add(arena, &changed.settings, is_compiled_c ? KEY_LAST_CFLAGS : KEY_OPTIONS, flags);
    return changed;
}

const char *lane_flag_off(Arena *arena, const Lane *lane, const char *flag)
{
    Bindings name = {0};
    bind_word(arena, &name, "{arguments}", flag);
    return substitute(arena, "%{bisect-flag-off}", &lane->settings, &name, &(Error){0});
}

const char *full_triple(Arena *arena, const Settings *settings)
{
    const char *triple = settings_get(arena, settings, KEY_TRIPLE),
               *os = settings_get(arena, settings, KEY_OS);
    if (!*triple)
        triple = format(arena, "%s-%s%s", settings_get(arena, settings, KEY_CPU), os,
                        equal(os, "linux") ? "-gnu" : "");
    int cpu = (int)strcspn(triple, "-");
    if (!starts_with(triple + cpu, format(arena, "-%s", os)))
        return triple;
    return format(arena, "%.*s-unknown%s", cpu, triple, triple + cpu);
}

bool lane_lacks_setup(const Lane *lane)
{
    return lane->needs_setup || (lane->unavailable && lane->route->needs_host && !lane->host_uname);
}
