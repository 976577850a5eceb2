// Division by zero, and the one quotient that overflows, become exceptions: from SIGFPE where the
// CPU traps, and from a check in the generated code where it does not.
// NEEDS: boot/hello.cs
// RUN: %compile -noconfig && %exec
using System;
using System.Runtime.CompilerServices;

class Program {
    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Divide(int top, int bottom) { return top / bottom; }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Remainder(long top, long bottom) { return top % bottom; }

    static void Expect<Fault>(string what, Func<long> compute) where Fault : Exception {
        try {
            long result = compute();
            Console.WriteLine(what + " gave " + result);
            Environment.ExitCode = 1;
        } catch (Fault) {
        }
    }

    static void Main() {
        Expect<DivideByZeroException>("1 / 0", () => Divide(1, 0));
        Expect<DivideByZeroException>("1L % 0", () => Remainder(1, 0));
        Expect<ArithmeticException>("MinValue / -1", () => Divide(int.MinValue, -1));
    }
}
