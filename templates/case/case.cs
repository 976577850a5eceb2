// Say here, in one sentence, what holds on a good port. docs/cases.md lists the directives.
// NEEDS: boot/hello.cs
// RUN: %compile && %exec | FileCheck %s
// CHECK: a pointer has {{4|8}} bytes
using System;

class Program {
    static void Main() {
        Console.WriteLine("a pointer has {0} bytes", IntPtr.Size);
    }
}
