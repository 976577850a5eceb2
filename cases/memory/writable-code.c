// A page can be writable and executable at once, as a JIT that never calls mprotect needs.
// NEEDS: invoke/generated-code.c
// UNSUPPORTED: route=stand-in
// REASON: needs an AIX host: the kernel decides what may be executable
// TRAIT: the kernel refuses a page that is both writable and executable
// REASON: switch rights as the memory hooks do
// FAILS-WITH: failed: mmap of a writable and executable page: (Permission denied|Operation not)
// REQUIRES: hook=emit_callable, hook=emit_constant, hook=emit_epilogue, hook=emit_prologue
// REQUIRES: hook=memory_flush
// RUN: %cc %s -o %t && %run %t
#include <bringup/jit.h>
#include <sys/mman.h>

int main(void)
{
    struct code code = {.capacity = (size_t)sysconf(_SC_PAGESIZE)};
    int rights = PROT_READ | PROT_WRITE | PROT_EXEC;
    code.start = mmap(NULL, code.capacity, rights, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    check_call(code.start != MAP_FAILED, "mmap of a writable and executable page");
    emit_prologue(&code);
    emit_constant(&code, 0, 42);
    emit_epilogue(&code, 0);
    memory_flush(code.start, code.capacity);
    check_equal(jit_call(emit_callable(&code)), 42, "the code runs where it was written");
    return 0;
}
