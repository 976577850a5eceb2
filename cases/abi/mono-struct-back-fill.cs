// Every value arrives intact when the runtime calls C:
//   void f(float a0, double a1, struct { float m0; } a2)
// NEEDS: invoke/pinvoke-scalars.cs
// REQUIRES: cpu=arm
// XFAIL: !own-build
// RUNTIME-BUG: debian=bookworm
// REASON: Mono does not put a struct in the single register that a double skipped
// FAILS-WITH: ^.. CHECK. a2\.m0 =
// RUN: sed -n 's,^//|,,p' %s > native.c
// RUN: %target_cc native.c %shared -o libnative%so
// RUN: %compile
// RUN: %exec | tee output
// RUN: FileCheck --match-full-lines --input-file output %s
// CHECK: a0 = 1.5
// CHECK: a1 = 5002.1
// CHECK: a2.m0 = 3.5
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
//| typedef struct { float m0; } S0;
//| CONVENTION void f0(float a0, double a1, S0 a2)
//| {
//|     REAL(a0);
//|     REAL(a1);
//|     REAL(a2.m0);
//| }
using System;
using System.Globalization;
using System.Runtime.InteropServices;

unsafe struct S0 { public float m0; }

unsafe class Program {
    static void Show(string path, long x) { Console.WriteLine(path + " = " + x); }
    static void Show(string path, ulong x) { Console.WriteLine(path + " = " + x); }
    static void Show(string path, double x) {
        Console.WriteLine(path + " = " + x.ToString("R", CultureInfo.InvariantCulture));
    }

    [DllImport("native")] static extern void f0(float a0, double a1, S0 a2);
    static void Main() {
        var a0 = new float();
        var a1 = new double();
        var a2 = new S0();
        a0 = 1.5f;
        a1 = 5002.1;
        a2.m0 = 3.5f;
        f0(a0, a1, a2);
    }
}
// For `bringup export`: {"sweep":"abi","kind":0,"check":"v f d {f}","sum":"8457c2b2"}
