// The generated write barrier marks a card, so that a minor collection finds young objects that
// only an old one refers to, and updates the references when it moves them.
// NEEDS: boot/hello.cs
// RUN: %compile -noconfig && %exec
using System;

class Program {
    static readonly int[][] old = new int[2000][];

    static void Fill() {
        for (int i = 0; i < old.Length; i++)
            old[i] = new[] { i };
    }

    static int Main() {
        GC.Collect();
        Fill();
        GC.Collect(0);
        // Whatever was left behind in the nursery is overwritten.
        for (int i = 0; i < 200; i++)
            GC.KeepAlive(new byte[1000]);
        int stale = 0;
        for (int i = 0; i < old.Length; i++)
            if (old[i].Length != 1 || old[i][0] != i)
                stale++;
        if (stale == 0)
            return 0;
        Console.WriteLine(stale + " references are stale");
        return 1;
    }
}
