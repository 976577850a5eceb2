// Collects while one thread spins in managed code and another blocks in the kernel. Each holds an
// object that nothing else refers to.
using System;
using System.Runtime.InteropServices;
using System.Threading;

class Program {
    [DllImport("libc")] static extern uint alarm(uint seconds);

    static readonly object gate = new object();
    static volatile bool stop;
    static int holding, lost;

    static void Hold(ThreadStart wait) {
        int[] held = { 42 };
        var watch = new WeakReference(held);
        Interlocked.Increment(ref holding);
        wait();
        if (!watch.IsAlive || held[0] != 42)
            Interlocked.Increment(ref lost);
        GC.KeepAlive(held);
    }

    static void Spin() { while (!stop) { } }
    static void Block() { lock (gate) { } }

    static int Main() {
        Thread spinner = new Thread(() => Hold(Spin)), blocker = new Thread(() => Hold(Block));
        lock (gate) {
            blocker.Start();
            spinner.Start();
            while (Volatile.Read(ref holding) < 2)
                Thread.Sleep(1);
            // Mono may hang while it reports a thread that would not stop.
            alarm(20);
            for (int i = 0; i < 4; i++)
                GC.Collect(i % 2);
            alarm(0);
            stop = true;
        }
        spinner.Join();
        blocker.Join();
        if (lost != 0)
            Console.WriteLine(lost + " threads lost their object");
        return lost;
    }
}
