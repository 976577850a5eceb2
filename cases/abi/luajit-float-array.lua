-- Every value arrives intact when the runtime calls C:
--   void f(struct { double m0[2]; } a0)
-- NEEDS: boot/hello.lua
-- REQUIRES: cpu=arm || cpu=aarch64
-- XFAIL: *
-- RUNTIME-BUG: debian=bookworm
-- REASON: LuaJIT does not pass a struct with an array of doubles in floating-point registers
-- FAILS-WITH: ^a0\.m0\[0\] = 0\.0\sa0\.m0\[1\] = 0\.0\s.*\s.. CHECK. a0\.m0\[0\] =
-- RUN: sed -n 's,^--|,,p' %s > native.c
-- RUN: %target_cc native.c %shared -o libnative%so
-- RUN: %compile
-- RUN: %exec -e %{library-path}=. | tee output
-- RUN: FileCheck --match-full-lines --input-file output %s
-- CHECK: a0.m0[0] = 5001.1
-- CHECK: a0.m0[1] = 5002.1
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
--| typedef struct { double m0[2]; } S0;
--| CONVENTION void f0(S0 a0)
--| {
--|     REAL(a0.m0[0]);
--|     REAL(a0.m0[1]);
--| }
local ffi = require("ffi")
ffi.cdef([[
typedef struct { double m0[2]; } S0;
void f0(S0);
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
    local a0 = ffi.new("S0")
    a0.m0[0] = 5001.1
    a0.m0[1] = 5002.1
    local result = native.f0(a0)
end
checks[0]()
-- For `bringup export`: {"sweep":"abi","kind":0,"check":"v {2d}","sum":"08145ec3"}
