// Every value arrives intact when C calls the runtime back:
//   void f(int32_t a0, int32_t a1, int32_t a2, int32_t a3, int32_t a4, int32_t a5, int32_t a6, int32_t a7, struct { int32_t m0; } a8)
// NEEDS: invoke/pinvoke-scalars.cs
// REQUIRES: cpu=ppc64le
// XFAIL: *
// RUNTIME-BUG: debian=bookworm
// REASON: Mono cannot compile a callback with a small struct after the 8 integer registers
// FAILS-WITH: Assertion: should not be reached at mini-ppc\.c:5121$
// RUN: sed -n 's,^//|,,p' %s > native.c
// RUN: %target_cc native.c %shared -o libnative%so
// RUN: %compile
// RUN: %exec | FileCheck --match-full-lines %s
// CHECK: a0 = -100000001
// CHECK: a1 = -100000002
// CHECK: a2 = -100000003
// CHECK: a3 = -100000004
// CHECK: a4 = -100000005
// CHECK: a5 = -100000006
// CHECK: a6 = -100000007
// CHECK: a7 = -100000008
// CHECK: a8.m0 = -100000009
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
//| void call0(CONVENTION void (*callback)(int32_t, int32_t, int32_t, int32_t, int32_t, int32_t, int32_t, int32_t, S0))
//| {
//|     int32_t a0;
//|     int32_t a1;
//|     int32_t a2;
//|     int32_t a3;
//|     int32_t a4;
//|     int32_t a5;
//|     int32_t a6;
//|     int32_t a7;
//|     S0 a8;
//|     a0 = -100000001;
//|     a1 = -100000002;
//|     a2 = -100000003;
//|     a3 = -100000004;
//|     a4 = -100000005;
//|     a5 = -100000006;
//|     a6 = -100000007;
//|     a7 = -100000008;
//|     a8.m0 = -100000009;
//|     callback(a0, a1, a2, a3, a4, a5, a6, a7, a8);
//| }
using System;
using System.Globalization;
using System.Runtime.InteropServices;

unsafe struct S0 { public int m0; }

unsafe class Program {
    static void Show(string path, long x) { Console.WriteLine(path + " = " + x); }
    static void Show(string path, ulong x) { Console.WriteLine(path + " = " + x); }
    static void Show(string path, double x) {
        Console.WriteLine(path + " = " + x.ToString("R", CultureInfo.InvariantCulture));
    }

    public static void f0(int a0, int a1, int a2, int a3, int a4, int a5, int a6, int a7, S0 a8) {
        Show("a0", (long)a0);
        Show("a1", (long)a1);
        Show("a2", (long)a2);
        Show("a3", (long)a3);
        Show("a4", (long)a4);
        Show("a5", (long)a5);
        Show("a6", (long)a6);
        Show("a7", (long)a7);
        Show("a8.m0", (long)a8.m0);
    }
    delegate void Callback0(int a0, int a1, int a2, int a3, int a4, int a5, int a6, int a7, S0 a8);
    [DllImport("native")] static extern void call0(Callback0 callback);
    static void Main() {
        Callback0 callback = f0;
        call0(callback);
        GC.KeepAlive(callback);
    }
}
// For `bringup export`: {"sweep":"abi","kind":1,"check":"v i i i i i i i i {i}","sum":"dc8ca995"}
