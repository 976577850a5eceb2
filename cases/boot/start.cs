// Mono's binary loads, and says what it is. No code is generated.
// NEEDS: boot/output.c
// RUN: %exec --version | FileCheck %s
// CHECK: Mono {{.*}}version
// CHECK: Architecture:
