// A 64-bit atomic load writes nothing, so it works on a page that is read-only.
// NEEDS: boot/output.c
// RUN: %cc %s -o %t || %cc %s -o %t -latomic || %cc %s -o %t -march=i586
// RUN: %run %t
#include <bringup/atomics.h>
#include <bringup/signals.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef HAS_STDATOMIC
static void on_fault(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)info;
    (void)context;
    check(0, "the atomic load does not write");
}

int main(void)
{
    size_t size = (size_t)sysconf(_SC_PAGESIZE);
    void *page = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    check_call(page != MAP_FAILED, "mmap");
    _Atomic uint64_t *constant = page;
    atomic_init(constant, 0x1122334455667788);
    check_call(mprotect(page, size, PROT_READ) == 0, "mprotect");
    handle_faults(on_fault, 0);
    check(atomic_load(constant) == 0x1122334455667788, "the atomic load gives both halves");
    return 0;
}
#endif
