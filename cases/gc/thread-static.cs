// Each thread has its own [ThreadStatic] fields, which generated code finds through `__thread` or
// a pthread key, and which are roots.
// NEEDS: boot/hello.cs
// RUN: %compile -noconfig && %exec
using System;
using System.Threading;

class Program {
    [ThreadStatic] static int[] own;
    static int wrong;

    // Each thread outlives the next, so all of them are alive at the collection.
    static void Nest(int depth) {
        own = new[] { depth };
        if (depth < 3) {
            var next = new Thread(() => Nest(depth + 1));
            next.Start();
            next.Join();
        } else {
            GC.Collect();
        }
        if (own[0] != depth)
            wrong++;
    }

    static int Main() {
        Nest(0);
        if (wrong != 0)
            Console.WriteLine(wrong + " threads read another's field");
        return wrong;
    }
}
