// A load through null faults, and Mono turns the signal into a NullReferenceException in the
// method that faulted, which takes the right PC from the signal context.
// NEEDS: boot/hello.cs
// RUN: %compile -noconfig && %exec | FileCheck %s
// CHECK: caught in Read
// CHECK-NEXT: caught in Read
using System;
using System.Diagnostics;
using System.Runtime.CompilerServices;

class Program {
    int field = 1;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Read(Program from) { return from.field; }

    static void Main() {
        // The second fault shows that the first left the signal unblocked.
        for (int i = 0; i < 2; i++)
            try {
                Console.WriteLine("read " + Read(null));
            } catch (NullReferenceException fault) {
                Console.WriteLine("caught in " + new StackTrace(fault).GetFrame(0).GetMethod().Name);
            }
    }
}
