// Every value arrives intact when the runtime calls C:
//   void f(struct { int64_t m0; struct { struct { int32_t m0; } m0; } m1; } a0)
// NEEDS: invoke/pinvoke-scalars.cs
// REQUIRES: cpu=x86_64
// XFAIL: *
// RUNTIME-BUG: debian=bookworm
// REASON: Mono aborts on a small struct that is nested three deep
// FAILS-WITH: Assertion at mini-amd64\.c:[0-9]+, condition .class1 != ARG_CLASS_NO_CLASS. not met
// RUN: sed -n 's,^//|,,p' %s > native.c
// RUN: %target_cc native.c %shared -o libnative%so
// RUN: %compile
// RUN: %exec | FileCheck --match-full-lines %s
// CHECK: a0.m0 = -5000010000000001
// CHECK: a0.m1.m0.m0 = -100000002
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
//| typedef struct { int32_t m0; } S0;
//| typedef struct { S0 m0; } S1;
//| typedef struct { int64_t m0; S1 m1; } S2;
//| CONVENTION void f0(S2 a0)
//| {
//|     SIGNED(a0.m0);
//|     SIGNED(a0.m1.m0.m0);
//| }
using System;
using System.Globalization;
using System.Runtime.InteropServices;

unsafe struct S0 { public int m0; }
unsafe struct S1 { public S0 m0; }
unsafe struct S2 { public long m0; public S1 m1; }

unsafe class Program {
    static void Show(string path, long x) { Console.WriteLine(path + " = " + x); }
    static void Show(string path, ulong x) { Console.WriteLine(path + " = " + x); }
    static void Show(string path, double x) {
        Console.WriteLine(path + " = " + x.ToString("R", CultureInfo.InvariantCulture));
    }

    [DllImport("native")] static extern void f0(S2 a0);
    static void Main() {
        var a0 = new S2();
        a0.m0 = -5000010000000001;
        a0.m1.m0.m0 = -100000002;
        f0(a0);
    }
}
// For `bringup export`: {"sweep":"abi","kind":0,"check":"v {l{{i}}}","sum":"f9a4fffc"}
