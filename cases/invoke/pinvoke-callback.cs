// C calls a delegate through the function pointer that Mono makes for it. Where function pointers
// are descriptors, that pointer must be one.
// NEEDS: invoke/pinvoke-scalars.cs
// RUN: %cc %shared %S/Inputs/mono-native.c -o libnative%so
// RUN: %compile -noconfig && %exec
using System;
using System.Runtime.InteropServices;

delegate double Callback(int small, long large, double fraction);

class Program {
    [DllImport("native")] static extern double call_back(Callback callback);

    static int Main() {
        int captured = 10;
        double result = call_back((small, large, fraction) => captured + small + large + fraction);
        if (result == (1L << 40) + 8.5)
            return 0;
        Console.WriteLine("the callback gave " + result);
        return 1;
    }
}
