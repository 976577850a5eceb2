-- math.floor and math.ceil round, which the interpreter does in assembly of its own on each CPU.
-- NEEDS: boot/hello.lua
-- XFAIL: cpu=mipsel && !own-build
-- RUNTIME-BUG: debian=bookworm
-- REASON: under qemu 7.2, math.floor does not round in Debian's mipsel port
-- FAILS-WITH: 21\.3 is between -4294967274
-- XFAIL: cpu=s390x && route=qemu-user && !own-build
-- EMULATOR-BUG: qemu=7
-- REASON: the emulator's fault: qemu 7.2 lacks DIDBR, with which LuaJIT's math.floor rounds
-- FAILS-WITH: ^SIGILL
-- RUN: %exec | FileCheck --match-full-lines %s
-- CHECK: 21.3 is between 21 and 22
-- CHECK: -0.75 is between -1 and 0
for _, number in ipairs({21.3, -0.75}) do
    print(number .. " is between " .. math.floor(number) .. " and " .. math.ceil(number) + 0)
end
