// Every value arrives intact when the runtime calls C:
//   void f(double a0, double a1, double a2, double a3, double a4, double a5, double a6, double a7, double a8, double a9, double a10, double a11, struct { double m0; double m1; } a12)
// NEEDS: invoke/pinvoke-scalars.cs
// REQUIRES: cpu=ppc64le
// XFAIL: *
// RUNTIME-BUG: debian=bookworm
// REASON: Mono aborts on a struct of doubles that only partly fits the registers
// FAILS-WITH: Assertion at mini-codegen\.c:[0-9]+, condition .! is_global_ireg \(hreg\). not met
// RUN: sed -n 's,^//|,,p' %s > native.c
// RUN: %target_cc native.c %shared -o libnative%so
// RUN: %compile
// RUN: %exec | FileCheck --match-full-lines %s
// CHECK: a0 = 5001.1
// CHECK: a1 = 5002.1
// CHECK: a2 = 5003.1
// CHECK: a3 = 5004.1
// CHECK: a4 = 5005.1
// CHECK: a5 = 5006.1
// CHECK: a6 = 5007.1
// CHECK: a7 = 5008.1
// CHECK: a8 = 5009.1
// CHECK: a9 = 5010.1
// CHECK: a10 = 5011.1
// CHECK: a11 = 5012.1
// CHECK: a12.m0 = 5013.1
// CHECK: a12.m1 = 5014.1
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
//| typedef struct { double m0; double m1; } S0;
//| CONVENTION void f0(double a0, double a1, double a2, double a3, double a4, double a5, double a6, double a7, double a8, double a9, double a10, double a11, S0 a12)
//| {
//|     REAL(a0);
//|     REAL(a1);
//|     REAL(a2);
//|     REAL(a3);
//|     REAL(a4);
//|     REAL(a5);
//|     REAL(a6);
//|     REAL(a7);
//|     REAL(a8);
//|     REAL(a9);
//|     REAL(a10);
//|     REAL(a11);
//|     REAL(a12.m0);
//|     REAL(a12.m1);
//| }
using System;
using System.Globalization;
using System.Runtime.InteropServices;

unsafe struct S0 { public double m0; public double m1; }

unsafe class Program {
    static void Show(string path, long x) { Console.WriteLine(path + " = " + x); }
    static void Show(string path, ulong x) { Console.WriteLine(path + " = " + x); }
    static void Show(string path, double x) {
        Console.WriteLine(path + " = " + x.ToString("R", CultureInfo.InvariantCulture));
    }

    [DllImport("native")] static extern void f0(double a0, double a1, double a2, double a3, double a4, double a5, double a6, double a7, double a8, double a9, double a10, double a11, S0 a12);
    static void Main() {
        var a0 = new double();
        var a1 = new double();
        var a2 = new double();
        var a3 = new double();
        var a4 = new double();
        var a5 = new double();
        var a6 = new double();
        var a7 = new double();
        var a8 = new double();
        var a9 = new double();
        var a10 = new double();
        var a11 = new double();
        var a12 = new S0();
        a0 = 5001.1;
        a1 = 5002.1;
        a2 = 5003.1;
        a3 = 5004.1;
        a4 = 5005.1;
        a5 = 5006.1;
        a6 = 5007.1;
        a7 = 5008.1;
        a8 = 5009.1;
        a9 = 5010.1;
        a10 = 5011.1;
        a11 = 5012.1;
        a12.m0 = 5013.1;
        a12.m1 = 5014.1;
        f0(a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12);
    }
}
// For `bringup export`: {"sweep":"abi","kind":0,"check":"v d d d d d d d d d d d d {dd}","sum":"9107c908"}
