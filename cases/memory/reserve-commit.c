// A heap can reserve address space, commit a part, and give that back to get it again as zeros.
// NEEDS: boot/output.c
// UNSUPPORTED: route=stand-in
// REASON: needs an AIX host: the kernel decides whether MAP_FIXED may replace a mapping
// TRAIT: mmap refuses MAP_FIXED over a mapping
// REASON: give memory back with munmap, and map it again
// FAILS-WITH: failed: mmap over a block:
// RUN: %cc %s -o %t && %run %t
#include <bringup/case.h>
#include <sys/mman.h>

// Under NetBSD's PaX, a mapping can gain only the rights that mmap was told to expect.
#ifdef PROT_MPROTECT
#define NO_RIGHTS_YET PROT_MPROTECT(PROT_READ | PROT_WRITE)
#else
#define NO_RIGHTS_YET PROT_NONE
#endif

enum { RESERVED = 64 * 1024 * 1024, BLOCK = 1024 * 1024, PRIVATE = MAP_PRIVATE | MAP_ANONYMOUS };

static void commit(char *block)
{
    check_call(mprotect(block, BLOCK, PROT_READ | PROT_WRITE) == 0, "mprotect to commit a block");
}

static void release(char *block)
{
    void *fresh = mmap(block, BLOCK, NO_RIGHTS_YET, PRIVATE | MAP_FIXED, -1, 0);
    check_call(fresh == block, "mmap over a block");
}

int main(void)
{
    char *heap = mmap(NULL, RESERVED, NO_RIGHTS_YET, PRIVATE, -1, 0);
    check_call(heap != MAP_FAILED, "mmap to reserve the heap");
    char *block = heap + -(uintptr_t)heap % BLOCK, *neighbour = block + BLOCK;
    commit(block);
    commit(neighbour);
    block[0] = block[BLOCK - 1] = neighbour[0] = 1;
    release(block);
    commit(block);
    check(block[0] == 0 && block[BLOCK - 1] == 0, "a block that was given back is zero");
    check(neighbour[0] == 1, "its neighbour keeps its contents");
    return 0;
}
