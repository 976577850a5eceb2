-- LuaJIT starts, prints and returns an exit status.
-- NEEDS: boot/call.lua
-- RUN: %exec 0 | FileCheck %s
-- RUN: %exec 42; test $? = 42
-- CHECK: hello from LuaJIT
print("hello from " .. jit.version)
os.exit(tonumber(arg[1]))
