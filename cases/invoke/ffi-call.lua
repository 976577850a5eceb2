-- The FFI calls C with mixed, spilled, struct and variadic arguments.
-- NEEDS: boot/hello.lua
-- RUN: %cc %shared %S/Inputs/lua-ffi.c -o library%so
-- RUN: %exec ./library%so | FileCheck %s
-- CHECK: mixed 952{{$}}
-- CHECK: spilled 385{{$}}
-- CHECK: variadic 7 2.5 text
-- CHECK: struct 3 -8{{$}}
local ffi = require("ffi")
ffi.cdef([[
    typedef struct { float x, y; } Point;
    double mixed(int8_t, double, int64_t, float);
    int spilled(int, int, int, int, int, int, int, int, int, int);
    Point scaled(Point, float);
    int snprintf(char *, size_t, const char *, ...);
]])
local library = ffi.load(arg[1])
io.stdout:setvbuf("line")

print("mixed " .. library.mixed(-3, 0.5, 7 * 2 ^ 32, 0.25))
print("spilled " .. library.spilled(1, 2, 3, 4, 5, 6, 7, 8, 9, 10))

local buffer = ffi.new("char[32]")
ffi.C.snprintf(buffer, 32, "%d %.1f %s", ffi.new("int", 7), 2.5, "text")
print("variadic " .. ffi.string(buffer))

local point = library.scaled(ffi.new("Point", 1.5, -4), 2)
print("struct " .. point.x .. " " .. point.y)
