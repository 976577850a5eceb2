-- Loops: counted by reals, at the ends of the integers, and closed by each kind of test.

-- SHAPE: counted
-- EACH: start = a | a + 0.25 | -a - 0.5 | 2147483647 - 3 | -2147483648 + 3 | a * 2 ^ 33
-- EACH: step = 1 | -1 | 0.5 | (a % 2 * 4 - 2)
-- GIVES: b % 9 + 4
-- ALONE: yes
function ${function}(a, b)
    local count, start = 0, ${start}
    for i = start, start + (b % 9 + 3) * ${step}, ${step} do
        count = count + (i == start + count * ${step} and 1 or 100)
    end
    return count
end

-- The counter is an integer to the compiler, and comes from the interpreter as a real.
-- SHAPE: resumed
-- EACH: use = list[i] | i | band(i, 255) | i * 0.5 * 2
-- GIVES: (b % 5 + 8) * (b % 5 + 9) / 2
-- ALONE: yes
local list = {}
for i = 1, 12 do list[i] = i end
function ${function}(a, b)
    local sum = 0
    for i = (a + 0.5) * 2 - 2 * a, b % 5 + 8 do
        if i == a % 12 then os.clock() end
        sum = sum + ${use}
    end
    return sum
end

-- SHAPE: closed
-- EACH: test = band(bits, 1) ~= 0 | band(bits, 0x40000) == 0 | tobit(left) == 0 | band(wide, 0x10000000000LL) ~= 0 | wide == 0x10000000000LL | real <= 0 | not (real > 0) | reals[left] ~= reals[left] | not flags[left]
-- GIVES: a % 10 + 8
local reals, flags = {[0] = 0 / 0}, {[0] = false}
for i = 1, 20 do reals[i], flags[i] = i + 0.5, true end
function ${function}(a, b)
    local left, count = tobit(a % 10 + 8), 0
    local wide, real = lshift(0x10000000000LL, left), left / 4
    repeat
        left, count, real, wide = tobit(left - 1), count + 1, real - 0.25, rshift(wide, 1)
        local bits = bor(lshift(1, left), min(left, 1) * 0x40000)
    until ${test}
    return count
end

-- SHAPE: bounds
-- EACH: index = i | i + 1 | 13 - i | 2 * i
-- GIVES: (b % 14 + 1) * a
-- ALONE: yes
local lists = {}
for size = 0, 3 do
    lists[size] = {}
    for i = 1, size * 5 do lists[size][i] = 1 end
end
function ${function}(a, b)
    local list, sum = lists[a % 4], 0
    for i = 1, b % 14 + 1 do
        local is_there = ${index} >= 1 and ${index} <= a % 4 * 5
        sum = sum + ((list[${index}] == 1) == is_there and a or -1000)
    end
    return sum
end

-- Each guard of a loop fails only once its side trace has to lie further off than a branch can reach.
-- SHAPE: far-side-traces
-- GIVES: 12 * (b + (a & 1) + (a % 4 == 0) * 2 + (a > 9) * 4 + (b > 8) * 8)
-- ALONE: yes
local has_util, util = pcall(require, "jit.util")
local lookups, calls, keyed = {}, 0, {}
for i = 1, 300 do lookups[i], keyed[i + 0.5] = "key = key + 1; sum = sum + keyed[key]", 1 end
local filler = "local keyed, first, sum = ... for i = 1, 4 do local key = first + i - i " .. table.concat(lookups, " ") .. " end"
local function fill_code_area()
    local size, last, has_loops = 0, 0, table.concat({select(2, jit.status())}, " "):find("loop")
    local function note(what, trace) last = what == "stop" and trace or last end
    jit.opt.start("maxmcode=8192", "-loop")
    jit.attach(note, "trace")
    for _ = 1, 200 do
        last = 0
        loadstring(filler)(keyed, 0.5, 0)
        size = size + (last > 0 and #util.tracemc(last) or 0)
        if size > ${reach} * 1.05 then break end
    end
    jit.attach(note)
    jit.opt.start(has_loops and "+loop" or "-loop")
end
local function guarded(a, b)
    local sum, values = 0, ffi.new("int[12]", a)
    for i = 0, 11 do
        local value = values[i]
        sum = sum + b
        if band(value, 1) ~= 0 then sum = sum + 1 end
        if band(value, 3) == 0 then sum = sum + 2 end
        if value > 9 then sum = sum + 4 end
        if b + i * 0.01 > 8.5 then sum = sum + 8 end
    end
    return sum
end
function ${function}(a, b)
    calls = calls + 1
    if calls == 8 and has_util and jit.status() then fill_code_area() end
    return (guarded(a, b))
end
jit.off(${function})
