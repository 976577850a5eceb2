#include "evidence/kernel.h"

#include "base/signals.h"
#include "suite/lane.h"

#include <stdlib.h>

static Strings words_of(const Evidence *evidence, Key key)
{
    return settings_words(evidence->arena, evidence->settings, key);
}

const char *kernel_signal_name(const Evidence *evidence, long number)
{
    Strings names = words_of(evidence, KEY_SIGNALS);
    if (number < 1 || (size_t)number > names.count)
        return NULL;
    return format(evidence->arena, "SIG%s", names.items[number - 1]);
}

uint64_t kernel_signal_set(const Evidence *evidence, uint64_t set)
{
    uint64_t here = 0;
    for (int number = 1; number <= 64; number++) {
        if (!(set >> (number - 1) & 1))
            continue;
        const char *name = kernel_signal_name(evidence, number);
        int local = name ? signal_number(name) : number;
        if (local > 0 && local <= 64)
            here |= (uint64_t)1 << (local - 1);
    }
    return here;
}

int kernel_signal_code(const Evidence *evidence, const char *signal, int code)
{
    Strings pairs = words_of(evidence, KEY_SIGNAL_CODES);
    const char *own = paired_with(&pairs, format(evidence->arena, "%s:%d", signal, code));
    if (!own)
        own = paired_with(&pairs, format(evidence->arena, "%d", code));
    return own ? (int)strtol(own, NULL, 10) : code;
}

bool kernel_gives_address(const Evidence *evidence, long trap)
{
    Strings traps = words_of(evidence, KEY_TRAPS_WITHOUT_ADDRESS);
    return !strings_have(&traps, format(evidence->arena, "%ld", trap));
}

long kernel_core_number(const Evidence *evidence, const char *name)
{
    Strings pairs = words_of(evidence, KEY_CORE_NOTES);
    const char *value = paired_with(&pairs, name);
    return value ? strtol(value, NULL, 0) : -1;
}
