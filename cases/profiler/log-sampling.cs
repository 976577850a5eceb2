// The log profiler's sampling signal finds the managed method that is running. No two runs count
// the same, so this asks only that the busy method has hits.
// NEEDS: profiler/log-profiler.cs
// XFAIL: variant=interp
// RUNTIME-BUG: debian=bookworm
// REASON: a sample's PC lies in the interpreter, and is not put down to the method that it runs
// FAILS-WITH: Unmanaged hits: +[1-9][0-9]* \(100\.0%\)
// RUN: %cc %shared %S/Inputs/mono-loopback.c -o loopback%so
// RUN: %compile -noconfig %S/Inputs/mono-loopback.cs && %exec -e LD_PRELOAD=./loopback%so
// RUN: %compile -noconfig
// RUN: %exec -e LD_PRELOAD=./loopback%so --profile=log:sample-real=200
// RUN: mprof-report --reports=sample output.mlpd | FileCheck %s
// CHECK: Managed hits: {{ *[1-9]}}
// CHECK: Program:Busy
using System;
using System.Runtime.CompilerServices;

class Program {
    public static volatile int sink;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Busy() {
        for (int i = 0; i < 1000000; i++)
            sink = i;
    }

    static void Main() {
        // Both limits must be reached, so that neither a fast CPU nor a loaded one gives too few.
        int start = Environment.TickCount;
        for (int rounds = 0; rounds < 30 || Environment.TickCount - start < 200; rounds++)
            Busy();
    }
}
