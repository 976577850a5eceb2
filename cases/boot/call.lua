-- LuaJIT's interpreter calls one function, which returns 42.
-- NEEDS: boot/start.lua
-- RUN: %exec; test $? = 42
local function answer() return 42 end
os.exit(answer())
