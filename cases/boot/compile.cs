// Mono sets itself up, which runs a few constructors, and compiles one method without calling it.
// NEEDS: boot/start.cs
// XFAIL: cpu=s390x && route=qemu-user && !own-build
// EMULATOR-BUG: qemu=7
// REASON: the emulator's fault: Mono dies at start-up under qemu 7.2, and not under qemu 10
// FAILS-WITH: Got a SIGSEGV while executing native code
// XFAIL: cpu=mipsel && route=qemu-user && !own-build
// EMULATOR-BUG: qemu=7
// REASON: qemu 7.2 will not execute the code that Mono's MIPS back end writes to a static array
// FAILS-WITH: Got a SIGSEGV while executing native code
// RUN: %compile
// RUN: %exec -e MONO_ENV_OPTIONS='--compile Program:Answer' -v | FileCheck %s
// CHECK: Program:Answer () emitted at
class Program {
    static int Answer() { return 42; }

    static void Main() { }
}
