// Every value arrives intact when C calls the runtime back:
//   struct { int32_t m0; struct { struct { int32_t m0; } m0; } m1; } f(void)
// NEEDS: invoke/pinvoke-scalars.cs
// REQUIRES: cpu=x86_64
// XFAIL: *
// RUNTIME-BUG: debian=bookworm
// REASON: Mono loses a member of a small result that is nested three deep
// FAILS-WITH: ^result\.m1\.m0\.m0 = 0\s.*\s.. CHECK. result\.m1\.m0\.m0 =
// RUN: sed -n 's,^//|,,p' %s > native.c
// RUN: %target_cc native.c %shared -o libnative%so
// RUN: %compile
// RUN: %exec | tee output
// RUN: FileCheck --match-full-lines --input-file output %s
// CHECK: result.m0 = -100000001
// CHECK: result.m1.m0.m0 = -100000002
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
//| typedef struct { int32_t m0; S1 m1; } S2;
//| void call0(CONVENTION S2 (*callback)(void))
//| {
//|     S2 result = callback();
//|     SIGNED(result.m0);
//|     SIGNED(result.m1.m0.m0);
//| }
using System;
using System.Globalization;
using System.Runtime.InteropServices;

unsafe struct S0 { public int m0; }
unsafe struct S1 { public S0 m0; }
unsafe struct S2 { public int m0; public S1 m1; }

unsafe class Program {
    static void Show(string path, long x) { Console.WriteLine(path + " = " + x); }
    static void Show(string path, ulong x) { Console.WriteLine(path + " = " + x); }
    static void Show(string path, double x) {
        Console.WriteLine(path + " = " + x.ToString("R", CultureInfo.InvariantCulture));
    }

    public static S2 f0() {
        var result = new S2();
        result.m0 = -100000001;
        result.m1.m0.m0 = -100000002;
        return result;
    }
    delegate S2 Callback0();
    [DllImport("native")] static extern void call0(Callback0 callback);
    static void Main() {
        Callback0 callback = f0;
        call0(callback);
        GC.KeepAlive(callback);
    }
}
// For `bringup export`: {"sweep":"abi","kind":1,"check":"{i{{i}}}","sum":"73169d48"}
