-- LuaJIT compiles one trace, and does not enter it. A port may have no compiler for a long time,
-- so hello.lua does not need this.
-- NEEDS: boot/call.lua
-- UNSUPPORTED: variant=interp
-- REASON: the interpreter compiles no traces
-- UNSUPPORTED: cpu=s390x && !own-build
-- REASON: Debian's s390x port has no JIT compiler
-- RUN: %exec; test $? = 42
local util = require("jit.util")
local function answer() return 42 end

-- A function's trace is made during one call, and entered by the next.
jit.off(true)
for _ = 1, 1000 do
    answer()
    if util.tracemc(1) then os.exit(42) end
end
error("no trace was compiled")
