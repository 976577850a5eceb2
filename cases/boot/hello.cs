// Mono starts, compiles Main, prints and returns an exit status.
// NEEDS: boot/call.cs
// RUN: %compile
// RUN: %exec | FileCheck %s
// RUN: %exec one two; test $? = 42
// CHECK: hello from managed code
using System;

class Program {
    static int Main(string[] arguments) {
        Console.WriteLine("hello from managed code");
        return arguments.Length * 21;
    }
}
