-- Upvalues, varargs, calls, metatables, coroutines and errors.

-- The compiler knows the first closure by its identity, and the others only by their code.
-- SHAPE: upvalue
-- EACH: count = 1 | 5
-- EACH: value = b | b + 0.5 | {b} | "" .. b
-- GIVES: b + 1
-- EXITS: 0
local setters, getters = {}, {}
for i = 0, ${count} - 1 do
    local kept
    setters[i], getters[i] = function(value) kept = value end, function() return kept end
end
function ${function}(a, b)
    setters[a % ${count}](${value})
    local value = through(getters)[a % ${count}]()
    return floor(type(value) == "table" and value[1] or value) + 1
end

-- SHAPE: open-upvalue
-- EACH: walk = add(i) | pcall(add, i) | deeper(i)
-- GIVES: a + 45 + 9 * b
-- ALONE: yes
function ${function}(a, b)
    local sum = a
    local function add(more) sum = sum + more end
    local function deeper(more) for _ = 1, 4 do add(more / 4) end end
    for i = 1, 9 do
        ${walk}
        sum = sum + b
    end
    return sum
end

-- The upvalues live on coroutines' stacks, which stay, grow or end once the code is compiled. The
-- collector is running, and each new object is read back only after it has had the chance to lose it.
-- SHAPE: foreign-upvalue
-- EACH: later = "stay" | "grow" | "end"
-- EACH: count = 1 | 40
-- GIVES: a + b
-- ALONE: yes
local function sink(depth) return depth > 0 and 1 + sink(depth - 1) or 0 end
local threads, swaps, calls = {}, {}, 0
for i = 1, ${count} do
    threads[i] = coroutine.wrap(function()
        local kept = {0}
        local function swap(value) local old = kept; kept = value; return old end
        local later = coroutine.yield(swap)
        if later == "grow" then sink(300) end
        if later ~= "end" then coroutine.yield() end
    end)
    swaps[i] = threads[i]()
end
function ${function}(a, b)
    calls = calls + 1
    for i = 1, calls == 12 and ${count} or 0 do threads[i](${later}) end
    for i = 1, ${count} do swaps[i]({a + i}) end
    local lost = 0
    for round = 1, calls < 60 and 3 or 0 do
        collectgarbage("step", 8)
        for i = 1, 40 do litter = {-i} end
        for i = 1, ${count} do lost = lost + swaps[i]({a + i + round})[1] - (a + i + round - 1) end
    end
    return lost == 0 and a + b or -1
end

-- SHAPE: varargs
-- EACH: pick = select(at, ...) | ({...})[at] | select(at - 5, ...) | pass(at, ...)
-- GIVES: (a % 4 == 0 ? a : a % 4 == 1 ? b : a % 4 == 2 ? 9 : a + b) + 400
local function pass(at, ...) return (select(at, ...)) end
local function choose(at, ...) return (${pick}) + select("#", ...) * 100 end
function ${function}(a, b) return (choose(a % 4 + 1, a, b, 9, a + b)) end

-- The loop is compiled inside the function, where the count of arguments is not known.
-- SHAPE: vararg-count
-- GIVES: a % 6 * b + (a % 6 > 1 ? 6 * b : 0)
-- ALONE: yes
local function sum(...)
    local total = 0
    for i = 1, select("#", ...) do total = total + select(i, ...) end
    for _ = 1, 6 do
        local _, second = ...
        total = total + (second or 0)
    end
    return total
end
function ${function}(a, b) return (sum(unpack({b, b, b, b, b}, 1, a % 6))) end

-- SHAPE: results
-- GIVES: a % 3 == 0 ? 0 : a % 3 == 1 ? a : a + 2 * b + 1000
-- EXITS: 0
local function some(count, a, b)
    if count == 1 then return a elseif count == 2 then return a, b, true end
end
function ${function}(a, b)
    local first, second, third = some(a % 3, a, b)
    return (first or 0) + 2 * (second or 0) + (third and 1000 or 0)
end

-- SHAPE: recursion
-- EACH: step = down(depth - 1, b) + b | down(depth - 1, b, (sum or 0) + b) | select(2, pcall(down, depth - 1, b)) + b
-- GIVES: a % 60 * b
-- ALONE: yes
local function down(depth, b, sum)
    if depth == 0 then return sum or 0 end
    return ${step}
end
function ${function}(a, b) return (down(a % 60, b)) end

-- SHAPE: branching
-- GIVES: 1 << a % 6
-- ALONE: yes
local function leaves(depth)
    if depth == 0 then return 1 end
    return leaves(depth - 1) + leaves(depth - 1)
end
function ${function}(a, b) return (leaves(a % 6)) end

-- A new coroutine's stack is small, so the side trace that calls deeper has to make it grow.
-- SHAPE: growing-stack
-- GIVES: 12 * a + (b % 2 ? 0 : 3 * 190)
-- ALONE: yes
local function wide(c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u)
    return c + d + e + f + g + h + i + j + k + l + m + n + o + p + q + r + s + t + u
