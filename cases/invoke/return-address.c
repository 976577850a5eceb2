// A return address lies just past the entry of its function, so a stack walk can name the caller.
// NEEDS: boot/output.c
// REQUIRES: hook=emit_entry_of
// RUN: %cc %s -o %t && %run %t
#include <bringup/emitter.h>

enum { LONGEST_FUNCTION = 256 };
static volatile uintptr_t return_address;
static volatile int returns;

static void walk(void)
{
    return_address = (uintptr_t)__builtin_return_address(0);
}

// Calls through these pointers reach the functions themselves, never a specialised copy.
static volatile any_function run_walk = walk;

static void method(void)
{
    run_walk();
    returns++;
}

static volatile any_function run_method = method;

int main(void)
{
    run_method();
    uintptr_t entry = emit_entry_of(run_method);
    check(return_address - entry < LONGEST_FUNCTION, "the return address is inside the caller");
    return 0;
}
