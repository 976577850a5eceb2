-- Every value arrives intact when the runtime calls C:
--   struct { int32_t m0; } f(double a0)
-- NEEDS: boot/hello.lua
-- REQUIRES: cpu=mipsel
-- XFAIL: *
-- RUNTIME-BUG: debian=bookworm
-- REASON: LuaJIT misplaces a first double when the result is a struct
-- FAILS-WITH: ^a0 = 0\.0\sresult\.m0 = -100000002\s.*\s.. CHECK. a0 =
-- RUN: sed -n 's,^--|,,p' %s > native.c
-- RUN: %target_cc native.c %shared -o libnative%so
-- RUN: %compile
-- RUN: %exec -e %{library-path}=. | tee output
-- RUN: FileCheck --match-full-lines --input-file output %s
-- CHECK: a0 = 5001.1
-- CHECK: result.m0 = -100000002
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
--| typedef struct { int32_t m0; } S0;
--| CONVENTION S0 f0(double a0)
--| {
--|     REAL(a0);
--|     S0 result;
--|     result.m0 = -100000002;
--|     return result;
--| }
local ffi = require("ffi")
ffi.cdef([[
typedef struct { int32_t m0; } S0;
S0 f0(double);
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
    local result = native.f0(a0)
    show("result.m0", result.m0)
end
checks[0]()
-- For `bringup export`: {"sweep":"abi","kind":0,"check":"{i} d","sum":"d053d506"}
