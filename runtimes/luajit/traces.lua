-- Tells bringup where LuaJIT puts each trace. LUA_INIT loads it, before the program. It needs
-- neither the FFI nor a symbol of LuaJIT's, and is never compiled, so it takes no trace's number.
--
-- BRINGUP_CODE_MAP   a file that gets a line for each trace, to name the frames of a crash or hang
-- BRINGUP_PROGRESS   a file that gets a line for each step, to tell how far it got
-- BRINGUP_BREAK      trace:NUMBER or FILE:LINE; find-trace.gdb is told of each trace that matches
local getenv, open = os.getenv, io.open

local function write(path, mode, text)
    local file = path and open(path, mode)
    if not file then return end
    file:write(text)
    file:close()
end

local progress = getenv("BRINGUP_PROGRESS")
write(progress, "a", "interpreted its first chunk\n!started\n")

local has_compiler, util = pcall(require, "jit.util")
if not has_compiler or not util.tracemc then return end
jit.off(true, true)

-- The program may replace any of these.
local attach, pairs, tonumber = jit.attach, pairs, tonumber
local format, match, sub = string.format, string.match, string.sub
local funcinfo, tracemc = util.funcinfo, util.tracemc

local function code_of(trace)
    local code, address = tracemc(trace)
    return address < 0 and address + 2 ^ 32 or address, #code
end

local function write_code_map(path)
    local place
    local function on_trace(what, trace, func, pc)
        if what == "start" then
            place = match(funcinfo(func, pc).loc or "", "[^/\n]*$")
            write(progress, "a", format("recording a trace at %s\n", place))
        elseif what == "stop" then
            local address, size = code_of(trace)
            write(path, "a", format("%x %x trace:%d\t%s\n", address, size, trace, place))
            write(progress, "a", format("compiled a trace at %s\n", place))
        elseif what == "flush" then
            write(path, "w", "")
        end
    end
    return { trace = on_trace }
end

-- gdb waits in getenv(), which every LuaJIT calls and which changes nothing.
local function tell_debugger(name)
    local file, number = match(name, "^(.*):(%d+)$")
    file, number = match(file, "^%./(.*)") or file, tonumber(number)
    local has_line = false

    local function on_record(_, func, pc)
        local info = funcinfo(func, pc)
        if info.currentline ~= number then return end
        local path = "/" .. sub(info.source, 2)
        if path == "/" .. file or sub(path, -#file - 1) == "/" .. file then has_line = true end
    end

    local function on_trace(what, trace, func, pc)
        if what == "start" then
            has_line = false
            if file ~= "trace" then on_record(trace, func, pc) end
        elseif what == "stop" and (has_line or file == "trace" and trace == number) then
            getenv(format("bringup-trace %x %x ", code_of(trace)))
        elseif what == "flush" then
            getenv("bringup-trace 0 0 ")
        end
    end
    return { trace = on_trace, record = file ~= "trace" and on_record or nil }
end

local ours
if getenv("BRINGUP_BREAK") then
    ours = tell_debugger(getenv("BRINGUP_BREAK"))
elseif getenv("BRINGUP_CODE_MAP") then
    ours = write_code_map(getenv("BRINGUP_CODE_MAP"))
else
    return
end

-- LuaJIT keeps one handler for an event, so the program's own are called from ours.
local theirs = {}
for event, handler in pairs(ours) do
    attach(function(...)
        handler(...)
        if theirs[event] then return theirs[event](...) end
    end, event)
end

function jit.attach(handler, event)
    if ours[event] then
        theirs[event] = handler
        return
    end
    if event == nil then
        for each, attached in pairs(theirs) do
            if attached == handler then theirs[each] = nil end
        end
    end
    return attach(handler, event)
end
