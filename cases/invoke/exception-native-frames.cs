// An exception thrown in a callback unwinds past the C frame below it, runs the finally blocks on
// both sides, and reaches its handler with the locals intact.
// NEEDS: invoke/pinvoke-callback.cs
// RUN: %cc %shared %S/Inputs/mono-native.c -o libnative%so
// RUN: %compile -noconfig && %exec
using System;
using System.Runtime.InteropServices;

delegate double Callback(int small, long large, double fraction);

class Program {
    [DllImport("native")] static extern double call_back(Callback callback);

    static string steps = "";

    static double Throw(int small, long large, double fraction) {
        try { throw new InvalidOperationException(); } finally { steps += "inner "; }
    }

    static int Main(string[] arguments) {
        int local = arguments.Length + 42;
        try {
            try { call_back(Throw); } finally { steps += "outer "; }
        } catch (InvalidOperationException) {
            steps += "caught";
        }
        if (steps == "inner outer caught" && local == 42)
            return 0;
        Console.WriteLine($"ran '{steps}', and the local is {local}");
        return 1;
    }
}
