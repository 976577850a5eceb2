// Say here, in one sentence, what holds on a good port. docs/cases.md lists the directives.
// NEEDS: boot/output.c
// RUN: %cc %s -o %t && %run %t | FileCheck %s
// CHECK: a pointer has {{4|8}} bytes
#include <bringup/case.h>

int main(void)
{
    check_equal(sizeof(long), sizeof(void *), "a long holds a pointer");
    printf("a pointer has %d bytes\n", (int)sizeof(void *));
    return 0;
}
