// SGen stops running threads, finds the lists that only their stacks hold, and moves them intact.
// NEEDS: boot/hello.cs
// RUN: %compile -noconfig && %exec | FileCheck %s
// CHECK: {{^}}0 lists were damaged
// CHECK-NEXT: collected while threads ran: True
using System;
using System.Threading;

class Node { public Node next; public int value; }

class Program {
    const int Threads = 3, Length = 500, Collections = 5;
    static int started, damaged;
    static volatile bool stop;

    static void Churn() {
        Interlocked.Increment(ref started);
        do {
            Node head = null;
            for (int i = 1; i <= Length; i++)
                head = new Node { next = head, value = i };
            Thread.Yield();
            int sum = 0;
            for (; head != null; head = head.next)
                sum += head.value;
            if (sum != Length * (Length + 1) / 2)
                Interlocked.Increment(ref damaged);
        } while (!stop);
    }

    static void Main() {
        var threads = new Thread[Threads];
        for (int i = 0; i < Threads; i++)
            (threads[i] = new Thread(Churn)).Start();
        while (Volatile.Read(ref started) < Threads)
            Thread.Yield();
        int before = GC.CollectionCount(1);
        for (int i = 0; i < Collections; i++)
            GC.Collect();
        int during = GC.CollectionCount(1) - before;
        stop = true;
        foreach (Thread thread in threads)
            thread.Join();
        Console.WriteLine(damaged + " lists were damaged");
        Console.WriteLine("collected while threads ran: " + (during >= Collections));
    }
}
