// Start-up's first runtime-invoke wrapper calls a constructor with a string, to make the
// exceptions that Mono keeps ready. This takes the same path, with an object of our own.
// NEEDS: boot/hello.cs
// RUN: %compile -noconfig && %exec
using System;

class Program {
    readonly string message;

    public Program(string text) { message = text; }

    static int Main() {
        var constructor = typeof(Program).GetConstructors()[0];
        var made = (Program)constructor.Invoke(new object[] { "out of memory" });
        if (made.message == "out of memory")
            return 0;
        Console.WriteLine("the constructor stored '" + made.message + "'");
        return 1;
    }
}
