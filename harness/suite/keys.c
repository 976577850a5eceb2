#include "suite/keys.h"

#include <string.h>

enum { BOTH = TARGET | RUNTIME };

static const KeyInfo keys[KEY_COUNT] = {
#define KEY(id, ...) {__VA_ARGS__},
#include "suite/keys.def"
};

const KeyInfo *key_info(Key key)
{
    return &keys[key];
}

const char *key_in_braces(const char *key)
{
    return starts_with(key, DEFINE_PREFIX) ? key + strlen(DEFINE_PREFIX) : key;
}

const KeyInfo *key_find(const char *name)
{
    for (size_t i = 0; i < COUNT(keys); i++)
        if (equal(keys[i].name, name))
            return &keys[i];
    return NULL;
}

Strings key_names(Arena *arena, unsigned nouns)
{
    Strings names = {.arena = arena};
    for (size_t i = 0; i < COUNT(keys); i++)
        if (!nouns || keys[i].nouns & nouns)
            strings_add(&names, keys[i].name);
    return names;
}

const char *noun_name(Noun noun)
{
    return noun == TARGET ? "target" : "runtime";
}
