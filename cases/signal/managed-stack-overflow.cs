// Endless recursion becomes a StackOverflowException, which takes an alternate signal stack and the
// thread's true stack bounds.
// NEEDS: signal/null-reference.cs
// XFAIL: (cpu=arm || cpu=aarch64 || cpu=ppc64) && (!own-build || variant=pthread-keys)
// RUNTIME-BUG: debian=bookworm
// REASON: Mono is built with no alternate signal stack for this CPU
// FAILS-WITH: ^SIGSEGV
// XFAIL: variant=interp && !own-build
// RUNTIME-BUG: debian=bookworm
// REASON: the interpreter recurses in C, where Mono cannot recover from an overflow
// FAILS-WITH: Stack overflow in unmanaged|^SIGSEGV
// XFAIL: cpu=ppc64le && !own-build
// RUNTIME-BUG: debian=bookworm
// REASON: Mono dies of the overflow on this CPU, though it has an alternate signal stack
// FAILS-WITH: ^SIGSEGV
// RUN: %compile -noconfig && %exec
using System;
using System.Threading;

class Program {
    static int Recurse(int depth) { return Recurse(depth + 1) + 1; }

    static int Main() {
        bool caught = false;
        var thread = new Thread(() => {
            try { Recurse(0); } catch (StackOverflowException) { caught = true; }
        }, 512 * 1024);
        thread.Start();
        thread.Join();
        if (!caught)
            Console.WriteLine("the recursion ended with no exception");
        return caught ? 0 : 1;
    }
}
