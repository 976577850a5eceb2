// Linked into a failed C case, with the linker's --wrap, to give every handler a large stack.
#define _DEFAULT_SOURCE
#include <signal.h>
#include <stdlib.h>

int __real_sigaltstack(const stack_t *wanted, stack_t *former);

int __wrap_sigaltstack(const stack_t *wanted, stack_t *former)
{
    enum { LARGE = 1 << 20 };
    if (!wanted || wanted->ss_flags & SS_DISABLE || wanted->ss_size >= LARGE)
        return __real_sigaltstack(wanted, former);
    stack_t large = {.ss_sp = malloc(LARGE), .ss_size = LARGE, .ss_flags = wanted->ss_flags};
    return __real_sigaltstack(&large, former);
}
