// Every address fits in 47 bits, as a runtime that packs pointers into NaNs assumes.
// NEEDS: boot/output.c
// UNSUPPORTED: route=qemu-user || route=stand-in
// REASON: qemu hands out this machine's addresses, so a pointer that loses its top bits would pass
// TRAIT: addresses have more than 47 bits
// REASON: keep every bit of a pointer, or map the heap low with a hint
// FAILS-WITH: failed: an? [a-z ]+ address survives packing
// RUN: %cc %s -o %t && %run %t %{cpu}
#include <bringup/case.h>
#include <sys/mman.h>

enum { ADDRESS_BITS = 47 };

static void check_packing(const void *pointer, const char *step)
{
    uint64_t mask = ((uint64_t)1 << ADDRESS_BITS) - 1;
    volatile uint64_t packed = ~mask | (uintptr_t)pointer;
    check_equal((uintptr_t)(packed & mask), (uintptr_t)pointer, step);
}

int main(int argc, char **argv)
{
    static char global;
    char local = 0;
    void *mapped = mmap(NULL, 1 << 20, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    check_call(mapped != MAP_FAILED, "mmap");
    check_packing(mapped, "a mapped address survives packing");
    check_packing(&local, "a stack address survives packing");
    check_packing(&global, "a global address survives packing");
    if (argc == 2 && strcmp(argv[1], "aarch64") == 0)
        unsupported("this kernel is built with narrow addresses, so it hides what 48 bits break");
    return 0;
}
