// What C shares in the programs that `bringup abi` writes. A value is printed in the first round of
// calls, and after that only if it is wrong.
#ifndef BRINGUP_ABI_H
#define BRINGUP_ABI_H

#ifndef ABI_WITHOUT_SHIM
#include <bringup/shim.h>
#endif

#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifndef CONVENTION
#define CONVENTION
#endif

enum { MOST_LATE_LINES = 50 };

static int abi_round, abi_late_lines;

static inline void next_round(void)
{
    abi_round++;
}

static inline int is_worth_showing(int is_right)
{
    return abi_round <= 1 || (!is_right && abi_late_lines++ < MOST_LATE_LINES);
}

// With one decimal if that gives it back exactly, and else with all.
static inline const char *real_text(double real)
{
    static char text[400];
    snprintf(text, sizeof text, "%.1f", real);
    if (strtod(text, NULL) != real)
        snprintf(text, sizeof text, "%.17g", real);
    return text;
}

#ifndef _AIX
static inline const char *long_real_text(long double real)
{
    static char text[80];
    snprintf(text, sizeof text, "%.1Lf", real);
    if (strtold(text, NULL) != real)
        snprintf(text, sizeof text, "%.36Lg", real);
    return text;
}
#endif

#ifdef __SIZEOF_INT128__
#define HALVES(high, low) ((__int128)(high) * ((__int128)1 << 64) + (low))

static inline const char *wide_text(__int128 wide)
{
    static char text[48];
    snprintf(text, sizeof text, "%lld,%llu", (long long)(wide >> 64), (unsigned long long)wide);
    return text;
}
#endif

#define SHOW(format, x, right, value)                                                              \
    (is_worth_showing((x) == (right)) ? (printf(#x " = " format "\n", value), fflush(stdout)) : 0)
#define SIGNED(x, right) SHOW("%lld", x, right, (long long)(x))
#define UNSIGNED(x, right) SHOW("%llu", x, right, (unsigned long long)(x))
#define POINTER(x, right) SHOW("%llu", x, right, (unsigned long long)(uintptr_t)(x))
#define REAL(x, right) SHOW("%s", x, right, real_text(x))
#define LONG_REAL(x, right)                                                                        \
    SHOW("%s", x, right, (x) == (right) ? real_text((double)(x)) : long_real_text(x))
#define WIDE(x, right) SHOW("%s", x, right, wide_text(x))

// In a batch, a crash must end the process at once, whatever handlers the runtime has.
static inline void begin_check(int number, int is_guarded)
{
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
    for (size_t i = 0; is_guarded && i < sizeof fatal / sizeof *fatal; i++)
        signal(fatal[i], SIG_DFL);
    abi_round = abi_late_lines = 0;
    printf("\nbegin %d\n", number);
    fflush(stdout);
}

#endif
