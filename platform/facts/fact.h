// What the programs that find facts share. They use no platform file: they are how one is written.
#ifndef FACT_H
#define FACT_H

#include <bringup/case.h>

#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

static inline void fact(const char *name, const char *value)
{
    printf("fact %s %s\n", name, value);
    fflush(stdout);
}

static inline void fact_flag(const char *name, int holds)
{
    fact(name, holds ? "yes" : "no");
}

static inline void fact_number(const char *name, unsigned long number)
{
    printf("fact %s %lu\n", name, number);
    fflush(stdout);
}

static sigjmp_buf escape;
static void (*inspect_context)(void *context);

static inline void on_fault(int number, siginfo_t *information, void *context)
{
    (void)information;
    if (inspect_context)
        inspect_context(context);
    siglongjmp(escape, number);
}

// The signal that `action` raises, or 0.
static inline int signal_from(void (*action)(void))
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP};
    static char spare_stack[1 << 18];
    stack_t stack = {.ss_sp = spare_stack, .ss_size = sizeof spare_stack};
    struct sigaction handler = {.sa_flags = SA_SIGINFO | SA_ONSTACK};
    handler.sa_sigaction = on_fault;
    sigaltstack(&stack, NULL);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigaction(faults[i], &handler, NULL);
    int number = sigsetjmp(escape, 1);
    if (!number)
        action();
    return number;
}

// An address in the caller's code, at or just after the call.
static NOINLINE __attribute__((unused)) uintptr_t calling_address(void)
{
    static volatile uintptr_t address;
    address = (uintptr_t)__builtin_return_address(0);
    return address;
}

static inline uintptr_t own_address(void)
{
    volatile uintptr_t address = calling_address();
    return address;
}

static inline int has_descriptors(void)
{
    uintptr_t (*volatile pointer)(void) = own_address;
    return pointer() - (uintptr_t)pointer > 256;
}

#endif
