-- Every value arrives intact when the runtime calls C:
--   void f(struct { double m0; } a0, struct { int32_t m0; int64_t m1; } a1)
-- NEEDS: boot/hello.lua
-- REQUIRES: cpu=s390x
-- XFAIL: !own-build
-- RUNTIME-BUG: debian=bookworm
-- REASON: with Debian's s390x port, a large struct after a struct of one double crashes the call
-- FAILS-WITH: ^SIGSEGV
-- RUN: sed -n 's,^--|,,p' %s > native.c
-- RUN: %target_cc native.c %shared -o libnative%so
-- RUN: %compile
-- RUN: %exec -e %{library-path}=. | FileCheck --match-full-lines %s
-- CHECK: a0.m0 = 5001.1
-- CHECK: a1.m0 = -100000002
-- CHECK: a1.m1 = -5000030000000003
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
--| typedef struct { double m0; } S0;
--| typedef struct { int32_t m0; int64_t m1; } S1;
--| CONVENTION void f0(S0 a0, S1 a1)
--| {
--|     REAL(a0.m0);
--|     SIGNED(a1.m0);
--|     SIGNED(a1.m1);
--| }
local ffi = require("ffi")
ffi.cdef([[
typedef struct { double m0; } S0;
typedef struct { int32_t m0; int64_t m1; } S1;
void f0(S0, S1);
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
    a0.m0 = 5001.1
    local a1 = ffi.new("S1")
    a1.m0 = -100000002
    a1.m1 = -5000030000000003LL
    local result = native.f0(a0, a1)
end
checks[0]()
-- For `bringup export`: {"sweep":"abi","kind":0,"check":"v {d} {il}","sum":"b0ff5d9b"}
