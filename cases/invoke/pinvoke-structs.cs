// P/Invoke passes and returns structs of integers: one that fits registers, and one that does not.
// NEEDS: invoke/pinvoke-scalars.cs
// XFAIL: cpu=ppc64le && !variant=interp && !own-build
// RUNTIME-BUG: debian=bookworm
// REASON: Mono's ELFv2 back end loses a small struct of integers
// FAILS-WITH: pair -?[0-9]+ -?[0-9]+, triple 1 2 13
// RUN: %cc %shared %S/Inputs/mono-native.c -o libnative%so
// RUN: %compile -noconfig && %exec
using System;
using System.Runtime.InteropServices;

struct Pair { public int x, y; }
struct Triple { public long a, b, c; }

class Program {
    [DllImport("native")] static extern Pair swap_pair(Pair pair);
    [DllImport("native")] static extern Triple add_to_triple(int amount, Triple triple);

    static int Main() {
        Pair pair = swap_pair(new Pair { x = 1, y = 2 });
        Triple triple = add_to_triple(10, new Triple { a = 1, b = 2, c = 3 });
        if (pair.x == 2 && pair.y == 1 && triple.a == 1 && triple.b == 2 && triple.c == 13)
            return 0;
        Console.WriteLine($"pair {pair.x} {pair.y}, triple {triple.a} {triple.b} {triple.c}");
        return 1;
    }
}
