// A callback on a thread that C started attaches it to the runtime: it gets thread-local state and
// stack bounds, can collect, and is detached by a key's destructor.
// NEEDS: invoke/pinvoke-callback.cs
// RUN: %cc %shared %S/Inputs/mono-native.c -o libnative%so
// RUN: %compile -noconfig && %exec
using System;
using System.Runtime.InteropServices;

delegate double Callback(int small, long large, double fraction);

class Program {
    [DllImport("native")] static extern int call_back_on_new_thread(Callback callback);

    [ThreadStatic] static int own;
    static int seen;

    static double Attached(int small, long large, double fraction) {
        int[] held = { small };
        GC.Collect();
        seen = held[0] + own;
        return 0;
    }

    static int Main() {
        own = 100;
        int error = call_back_on_new_thread(Attached);
        // This would wait for ever for a thread that had ended and was still attached.
        GC.Collect();
        if (error == 0 && seen == 7)
            return 0;
        Console.WriteLine($"error {error}, and the thread saw {seen}");
        return 1;
    }
}
