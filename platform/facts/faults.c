// UNSUPPORTED: route=build-only
// RUN: %cc -O0 -w %s -o %t
// RUN: for fault in 0 1 2 3 4 5 6; do %run %t $fault || true; done
#include "fact.h"

#include <fcntl.h>
#include <limits.h>

enum { SIZE = 1 << 17 };

static volatile int zero, minus_one = -1, smallest = INT_MIN, sink;

static void unaligned_load(void)
{
    static long long words[2];
    sink = *(volatile int *)((char *)words + 1 + zero);
}

static void null_read(void)
{
    sink = *(volatile int *)(uintptr_t)zero;
}

static void protected_write(void)
{
    *(volatile int *)mmap(NULL, SIZE, PROT_READ, MAP_PRIVATE | MAP_ANON, -1, 0) = 1;
}

static void past_end_of_file(void)
{
    char *mapping =
        mmap(NULL, SIZE, PROT_READ, MAP_SHARED, open("empty", O_RDWR | O_CREAT, 0600), 0);
    check_call(mapping != MAP_FAILED, "mmap");
    sink = *(volatile int *)(mapping + SIZE / 2);
}

static void stack_overflow(void)
{
    volatile char frame[512] = {0};
    if (!zero)
        stack_overflow();
    sink = frame[0] == 0;
}

static void divide_by_zero(void)
{
    sink = smallest / zero;
}

static void divide_overflow(void)
{
    sink = smallest / minus_one;
}

int main(int count, char **words)
{
    static const struct {
        const char *name;
        void (*action)(void);
    } faults[] = {{"unaligned-load", unaligned_load},   {"null-read", null_read},
                  {"protected-write", protected_write}, {"past-end-of-file", past_end_of_file},
                  {"stack-overflow", stack_overflow},   {"divide-by-zero", divide_by_zero},
                  {"divide-overflow", divide_overflow}};
    size_t chosen = count == 2 ? strtoul(words[1], NULL, 10) : SIZE;
    check(chosen < sizeof faults / sizeof *faults, "a fault is chosen");
    int number = signal_from(faults[chosen].action);
    fact(faults[chosen].name, number == SIGSEGV   ? "SIGSEGV"
                              : number == SIGBUS  ? "SIGBUS"
                              : number == SIGILL  ? "SIGILL"
                              : number == SIGFPE  ? "SIGFPE"
                              : number == SIGTRAP ? "SIGTRAP"
                                                  : "none");
    return 0;
}
