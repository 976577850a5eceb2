-- Objects that the compiled code need not make, until it leaves at an exit.

-- SHAPE: table
-- EACH: key = 1 | "name" | 2.5 | b + 1
-- EACH: value = a | a + 0.5 | a + 0LL | true
-- GIVES: a % 4 == 0 ? b + 1 : b
-- EXITS: 0
local escaped
function ${function}(a, b)
    local made = {other = b}
    made[${key}] = ${value}
    if a % 4 ~= 0 then return made.other end
    escaped = made
    return through(escaped)[${key}] == ${value} and escaped.other + 1 or -1
end

-- SHAPE: struct
-- EACH: type = int8_t | uint16_t | int32_t | int64_t | float | double
-- GIVES: a % 4 == 0 ? a % 100 + b % 100 * 100 : b % 100
-- EXITS: 0
local pair, escaped = ffi.typeof("struct { ${type} first, second; }")
function ${function}(a, b)
    local made = pair(a % 100, 5)
    made.second = b % 100
    if a % 4 ~= 0 then return tonumber(made.second) end
    escaped = made
    return tonumber(through(escaped).first + escaped.second * 100)
end

-- SHAPE: box
-- EACH: box = a + 0x100000000LL | ffi.cast("uint32_t", a) | ffi.cast("char *", a) | ffi.new("complex", a, 1)
-- GIVES: b % 4 == 0 ? a : -a
-- EXITS: 0
local escaped
local function number(box)
    if ffi.istype("complex", box) then return box.re * box.im end
    return tonumber(ffi.cast("intptr_t", box) % 256)
end
function ${function}(a, b)
    local made = ${box}
    if b % 4 ~= 0 then return 0 - a end
    escaped = made
    return number(through(escaped))
end

-- Each turn makes a new one from the last, and only the last is seen.
-- SHAPE: carried
-- EACH: make = {x = x, y = y} | point(x, y) | setmetatable({x = x, y = y}, meta)
-- GIVES: a + (b % 9 + 4) * 2
local point, meta = ffi.typeof("struct { double x; int y; }"), {}
local function make(x, y) return ${make} end
function ${function}(a, b)
    local last = make(a, 0)
    for _ = 1, b % 9 + 4 do last = make(last.x + 0.5, last.y + 3) end
    return last.x + last.y / 2
end

-- SHAPE: nested
-- GIVES: a % 3 == 0 ? 2 * a + b : a
local escaped
function ${function}(a, b)
    local inner = {a}
    local outer = {inner, inner, {b}}
    if a % 3 ~= 0 then return outer[2][1] end
    escaped = outer
    return through(escaped)[1] == escaped[2] and escaped[1][1] + escaped[2][1] + escaped[3][1] or -1
end
