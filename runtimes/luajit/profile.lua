-- For the event `profiler`: it walks the stack at each sample. The interval is so long that the only
-- samples are those that bringup sends.
local profile = require "jit.profile"
local dump = profile.dumpstack
local function on_sample(thread) dump(thread, "pl;", 20) end
jit.off(on_sample)
profile.start("li2000000", on_sample)
