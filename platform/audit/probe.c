// Fills registers with patterns and exits, so that the audit can find where qemu keeps them.
#include "../../harness/plugin/audit/audit.h"
#include "patterns.h"

#define TWO_REALS(first) PATTERN(PATTERN_REALS + (first)), PATTERN(PATTERN_REALS + (first) + 1)
#define SIX_REALS(first) TWO_REALS(first), TWO_REALS((first) + 2), TWO_REALS((first) + 4)

int main(void)
{
    // Made by the compiler, so that no other register is left holding one.
    static const unsigned long words[] = {(unsigned long)PATTERN(PATTERN_FIRST),
                                          (unsigned long)PATTERN(PATTERN_LAST),
                                          (unsigned long)PATTERN(PATTERN_LINK), PATTERN_CONDITIONS};
    _Alignas(16) static const uint64_t reals[] = {SIX_REALS(0),  SIX_REALS(6),  SIX_REALS(12),
                                                  SIX_REALS(18), SIX_REALS(24), SIX_REALS(30),
                                                  SIX_REALS(36)};
    FILL_AND_EXIT(words, reals);
    return 1;
}
