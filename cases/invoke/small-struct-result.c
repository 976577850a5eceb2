// A structure that wraps one word is returned as that word is, so a binding may ignore the wrapper.
// NEEDS: boot/output.c
// TRAIT: even a one-word structure is returned through a hidden pointer
// REASON: declare the structure in every binding, and pass that pointer
// FAILS-WITH: failed: no hidden pointer is written through
// RUN: %cc %s -o %t && %run %t
#include <bringup/case.h>

struct handle {
    uintptr_t value;
};

static struct handle decoy;

static struct handle method(void)
{
    struct handle handle = {42};
    return handle;
}

int main(void)
{
    any_function volatile callee = (any_function)method;
    uintptr_t result = ((uintptr_t(*)(void *))callee)(&decoy);
    check(decoy.value == 0, "no hidden pointer is written through");
    check_equal(result, 42, "the word comes back in the result register");
    return 0;
}
