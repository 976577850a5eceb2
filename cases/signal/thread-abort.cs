// Thread.Abort interrupts a loop that makes no calls, and throws from the context where it stopped.
// NEEDS: boot/hello.cs
// XFAIL: cpu=ppc64le && !own-build
// RUNTIME-BUG: debian=bookworm
// REASON: Mono resumes the thread in a C function without the r12 that ELFv2 needs for the TOC
// FAILS-WITH: ^SIGSEGV
// XFAIL: cpu=arm && route=qemu-user && variant=jit
// EMULATOR-BUG: qemu=7
// REASON: the emulator's fault: qemu 7.2 aborts when a handler resumes at an odd, Thumb PC
// FAILS-WITH: thumb_tr_translate_insn
// RUN: %compile -noconfig && %exec
using System;
using System.Threading;

class Program {
    static volatile bool spinning, aborted;

    static void Spin() {
        try {
            while (true)
                spinning = true;
        } catch (ThreadAbortException) {
            aborted = true;
        }
    }

    static int Main() {
        var thread = new Thread(Spin);
        thread.Start();
        while (!spinning)
            Thread.Sleep(1);
        thread.Abort();
        thread.Join();
        if (!aborted)
            Console.WriteLine("the thread ended without running its handler");
        return aborted ? 0 : 1;
    }
}
