// Many ABIs pass a struct of floats alone in floating-point registers, with rules of their own for
// alignment after a single float and for running out of registers.
// NEEDS: invoke/pinvoke-scalars.cs
// XFAIL: cpu=arm && !own-build
// RUNTIME-BUG: debian=bookworm
// REASON: on hard-float ARM, Mono puts all-float structs where C does not look
// FAILS-WITH: ^C read .* for the last member
// RUN: %cc %shared %S/Inputs/mono-native.c -o libnative%so
// RUN: %compile -noconfig && %exec
using System;
using System.Runtime.InteropServices;

struct Quad { public double a, b, c, d; }

class Program {
    [DllImport("native")] static extern double last_after_float(float first, Quad quad);
    [DllImport("native")] static extern double last_of_three(Quad first, Quad second, Quad third);

    static int Main() {
        var quad = new Quad { a = 1, b = 2, c = 3, d = 4 };
        double aligned = last_after_float(1, quad), spilled = last_of_three(quad, quad, quad);
        if (aligned == 4 && spilled == 4)
            return 0;
        Console.WriteLine($"C read {aligned} and {spilled} for the last member, which is 4");
        return 1;
    }
}
