// Every value arrives intact when the runtime calls C:
//   struct { int32_t m0; } f(void)
// NEEDS: invoke/pinvoke-scalars.cs
// REQUIRES: cpu=ppc64le
// XFAIL: *
// RUNTIME-BUG: debian=bookworm
// REASON: Mono does not take a small struct of integers from the result registers
// FAILS-WITH: ^result\.m0 = 0\s.*\s.. CHECK. result\.m0 =
// RUN: sed -n 's,^//|,,p' %s > native.c
// RUN: %target_cc native.c %shared -o libnative%so
// RUN: %compile
// RUN: %exec | tee output
// RUN: FileCheck --match-full-lines --input-file output %s
// CHECK: result.m0 = -100000001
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
//| CONVENTION S0 f0(void)
//| {
//|     S0 result;
//|     result.m0 = -100000001;
//|     return result;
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

    [DllImport("native")] static extern S0 f0();
    static void Main() {
        var result = (S0)f0();
        Show("result.m0", (long)result.m0);
    }
}
// For `bringup export`: {"sweep":"abi","kind":0,"check":"{i}","sum":"f42e6402"}
