// Reflection calls through a runtime-invoke wrapper: this, arguments, result and exception.
// NEEDS: boot/hello.cs
// RUN: %compile -noconfig && %exec | FileCheck %s
// CHECK: sum 4294967339{{$}}
// CHECK-NEXT: caught from inside
using System;
using System.Reflection;

class Program {
    int start = 40;

    public long Add(int small, long large) { return start + small + large; }
    public static void Throw() { throw new InvalidOperationException("from inside"); }

    static void Main() {
        object[] arguments = { 3, 1L << 32 };
        Console.WriteLine("sum " + typeof(Program).GetMethod("Add").Invoke(new Program(), arguments));
        try {
            typeof(Program).GetMethod("Throw").Invoke(null, null);
        } catch (TargetInvocationException wrapped) {
            Console.WriteLine("caught " + wrapped.InnerException.Message);
        }
    }
}
