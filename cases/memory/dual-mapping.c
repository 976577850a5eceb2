// Code that is rewritten through a writable mapping runs, new, through an executable one.
// NEEDS: boot/output.c
// XFAIL: route=qemu-user || route=stand-in
// EMULATOR-BUG: qemu=7
// REASON: the emulator's fault: qemu misses a write through another mapping, and runs stale code
// FAILS-WITH: failed: the rewritten code runs: got 0x1, expected 0x2
// REQUIRES: hook=emit_callable, hook=emit_constant, hook=emit_epilogue, hook=emit_prologue
// REQUIRES: hook=memory_flush
// RUN: %cc %s -o %t && %run %t
#include <bringup/jit.h>
#include <sys/mman.h>

static struct code writable, executable;

static void map_view(struct code *view, int file, int protection)
{
    view->capacity = (size_t)sysconf(_SC_PAGESIZE);
    view->start = mmap(NULL, view->capacity, PROT_READ | protection, MAP_SHARED, file, 0);
    check_call(view->start != MAP_FAILED, "mmap of a file in the current folder");
}

static uintptr_t write_and_run(uintptr_t version)
{
    writable.size = 0;
    emit_prologue(&writable);
    emit_constant(&writable, 0, version);
    emit_epilogue(&writable, 0);
    memory_flush(writable.start, writable.capacity);
    memory_flush(executable.start, executable.capacity);
    return ((uintptr_t(*)(void))emit_callable(&executable))();
}

int main(void)
{
    char name[] = "code-XXXXXX";
    int file = mkstemp(name);
    check_call(file >= 0 && unlink(name) == 0, "mkstemp");
    check_call(ftruncate(file, sysconf(_SC_PAGESIZE)) == 0, "ftruncate");
    map_view(&writable, file, PROT_WRITE);
    map_view(&executable, file, PROT_EXEC);

    check_equal(write_and_run(1), 1, "the first code runs");
    for (uintptr_t version = 2; version <= 20; version++)
        check_equal(write_and_run(version), version, "the rewritten code runs");
    return 0;
}
