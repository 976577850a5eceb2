// Every value arrives intact when the runtime calls C:
//   void f(int32_t a0, double a1, S0 a2, int32_t a3, int32_t a4, S1 a5)
// NEEDS: boot/output.c
// REQUIRES: variant=libffi && cpu=x86_64
// XFAIL: *
// RUNTIME-BUG: debian=bookworm
// REASON: libffi 3.4.4 loses the first double if a mixed struct takes the last integer register
// FAILS-WITH: ^a1 = 5008\.1\s(a[2-5].*\s){6}.*\s.. CHECK. a1 =
// RUN: sed -n 's,^//|,,p' %s > native.c
// RUN: %target_cc native.c -c -o native.o
// RUN: %compile native.o
// RUN: %exec | tee output
// RUN: FileCheck --match-full-lines --input-file output %s
// CHECK: a0 = -100000001
// CHECK: a1 = 5002.1
// CHECK: a2.m0 = -100000003
// CHECK: a2.m1 = -5000040000000004
// CHECK: a3 = -100000005
// CHECK: a4 = -100000006
// CHECK: a5.m0 = -100000007
// CHECK: a5.m1 = 5008.1
//
// C's side:
// clang-format off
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
//| typedef struct { int32_t m0; int64_t m1; } S0;
//| typedef struct { int32_t m0; double m1; } S1;
//| CONVENTION void f0(int32_t a0, double a1, S0 a2, int32_t a3, int32_t a4, S1 a5)
//| {
//|     SIGNED(a0);
//|     REAL(a1);
//|     SIGNED(a2.m0);
//|     SIGNED(a2.m1);
//|     SIGNED(a3);
//|     SIGNED(a4);
//|     SIGNED(a5.m0);
//|     REAL(a5.m1);
//| }
// clang-format on
#if __has_include(<ffi.h>)
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#define SHOW(format, path, value) (printf("%s = " format "\n", path, value), fflush(stdout))
#define SIGNED(x) SHOW("%lld", #x, (long long)(x))
#define UNSIGNED(x) SHOW("%llu", #x, (unsigned long long)(x))
#define POINTER(x) SHOW("%llu", #x, (unsigned long long)(uintptr_t)(x))
#define REAL(x) show_real(#x, x)
static inline void show_real(const char *path, double x)
{
    char text[400];
    sprintf(text, "%.1f", x);
    if (atof(text) != x)
        sprintf(text, "%.17g", x);
    SHOW("%s", path, text);
}
#include <ffi.h>
typedef struct {
    int32_t m0;
    int64_t m1;
} S0;
typedef struct {
    int32_t m0;
    double m1;
} S1;
static ffi_type type0 = {0, 0, FFI_TYPE_STRUCT,
                         (ffi_type *[]){&ffi_type_sint32, &ffi_type_sint64, NULL}};
static ffi_type type1 = {0, 0, FFI_TYPE_STRUCT,
                         (ffi_type *[]){&ffi_type_sint32, &ffi_type_double, NULL}};
void f0(void);
static void check0(void)
{
    ffi_cif cif;
    ffi_type *types[] = {&ffi_type_sint32, &ffi_type_double, &type0, &ffi_type_sint32,
                         &ffi_type_sint32, &type1,           NULL};
    ffi_prep_cif(&cif, FFI_DEFAULT_ABI, 6, &ffi_type_void, types);
    int32_t a0;
    double a1;
    S0 a2;
    int32_t a3;
    int32_t a4;
    S1 a5;
    a0 = -100000001;
    a1 = 5002.1;
    a2.m0 = -100000003;
    a2.m1 = -5000040000000004;
    a3 = -100000005;
    a4 = -100000006;
    a5.m0 = -100000007;
    a5.m1 = 5008.1;
    void *values[] = {&a0, &a1, &a2, &a3, &a4, &a5, NULL};
    union {
        ffi_sarg value;
        ffi_arg room[2];
    } held;
    ffi_call(&cif, f0, &held, values);
}
int main(void)
{
    check0();
    return 0;
}
#endif
