// Every value arrives intact when the runtime calls C:
//   void f(int8_t a0)
// NEEDS: invoke/pinvoke-scalars.cs
// REQUIRES: variant=interp && cpu=arm
// XFAIL: *
// RUNTIME-BUG: debian=bookworm
// REASON: Mono's interpreter widens a signed byte or short with zeros
// FAILS-WITH: ^a0 = 253\s.*\s.. CHECK. a0 =
// RUN: sed -n 's,^//|,,p' %s > native.c
// RUN: %target_cc native.c %shared -o libnative%so
// RUN: %compile
// RUN: %exec | tee output
// RUN: FileCheck --match-full-lines --input-file output %s
// CHECK: a0 = -3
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
//| CONVENTION void f0(int8_t a0)
//| {
//|     SIGNED(a0);
//| }
using System;
using System.Globalization;
using System.Runtime.InteropServices;


unsafe class Program {
    static void Show(string path, long x) { Console.WriteLine(path + " = " + x); }
    static void Show(string path, ulong x) { Console.WriteLine(path + " = " + x); }
    static void Show(string path, double x) {
        Console.WriteLine(path + " = " + x.ToString("R", CultureInfo.InvariantCulture));
    }

    [DllImport("native")] static extern void f0(sbyte a0);
    static void Main() {
        var a0 = new sbyte();
        a0 = -3;
        f0(a0);
    }
}
// For `bringup export`: {"sweep":"abi","kind":0,"check":"v b","sum":"3fb74425"}
