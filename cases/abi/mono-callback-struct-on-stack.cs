// Every value arrives intact when C calls the runtime back:
//   void f(double a0, double a1, double a2, double a3, double a4, double a5, double a6, double a7, struct { double m0; } a8)
// NEEDS: invoke/pinvoke-scalars.cs
// REQUIRES: cpu=arm
// XFAIL: !own-build
// RUNTIME-BUG: debian=bookworm
// REASON: a callback does not find a struct of doubles that C put on the stack
// FAILS-WITH: ^.. CHECK. a8\.m0 =
// RUN: sed -n 's,^//|,,p' %s > native.c
// RUN: %target_cc native.c %shared -o libnative%so
// RUN: %compile
// RUN: %exec | tee output
// RUN: FileCheck --match-full-lines --input-file output %s
// CHECK: a0 = 5001.1
// CHECK: a1 = 5002.1
// CHECK: a2 = 5003.1
// CHECK: a3 = 5004.1
// CHECK: a4 = 5005.1
// CHECK: a5 = 5006.1
// CHECK: a6 = 5007.1
// CHECK: a7 = 5008.1
// CHECK: a8.m0 = 5009.1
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
//| typedef struct { double m0; } S0;
//| void call0(CONVENTION void (*callback)(double, double, double, double, double, double, double, double, S0))
//| {
//|     double a0;
//|     double a1;
//|     double a2;
//|     double a3;
//|     double a4;
//|     double a5;
//|     double a6;
//|     double a7;
//|     S0 a8;
//|     a0 = 5001.1;
//|     a1 = 5002.1;
//|     a2 = 5003.1;
//|     a3 = 5004.1;
//|     a4 = 5005.1;
//|     a5 = 5006.1;
//|     a6 = 5007.1;
//|     a7 = 5008.1;
//|     a8.m0 = 5009.1;
//|     callback(a0, a1, a2, a3, a4, a5, a6, a7, a8);
//| }
using System;
using System.Globalization;
using System.Runtime.InteropServices;

unsafe struct S0 { public double m0; }

unsafe class Program {
    static void Show(string path, long x) { Console.WriteLine(path + " = " + x); }
    static void Show(string path, ulong x) { Console.WriteLine(path + " = " + x); }
    static void Show(string path, double x) {
        Console.WriteLine(path + " = " + x.ToString("R", CultureInfo.InvariantCulture));
    }

    public static void f0(double a0, double a1, double a2, double a3, double a4, double a5, double a6, double a7, S0 a8) {
        Show("a0", (double)a0);
        Show("a1", (double)a1);
        Show("a2", (double)a2);
        Show("a3", (double)a3);
        Show("a4", (double)a4);
        Show("a5", (double)a5);
        Show("a6", (double)a6);
        Show("a7", (double)a7);
        Show("a8.m0", (double)a8.m0);
    }
    delegate void Callback0(double a0, double a1, double a2, double a3, double a4, double a5, double a6, double a7, S0 a8);
    [DllImport("native")] static extern void call0(Callback0 callback);
    static void Main() {
        Callback0 callback = f0;
        call0(callback);
        GC.KeepAlive(callback);
    }
}
// For `bringup export`: {"sweep":"abi","kind":1,"check":"v d d d d d d d d {d}","sum":"e232c58c"}
