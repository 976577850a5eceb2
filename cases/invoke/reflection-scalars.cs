// A runtime-invoke wrapper unpacks narrow integers with their signs, and more integers and floats
// than there are registers for.
// NEEDS: invoke/reflection.cs
// RUN: %compile -noconfig && %exec
using System;

class Program {
    public static long Integers(sbyte a, byte b, short c, ushort d, int e, long f, char g, bool h,
                                uint i, long j, sbyte k) {
        return (long)a + b + c + d + e + f + g + (h ? 1 : 0) + i + j + k;
    }

    public static double Floats(float a, double b, int c, float d, double e, double f, double g,
                                double h, double i, double j, float k, double l) {
        return a + b + c + d + e + f + g + h + i + j + k + l;
    }

    static object Call(string name, params object[] arguments) {
        return typeof(Program).GetMethod(name).Invoke(null, arguments);
    }

    static int Main() {
        var integers = (long)Call("Integers", (sbyte)-1, (byte)200, (short)-300, (ushort)60000, -5,
                                  1L << 40, 'A', true, 1u << 31, -1L << 40, (sbyte)-100);
        var floats = (double)Call("Floats", 1f, 2d, 4, 8f, 16d, 32d, 64d, 128d, 256d, 512d, 1024f,
                                  2048d);
        if (integers == 2147543508 && floats == 4095)
            return 0;
        Console.WriteLine("integers sum to " + integers + ", floats to " + floats);
        return 1;
    }
}
