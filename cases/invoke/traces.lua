-- A hot loop becomes machine code, its hot exit is patched to a side trace, and both compute what
-- the interpreter does.
-- NEEDS: boot/hello.lua
-- UNSUPPORTED: variant=interp
-- REASON: the interpreter compiles no traces
-- XFAIL: cpu=s390x && !own-build
-- RUNTIME-BUG: debian=bookworm
-- REASON: Debian's s390x port has no JIT compiler, and its interpreter dies in this loop
-- FAILS-WITH: ^SIGILL
-- RUN: %exec | FileCheck %s
-- CHECK: root traces: {{[1-9]}}
-- CHECK: side traces: {{[1-9]}}
-- CHECK: compiled and interpreted code agree
local function work()
    local sum, hash = 0, 1
    for i = 1, 3000 do
        if i % 3 == 0 then sum = sum + i / 4 else hash = bit.bxor(bit.rol(hash, 5), i) end
    end
    return sum .. " " .. hash
end

jit.off()
local interpreted = work()
jit.on()

local finished, kind = { root = 0, side = 0 }, nil
jit.attach(function(event, _, _, _, parent)
    if event == "start" then kind = parent and "side" or "root" end
    if event == "stop" then finished[kind] = finished[kind] + 1 end
end, "trace")
local compiled = work()

print("root traces: " .. finished.root)
print("side traces: " .. finished.side)
assert(compiled == interpreted, "compiled " .. compiled .. ", interpreted " .. interpreted)
print("compiled and interpreted code agree")
