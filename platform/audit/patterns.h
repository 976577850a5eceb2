// The values that probe.c puts in registers, and that the audit's plugin looks for.
enum { PATTERN_FIRST, PATTERN_LAST, PATTERN_LINK, PATTERN_REALS };

#define PATTERN(number) (0x41c3a5965eed1000U + 0x0000011100010204U * (uint64_t)(number))
#define PATTERN_CONDITIONS 0x9b3d5e71U
#define CONDITION_FIELD(all, number) ((all) >> (28 - 4 * (number)) & 15)
