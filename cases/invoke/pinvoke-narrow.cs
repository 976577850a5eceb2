// P/Invoke widens bytes and shorts by their own sign, whatever the sign of the platform's char.
// NEEDS: invoke/pinvoke-scalars.cs
// XFAIL: cpu=arm && variant=interp
// RUNTIME-BUG: debian=bookworm
// REASON: Mono's interpreter widens a signed byte or short with zeros
// FAILS-WITH: ^the sum is 125691, and the low byte -4$
// RUN: %cc %shared %S/Inputs/mono-native.c -o libnative%so
// RUN: %compile -noconfig && %exec
using System;
using System.Runtime.InteropServices;

class Program {
    [DllImport("native")] static extern int sum_narrow(sbyte a, byte b, short c, ushort d);
    [DllImport("native")] static extern sbyte low_byte(int value);

    static int Main() {
        int sum = sum_narrow(-1, 200, -300, 60000), low = low_byte(0x1fc);
        if (sum == 59899 && low == -4)
            return 0;
        Console.WriteLine($"the sum is {sum}, and the low byte {low}");
        return 1;
    }
}
