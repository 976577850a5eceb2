// A runtime-invoke wrapper passes structs by value and by reference, and boxes one that is returned
// through a hidden pointer.
// NEEDS: invoke/reflection.cs
// RUN: %compile -noconfig && %exec
using System;

struct Small { public byte a, b, c; }
struct Large { public long number; public double fraction; public string text; }

class Program {
    public Large Combine(Small small, Large large, ref Small back) {
        back.c = small.a;
        large.number += small.c;
        return large;
    }

    static int Main() {
        object[] arguments = {
            new Small { a = 1, b = 2, c = 3 },
            new Large { number = 1L << 40, fraction = 0.5, text = "kept" },
            new Small(),
        };
        var large = (Large)typeof(Program).GetMethod("Combine").Invoke(new Program(), arguments);
        int back = ((Small)arguments[2]).c;
        if (large.number == (1L << 40) + 3 && large.fraction == 0.5 && large.text == "kept" &&
            back == 1)
            return 0;
        Console.WriteLine($"returned {large.number} {large.fraction} {large.text}, wrote {back}");
        return 1;
    }
}
