// The vDSO of qemu 8.2 and later flushes nothing, so the audit would not see that a program had asked.
#define _DEFAULT_SOURCE
#include <sys/syscall.h>
#include <unistd.h>

enum { FLUSH_CALL = 259 };

// NOLINTNEXTLINE(bugprone-reserved-identifier): it takes the place of the C library's.
int __riscv_flush_icache(void *start, void *end, unsigned long flags)
{
    return (int)syscall(FLUSH_CALL, start, end, flags);
}
