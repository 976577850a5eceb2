#include "sweep/regimes.h"

#include "base/hash.h"
#include "suite/regime.h"

#include <string.h>

// A check's name is SWEEP-KIND/LABEL.
bool regime_has_kind_of(const Batches *batches, const Regime *regime, const char *name)
{
    const Generator *generator = batches->setting.generator;
    const char *kind = name + strlen(generator->name) + strlen("-");
    for (size_t i = 0; i < regime->kinds.count; i++)
        if (starts_with(kind, regime->kinds.items[i]) &&
            kind[strlen(regime->kinds.items[i])] == '/')
            return true;
    return !regime->kinds.count && generator->tests_the_compiler;
}

void lot_add_regimes(const Batches *batches, const Strings *chosen, Lot *lot)
{
    Arena *arena = batches->arena;
    Regimes regimes = regimes_of(arena, &batches->setting.lane->settings);
    size_t count = lot->checks.count;
    for (EACH(const Regime, regime, regimes.items, regimes.count)) {
        bool is_chosen = strings_have(chosen, regime->name);
        for (size_t i = 0; i < count && (is_chosen || !chosen->count); i++) {
            const char *name = lot->names.items[i];
            bool is_its_turn = hash_text(hash_text(0, regime->name), name) % regime->share == 0;
            if (!is_chosen && !(is_its_turn && regime_has_kind_of(batches, regime, name)))
                continue;
            Check check = lot->checks.items[i];
            check.regime = regime->name;
            // A share of each family would be too few to be worth a process.
            if (!is_chosen && regime->share > 1)
                check.family = 0;
            *APPEND(arena, lot->checks.items, lot->checks.count) = check;
            strings_add(&lot->names, format(arena, "%s%c%s", name, REGIME_MARK, regime->name));
        }
    }
}
