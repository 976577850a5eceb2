-- `luajit -jp` samples on SIGPROF, and gives most of the time to the function that took it.
-- NEEDS: data/floor.lua
-- NEEDS: boot/signal.c
-- XFAIL: cpu=s390x && !own-build
-- RUNTIME-BUG: debian=bookworm
-- REASON: Debian's s390x port crashes once the profiler is started
-- FAILS-WITH: ^SIGSEGV
-- RUN: %exec -jp=fi1m0 | FileCheck %s
-- CHECK: {{^( ?[6-9][0-9]|100)}}%  heavy
-- CHECK: {{^ ?[1-3]?[0-9]}}%  light
--
-- The work is measured in CPU time, as the profiler's timer is, so a busy machine changes nothing.
local function heavy(deadline)
    repeat
        for i = 1, 20000 do math.sin(i) end
    until os.clock() > deadline
end

local function light(deadline)
    repeat
        for i = 1, 20000 do math.sin(i) end
    until os.clock() > deadline
end

heavy(os.clock() + 0.4)
light(os.clock() + 0.1)