end
local function wider(v) return wide(v, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19) + 0 end
local function body(a, b)
    local sum = 0
    for i = 1, 12 do
        sum = sum + a
        if b % 2 == 0 and i > 9 then sum = sum + wider(1) end
    end
    return sum
end
function ${function}(a, b) return coroutine.wrap(body)(a, b) + 0 end

-- SHAPE: metamethod
-- EACH: use = left[b] | left + right | left(b) | -left + b | left .. right | left % b
-- GIVES: a % 3 == 2 ? a - b : a + b
-- EXITS: 0
local function kind(sign)
    local function mix(left, right) return rawget(left, "value") + sign * (type(right) == "table" and rawget(right, "value") or right) end
    return {__index = mix, __add = mix, __call = mix, __concat = mix, __mod = mix, __unm = function(left) return rawget(left, "value") end}
end
local kinds = {[0] = kind(1), kind(1), kind(-1)}
function ${function}(a, b)
    local left, right = setmetatable({value = a}, kinds[a % 3]), {value = b}
    local result = ${use}
    return a % 3 == 2 and result == a + b and a - b or result
end

-- SHAPE: compared
-- GIVES: (a < b) + 2 * (a <= b) + 4 * (a == b)
local meta = {__lt = function(x, y) return x[1] < y[1] end, __eq = function(x, y) return x[1] == y[1] end}
function ${function}(a, b)
    local left, right = setmetatable({a}, meta), setmetatable({b}, meta)
    return (left < right and 1 or 0) + (left <= right and 2 or 0) + (left == right and 4 or 0)
end

-- The metatable, and what it has, change under the compiled code.
-- SHAPE: changed-metatable
-- GIVES: a % 3 == 1 ? b : a % 3 == 2 ? 1000 + b : -1
local object, meta, base, log = {}, {}, {}, {}
function ${function}(a, b)
    base.value, log.value = b, nil
    meta.__index, meta.__newindex = a % 3 == 1 and base or log, a % 3 == 2 and log or nil
    setmetatable(object, a % 3 > 0 and meta or nil)
    if a % 3 == 2 then object.value = 1000 + b end
    return object.value or -1
end

-- SHAPE: environment
-- GIVES: a + b
local function read() return shared end
local environment = {}
setfenv(read, environment)
function ${function}(a, b)
    getfenv(0).unused, environment.shared = nil, a
    return read() + b
end

-- SHAPE: coroutine
-- EACH: give = coroutine.yield(sum) | select(2, pcall(coroutine.yield, sum))
-- GIVES: a + (b % 8 + 1) * 3
-- ALONE: yes
local function body(sum)
    while true do
        for _ = 1, 6 do sum = sum + 0.5 end
        sum = ${give}
    end
end
function ${function}(a, b)
    local resume, sum = coroutine.wrap(body), a
    for _ = 0, b % 8 do sum = resume(sum) end
    return sum
end

-- One compiled loop runs on several coroutines' stacks in turn, and allocates on each.
-- SHAPE: shared-loop
-- GIVES: 8 * a + 8 * b
-- ALONE: yes
local function work(value)
    local sum = 0
    for _ = 1, 8 do sum = sum + through({value})[1] end
    return sum
end
local function body(value) while true do value = coroutine.yield(work(value)) end end
local others = {[0] = coroutine.wrap(body), coroutine.wrap(body)}
function ${function}(a, b) return others[a % 2](a) + work(b) end

-- The error comes from a helper that compiled code calls, with values alive in the frames below.
-- SHAPE: thrown
-- EACH: risk = ({})[0] or error("no", 0) | string.char(256) | fresh(0 / 0) | fresh(nil) | ffi.new("char[?]", -a - 1) | tonumber("z") + 1 | decode("\255")
-- GIVES: a % 4 == 0 ? -b : a + b
local has_them, buffer = pcall(require, "string.buffer")
local decode = has_them and buffer.decode or error
local function fresh(key) local made = through({}); made[key] = 1; return made end
local function risky(a, b)
    if a % 4 == 0 then local _ = ${risk} end
    return a + b
end
function ${function}(a, b)
    local half = b / 2
    local is_good, result = pcall(risky, a, b)
    return is_good and result or -2 * half
end

-- The same call is made each time, so the error is thrown inside the trace.
-- SHAPE: thrown-in-trace
-- EACH: risk = through({})[keys[at]] = 1 | local _ = decode(codes[at]) | local _ = string.char(at == 0 and 256 or 1)
-- EACH: catch = pcall(risky, a % 4, b) | xpcall(risky, tostring, a % 4, b)
-- GIVES: a % 4 == 0 ? -b : 9 * b + a
local has_them, buffer = pcall(require, "string.buffer")
local decode = has_them and buffer.decode or function(code) assert(#code == 5) end
local keys, codes = {[0] = 0 / 0, 0.5, 0.5, 0.5}, {[0] = "\6\1", "\6\1\0\0\0", "\6\1\0\0\0", "\6\1\0\0\0"}
local function risky(at, b)
    local triple = 3 * b
    ${risk}
    return 3 * triple
end
function ${function}(a, b)
    local half = b / 2
    local is_good, result = ${catch}
    return is_good and result + a or -2 * half
end
