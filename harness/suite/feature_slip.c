#include "suite/feature_slip.h"

#include "base/suggest.h"
#include "suite/expression.h"

#include <string.h>

// The digits in a name tell real things apart, such as riscv32 and riscv64.
static bool has_same_digits(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strcspn(a, "0123456789");
        b += strcspn(b, "0123456789");
        if (*a != *b || !*a)
            return *a == *b;
    }
}

// Two slips count only where the values start alike. A longer form, as mipsel is of mips, is no slip.
static bool is_slip(const char *name, const char *feature, const char *value)
{
    size_t distance = edit_distance(name, feature);
    if (strlen(feature) <= 3 || distance > 2 || !has_same_digits(name, feature))
        return false;
    if (distance < 2)
        return true;
    bool starts_alike = strncmp(name, feature, (size_t)(value - feature) + 2) == 0;
    return starts_alike && !starts_with(feature, name) && !starts_with(name, feature);
}

const char *feature_meant(const char *name, const Strings *known)
{
    for (EACH(const char *, feature, known->items, known->count)) {
        const char *equals = strchr(*feature, '='), *value = equals ? equals + 1 : *feature;
        bool lacks_key = equal(name, value) && !starts_with(*feature, "variant=");
        if (lacks_key || is_slip(name, *feature, value))
            return *feature;
    }
    return NULL;
}

bool feature_is_open(const char *name)
{
    bool is_triple = starts_with(name, "target=") && strchr(name, '-') != strrchr(name, '-');
    return is_triple || starts_with_any(name, WORDS("hook=", "qemu="));
}

bool features_check(Arena *arena, const Lane *lane, const char *expression, Error *error)
{
    Strings names = {.arena = arena};
    if (!expression_check(expression, &names, error))
        return false;
    for (size_t i = 0; i < names.count && lane->declared.count; i++) {
        const char *name = names.items[i];
        if (strings_have(&lane->declared, name) || strings_have(&lane->features, name) ||
            feature_is_open(name) || starts_with_any(name, WORDS("debian=", "system-")) ||
            equal(name, "false"))
            continue;
        const char *meant = feature_meant(name, &lane->declared);
        return fail(error, "nothing declares the feature '%s'; %s write {{%s}}", name,
                    meant ? format(arena, "did you mean '%s'? If not,", meant) : "if it is meant,",
                    name);
    }
    return true;
}
