-- Every value arrives intact when the runtime calls C:
--   void f(float a0, double a1, int32_t a2)
-- NEEDS: boot/hello.lua
-- REQUIRES: cpu=mipsel
-- XFAIL: !own-build
-- RUNTIME-BUG: debian=bookworm
-- REASON: LuaJIT misplaces an integer that follows a float and a double
-- FAILS-WITH: ^.. CHECK. a2 =
-- RUN: sed -n 's,^--|,,p' %s > native.c
-- RUN: %target_cc native.c %shared -o libnative%so
-- RUN: %compile
-- RUN: %exec -e %{library-path}=. | tee output
-- RUN: FileCheck --match-full-lines --input-file output %s
-- CHECK: a0 = 1.5
-- CHECK: a1 = 5002.1
-- CHECK: a2 = -100000003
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
--| CONVENTION void f0(float a0, double a1, int32_t a2)
--| {
--|     REAL(a0);
--|     REAL(a1);
--|     SIGNED(a2);
--| }
local ffi = require("ffi")
ffi.cdef([[
void f0(float, double, int32_t);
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
    local a0 = 1.5
    local a1 = 5002.1
    local a2 = -100000003
    local result = native.f0(a0, a1, a2)
end
checks[0]()
-- For `bringup export`: {"sweep":"abi","kind":0,"check":"v f d i","sum":"69f3ffa8"}
