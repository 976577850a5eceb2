-- Every value arrives intact when the runtime calls C:
--   void f(double a0, double a1, double a2, double a3, double a4, double a5, double a6, struct { double m0; double m1; } a7, double a8)
-- NEEDS: boot/hello.lua
-- REQUIRES: cpu=arm
-- XFAIL: !own-build
-- RUNTIME-BUG: debian=bookworm
-- REASON: LuaJIT misplaces a double that follows a struct which went to the stack
-- FAILS-WITH: ^.. CHECK. a8 =
-- RUN: sed -n 's,^--|,,p' %s > native.c
-- RUN: %target_cc native.c %shared -o libnative%so
-- RUN: %compile
-- RUN: %exec -e %{library-path}=. | tee output
-- RUN: FileCheck --match-full-lines --input-file output %s
-- CHECK: a0 = 5001.1
-- CHECK: a1 = 5002.1
-- CHECK: a2 = 5003.1
-- CHECK: a3 = 5004.1
-- CHECK: a4 = 5005.1
-- CHECK: a5 = 5006.1
-- CHECK: a6 = 5007.1
-- CHECK: a7.m0 = 5008.1
-- CHECK: a7.m1 = 5009.1
-- CHECK: a8 = 5010.1
--
-- C's side:
--| #include <stdarg.h>
--| #include <stdint.h>
--| #include <stdio.h>
--| #include <stdlib.h>
--| #define SHOW(format, path, value) (printf("%s = " format "\n", path, value), fflush(stdout))
--| #define SIGNED(x) SHOW("%lld", #x, (long long)(x))
--| #define UNSIGNED(x) SHOW("%llu", #x, (unsigned long long)(x))
--| #define POINTER(x) SHOW("%llu", #x, (unsigned long long)(uintptr_t)(x))
--| #define REAL(x) show_real(#x, x)
--| static inline void show_real(const char *path, double x)
--| {
--|     char text[400];
--|     sprintf(text, "%.1f", x);
--|     if (atof(text) != x)
--|         sprintf(text, "%.17g", x);
--|     SHOW("%s", path, text);
--| }
--| #ifndef CONVENTION
--| #define CONVENTION
--| #endif
--| typedef struct { double m0; double m1; } S0;
--| CONVENTION void f0(double a0, double a1, double a2, double a3, double a4, double a5, double a6, S0 a7, double a8)
--| {
--|     REAL(a0);
--|     REAL(a1);
--|     REAL(a2);
--|     REAL(a3);
--|     REAL(a4);
--|     REAL(a5);
--|     REAL(a6);
--|     REAL(a7.m0);
--|     REAL(a7.m1);
--|     REAL(a8);
--| }
local ffi = require("ffi")
ffi.cdef([[
typedef struct { double m0; double m1; } S0;
void f0(double, double, double, double, double, double, double, S0, double);
]])
local native = ffi.load("native")
local function show(path, x)
    local text = tostring(x):gsub("U?LL$", "")
    if type(x) == "number" and tonumber(text) ~= x then text = ("%.17g"):format(x) end
    io.write(path, " = ", text, "\n")
    io.flush()
end
local checks = {}
checks[0] = function()
    local a0 = 5001.1
    local a1 = 5002.1
    local a2 = 5003.1
    local a3 = 5004.1
    local a4 = 5005.1
    local a5 = 5006.1
    local a6 = 5007.1
    local a7 = ffi.new("S0")
    a7.m0 = 5008.1
    a7.m1 = 5009.1
    local a8 = 5010.1
    local result = native.f0(a0, a1, a2, a3, a4, a5, a6, a7, a8)
end
checks[0]()
-- For `bringup export`: {"sweep":"abi","kind":0,"check":"v d d d d d d d {dd} d","sum":"643b663c"}
