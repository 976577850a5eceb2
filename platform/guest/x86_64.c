// qemu 7.2 ignores MAP_32BIT, on which a runtime may rely to keep its code within reach of its calls.
#define _GNU_SOURCE
#include <stdatomic.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { FIRST_ADDRESS = 1 << 30, STEP = 1 << 16 };

void *mmap(void *address, size_t size, int protection, int flags, int file, off_t offset)
{
    static _Atomic uintptr_t next = FIRST_ADDRESS;
    uintptr_t wanted = (uintptr_t)address;
    if (flags & MAP_32BIT && !(flags & MAP_FIXED))
        wanted = atomic_fetch_add(&next, (size + STEP - 1) / STEP * STEP);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): that is what the call gives.
    return (void *)syscall(SYS_mmap, wanted, size, protection, flags, file, offset);
}

void *mmap64(void *address, size_t size, int protection, int flags, int file, off64_t offset)
{
    return mmap(address, size, protection, flags, file, offset);
}
