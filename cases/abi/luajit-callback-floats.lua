-- Every value arrives intact when C calls the runtime back:
--   void f(float a0, float a1)
-- NEEDS: boot/hello.lua
-- REQUIRES: cpu=arm
-- XFAIL: *
-- RUNTIME-BUG: debian=bookworm
-- REASON: a callback gets its first float in place of its second
-- FAILS-WITH: ^a1 = 1\.5\s.*\s.. CHECK. a1 =
-- RUN: sed -n 's,^--|,,p' %s > native.c
-- RUN: %target_cc native.c %shared -o libnative%so
-- RUN: %compile
-- RUN: %exec -e %{library-path}=. | tee output
-- RUN: FileCheck --match-full-lines --input-file output %s
-- CHECK: a0 = 1.5
-- CHECK: a1 = 2.5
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
--| void call0(CONVENTION void (*callback)(float, float))
--| {
--|     float a0;
--|     float a1;
--|     a0 = 1.5;
--|     a1 = 2.5;
--|     callback(a0, a1);
--| }
local ffi = require("ffi")
ffi.cdef([[
void call0(void (*)(float, float));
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
  native.call0(function(a0, a1)
    show("a0", a0)
    show("a1", a1)
  end)
end
checks[0]()
-- For `bringup export`: {"sweep":"abi","kind":1,"check":"v f f","sum":"44080818"}
