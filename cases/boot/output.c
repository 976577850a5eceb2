// Formatted output reaches both streams, and what is buffered is written at exit.
// NEEDS: boot/exit-status.c
// RUN: %cc %s -o %t && %run %t 2> %t.errors | FileCheck %s
// RUN: FileCheck %s --check-prefix=ERRORS < %t.errors
// CHECK: text -42 0xbeef
// CHECK-NEXT: no newline
// ERRORS: standard error
#include <bringup/case.h>

int main(void)
{
    check_call(printf("%s %d %#x\n", "text", -42, 0xbeefU) > 0, "printf");
    check_call(fprintf(stderr, "standard error\n") > 0, "fprintf");
    printf("no newline");
    return 0;
}
