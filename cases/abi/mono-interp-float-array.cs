// Every value arrives intact when the runtime calls C:
//   void f(struct { double m0[2]; } a0, double a1)
// NEEDS: invoke/pinvoke-scalars.cs
// REQUIRES: variant=interp && cpu=arm
// XFAIL: *
// RUNTIME-BUG: debian=bookworm
// REASON: Mono's interpreter gives a fixed buffer of doubles one register
// FAILS-WITH: ^a0\.m0\[1\] = 5003\.1\sa1 = .*\s.*\s.. CHECK. a0\.m0\[1\] =
// RUN: sed -n 's,^//|,,p' %s > native.c
// RUN: %target_cc native.c %shared -o libnative%so
// RUN: %compile
// RUN: %exec | tee output
// RUN: FileCheck --match-full-lines --input-file output %s
// CHECK: a0.m0[0] = 5001.1
// CHECK: a0.m0[1] = 5002.1
// CHECK: a1 = 5003.1
//
// C's side:
//| #include <stdarg.h>
//| #include <stdint.h>
//| #include <stdio.h>
//| #include <stdlib.h>
//| #define SHOW(format, path, value) (printf("%s = " format "\n", path, value), fflush(stdout))
//| #define SIGNED(x) SHOW("%lld", #x, (long long)(x))
//| #define UNSIGNED(x) SHOW("%llu", #x, (unsigned long long)(x))
//| #define POINTER(x) SHOW("%llu", #x, (unsigned long long)(uintptr_t)(x))
//| #define REAL(x) show_real(#x, x)
//| static inline void show_real(const char *path, double x)
//| {
//|     char text[400];
//|     sprintf(text, "%.1f", x);
//|     if (atof(text) != x)
//|         sprintf(text, "%.17g", x);
//|     SHOW("%s", path, text);
//| }
//| #ifndef CONVENTION
//| #define CONVENTION
//| #endif
//| typedef struct { double m0[2]; } S0;
//| CONVENTION void f0(S0 a0, double a1)
//| {
//|     REAL(a0.m0[0]);
//|     REAL(a0.m0[1]);
//|     REAL(a1);
//| }
using System;
using System.Globalization;
using System.Runtime.InteropServices;

unsafe struct S0 { public fixed double m0[2]; }

unsafe class Program {
    static void Show(string path, long x) { Console.WriteLine(path + " = " + x); }
    static void Show(string path, ulong x) { Console.WriteLine(path + " = " + x); }
    static void Show(string path, double x) {
        Console.WriteLine(path + " = " + x.ToString("R", CultureInfo.InvariantCulture));
    }

    [DllImport("native")] static extern void f0(S0 a0, double a1);
    static void Main() {
        var a0 = new S0();
        var a1 = new double();
        a0.m0[0] = 5001.1;
        a0.m0[1] = 5002.1;
        a1 = 5003.1;
        f0(a0, a1);
    }
}
// For `bringup export`: {"sweep":"abi","kind":0,"check":"v {2d} d","sum":"330eb121"}
