// The first call through an interface, a generic virtual method or a delegate enters a trampoline,
// which must keep the arguments while it compiles the method. The second takes the patched path.
// NEEDS: boot/hello.cs
// RUN: %compile -noconfig && %exec
using System;

interface IScale { double Scale(long whole, double part); }
delegate double Scaler(long whole, double part);

struct Boxed : IScale {
    public int factor;
    public double Scale(long whole, double part) { return factor * (whole + part); }
}

class Program {
    public virtual double Generic<T>(long whole, double part) { return 2 * (whole + part); }
    static double Static(long whole, double part) { return 2 * (whole + part); }

    static void Expect(string path, double result) {
        if (result == 2 * ((1L << 32) + 0.5))
            return;
        Console.WriteLine(path + " gave " + result);
        Environment.ExitCode = 1;
    }

    static void Main() {
        IScale boxed = new Boxed { factor = 2 };
        Scaler scaler = Static;
        for (int i = 0; i < 2; i++) {
            Expect("the interface", boxed.Scale(1L << 32, 0.5));
            Expect("the generic method", new Program().Generic<string>(1L << 32, 0.5));
            Expect("the delegate", scaler(1L << 32, 0.5));
        }
    }
}
