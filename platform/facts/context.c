// Faults twice at places that it knows, and sees which expressions, or failing that which words of
// the context, hold them. The first fact printed under a name is the one that counts.
// UNSUPPORTED: route=build-only
// RUN: grep -v '^#' %S/context-candidates.txt | while IFS='|' read -r pc sp fp; do \
// RUN:   if %cc -O0 -w %s "-DPC=$pc" "-DSP=$sp" "-DFP=$fp" -o %t 2>/dev/null; then \
// RUN:     %run %t "$pc" "$sp" "$fp" </dev/null || true; fi; done
// RUN: %cc -O0 %s -o %t && %run %t
#include "fact.h"

#include <ucontext.h>

enum { FAULTS = 2, WORDS = sizeof(ucontext_t) / sizeof(uintptr_t) };
enum { CODE, STACK, FRAME, REGISTERS };

static const char *const names[] = {"context-pc", "context-sp", "context-fp"};
static uintptr_t known[FAULTS][REGISTERS], seen[FAULTS][WORDS];
static volatile int *forbidden;
static int turn;

// The array parts the stack pointer from the frame pointer, and snprintf drives its address out of
// the scratch registers.
#define FAULT_AT_DEPTH(name, depth)                                                                \
    static void name(void)                                                                         \
    {                                                                                              \
        static char text[32];                                                                      \
        volatile int size = depth;                                                                 \
        char room[size];                                                                           \
        known[turn][STACK] = (uintptr_t)room;                                                      \
        known[turn][FRAME] = (uintptr_t)__builtin_frame_address(0);                                \
        snprintf(text, sizeof text, "%d %d %d %d %d %d", size, size, size, size, size, size);      \
        known[turn][CODE] = calling_address() & ~(uintptr_t)1;                                     \
        *forbidden = 1;                                                                            \
    }
FAULT_AT_DEPTH(fault_shallow, 2048)
FAULT_AT_DEPTH(fault_deep, 6144)

static void record(void *context)
{
    ucontext_t *uc = context;
#ifdef PC
    seen[turn][CODE] = (uintptr_t)(PC);
    seen[turn][STACK] = (uintptr_t)(SP);
    seen[turn][FRAME] = (uintptr_t)(FP);
#else
    memcpy(seen[turn], uc, sizeof seen[turn]);
#endif
}

// A link register holds the known code address itself, so the PC has to be past it.
static int holds(int kind, size_t word)
{
    for (int fault = 0; fault < FAULTS; fault++) {
        uintptr_t value = seen[fault][word], mark = known[fault][kind];
        if (kind == CODE    ? value - mark - 9 > 160
            : kind == STACK ? mark - value > 256
                            : value != mark)
            return 0;
    }
    return 1;
}

// The spellings come as arguments, since the preprocessor would give their expansions.
static void report(int kind, char **spellings)
{
#ifdef PC
    if (holds(kind, kind))
        fact(names[kind], spellings[kind]);
#else
    size_t best = WORDS;
    (void)spellings;
    for (size_t word = 0; word < WORDS; word++)
        if (holds(kind, word) && (best == WORDS || seen[0][word] < seen[0][best]))
            best = word;
    if (best < WORDS)
        printf("fact %s *(unsigned long *)((char *)uc + %zu)\n", names[kind],
               best * sizeof(uintptr_t));
#endif
}

int main(int count, char **words)
{
    check(count == 1 || count == 1 + REGISTERS, "each register has a spelling");
    forbidden = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
    inspect_context = record;
    check(signal_from(fault_shallow), "the first store faults");
    turn++;
    check(signal_from(fault_deep), "the second store faults");
    for (int kind = 0; kind < REGISTERS; kind++)
        report(kind, words + 1);
    return 0;
}
