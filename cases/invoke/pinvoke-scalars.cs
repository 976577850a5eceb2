// P/Invoke finds a library, and passes integers, floats and a string as C expects them.
// NEEDS: boot/hello.cs
// RUN: %cc %shared %S/Inputs/mono-native.c -o libnative%so
// RUN: %compile -noconfig && %exec
using System;
using System.Runtime.InteropServices;

class Program {
    [DllImport("native")]
    static extern long sum_integers(int a, long b, uint c, int d, long e, int f, int g, int h,
                                    int i, long j);
    [DllImport("native")] static extern double sum_floats(float a, double b, int c, float d);
    [DllImport("native")] static extern int minus_length(string text);

    static int Main() {
        long integers = sum_integers(-1, 1L << 40, 60000, 2, 4, 8, 16, 32, -61, 1L << 41);
        double floats = sum_floats(0.5f, 2, 4, 8);
        int length = minus_length("four");
        if (integers == (3L << 40) + 60000 && floats == 14.5 && length == -4)
            return 0;
        Console.WriteLine($"integers {integers}, floats {floats}, length {length}");
        return 1;
    }
}
