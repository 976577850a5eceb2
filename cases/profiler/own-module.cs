// Mono loads a profiler by name, exports its API to it, and calls it from generated code without
// harm to the method's argument or result.
// NEEDS: boot/hello.cs
// RUN: %cc %shared %S/Inputs/mono-module.c -o libmono-profiler-count%so
// RUN: %compile -noconfig && %exec --profile=count:word | FileCheck %s
// CHECK: loaded as count:word
// CHECK-NEXT: entered 10, left 10{{$}}
using System.Runtime.CompilerServices;

class Program {
    [MethodImpl(MethodImplOptions.NoInlining)]
    static double Counted(double value) { return value * 2; }

    static int Main() {
        double value = 1;
        for (int i = 0; i < 10; i++)
            value = Counted(value);
        return value == 1024 ? 0 : 1;
    }
}
