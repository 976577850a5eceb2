// mmap takes a free address as a hint, so new code can be placed within a branch's reach of old.
// NEEDS: boot/output.c
// UNSUPPORTED: route=qemu-user || route=stand-in
// REASON: qemu chooses addresses itself, so a kernel that ignores the hint would pass
// RUN: %cc %s -o %t && %run %t
#include <bringup/case.h>
#include <sys/mman.h>

// The reach is that of a Thumb-2 call.
enum { CHUNK = 64 * 1024, REACH = 16 * 1024 * 1024, HOLE = 8 * REACH };

static char *map_near(void *hint, size_t size)
{
    char *start = mmap(hint, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    check_call(start != MAP_FAILED, "mmap");
    return start;
}

int main(void)
{
    // Left to itself, a kernel fills a hole from one end, far from its middle.
    char *hole = map_near(NULL, HOLE);
    char *wanted = hole + HOLE / 2;
    check_call(munmap(hole, HOLE) == 0, "munmap");
    uintptr_t distance = (uintptr_t)map_near(wanted, CHUNK) - (uintptr_t)wanted;
    check(distance < REACH || -distance < REACH, "the mapping is within reach of the hint");
    return 0;
}
