-- C calls Lua functions through the trampolines that the FFI generates.
-- NEEDS: boot/hello.lua
-- XFAIL: cpu=s390x && !own-build
-- RUNTIME-BUG: debian=bookworm
-- REASON: Debian's s390x port has no callback trampolines, and refuses the first callback
-- FAILS-WITH: too many callbacks
-- RUN: %cc %shared %S/Inputs/lua-ffi.c -o library%so
-- RUN: %exec ./library%so | FileCheck %s
-- CHECK: sorted 1 2 3{{$}}
-- CHECK: received -3 0.5 7 0.25{{$}}
-- CHECK: returned 2.5{{$}}
local ffi = require("ffi")
ffi.cdef([[
    void qsort(void *, size_t, size_t, int (*)(const int *, const int *));
    double call_back(double (*)(int, double, int64_t, float));
]])

local numbers = ffi.new("int[3]", 3, 1, 2)
ffi.C.qsort(numbers, 3, ffi.sizeof("int"), function(left, right) return left[0] - right[0] end)
print(("sorted %d %d %d"):format(numbers[0], numbers[1], numbers[2]))

print("returned " .. ffi.load(arg[1]).call_back(function(small, wide, large, single)
    print(("received %d %g %g %g"):format(small, wide, tonumber(large) / 2 ^ 32, single))
    return 1.25
end))
