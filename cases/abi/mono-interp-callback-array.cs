// Every value arrives intact when C calls the runtime back:
//   void f(struct { int64_t m0[2]; } a0)
// NEEDS: invoke/pinvoke-scalars.cs
// REQUIRES: variant=interp && cpu=x86_64
// XFAIL: !own-build
// RUNTIME-BUG: debian=bookworm
// REASON: an interpreted callback gets only the first word of a fixed buffer
// FAILS-WITH: ^.. CHECK. a0\.m0\[1\] =
// RUN: sed -n 's,^//|,,p' %s > native.c
// RUN: %target_cc native.c %shared -o libnative%so
// RUN: %compile
// RUN: %exec | tee output
// RUN: FileCheck --match-full-lines --input-file output %s
// CHECK: a0.m0[0] = -5000010000000001
// CHECK: a0.m0[1] = -5000020000000002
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
//| typedef struct { int64_t m0[2]; } S0;
//| void call0(CONVENTION void (*callback)(S0))
//| {
//|     S0 a0;
//|     a0.m0[0] = -5000010000000001;
//|     a0.m0[1] = -5000020000000002;
//|     callback(a0);
//| }
using System;
using System.Globalization;
using System.Runtime.InteropServices;

unsafe struct S0 { public fixed long m0[2]; }

unsafe class Program {
    static void Show(string path, long x) { Console.WriteLine(path + " = " + x); }
    static void Show(string path, ulong x) { Console.WriteLine(path + " = " + x); }
    static void Show(string path, double x) {
        Console.WriteLine(path + " = " + x.ToString("R", CultureInfo.InvariantCulture));
    }

    public static void f0(S0 a0) {
        Show("a0.m0[0]", (long)a0.m0[0]);
        Show("a0.m0[1]", (long)a0.m0[1]);
    }
    delegate void Callback0(S0 a0);
    [DllImport("native")] static extern void call0(Callback0 callback);
    static void Main() {
        Callback0 callback = f0;
        call0(callback);
        GC.KeepAlive(callback);
    }
}
// For `bringup export`: {"sweep":"abi","kind":1,"check":"v {2l}","sum":"9f4e7e70"}
