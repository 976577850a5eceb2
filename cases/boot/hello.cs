// Mono starts, compiles Main, prints and returns an exit status.
// NEEDS: boot/call.cs
// XFAIL: cpu=s390x && route=qemu-user && !own-build
// EMULATOR-BUG: qemu=7
// REASON: the emulator's fault: Mono dies at start-up under qemu 7.2, and not under qemu 10
// FAILS-WITH: Got a SIGSEGV while executing native code
// XFAIL: cpu=mipsel && route=qemu-user && !own-build
// EMULATOR-BUG: qemu=7
// REASON: qemu 7.2 will not execute the code that Mono's MIPS back end writes to a static array
// FAILS-WITH: Got a SIGSEGV while executing native code
// RUN: %compile
// RUN: %exec | FileCheck %s
// RUN: %exec one two; test $? = 42
// CHECK: hello from managed code
using System;

class Program {
    static int Main(string[] arguments) {
        Console.WriteLine("hello from managed code");
        return arguments.Length * 21;
    }
}
