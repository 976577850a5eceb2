-- Tables: large, growing, cleared and traversed, with keys of each type.

-- One of two tables has the key. The code is compiled for the one that has it, or for the other.
-- SHAPE: constant-key
-- EACH: key = true | false | 0 | 3 | -1 | 70000 | 2.5 | 1e300 | 5e-324 | 2^-1022 | "word" | print | samples
-- EACH: side = 0 | 1
-- GIVES: (a + ${side}) % 2 ? b : 300
-- EXITS: 0
local both = {[0] = {}, {}}
for i = 1, 12 do both[0][i + 0.25], both[1][i + 0.25] = i, i end
both[1][${key}] = 1
function ${function}(a, b) return both[(a + ${side}) % 2][${key}] and b or 300 end

-- SHAPE: constant-key-stored
-- EACH: key = true | 0 | 2.5 | "word" | print
-- GIVES: a + b
local both = {[0] = {}, {}}
function ${function}(a, b)
    local chosen = both[a % 2]
    chosen[${key}] = b
    local kept = through(chosen)[${key}]
    if b % 3 == 0 then chosen[${key}] = nil end
    return a + kept
end

-- The two zeros are one key, and a whole real is the same key as its integer.
-- SHAPE: real-key
-- EACH: key = (a - a) * -1.5 | a / 4 - a / 4 | (b + 0.5) * 2 - 2 * b - 1
-- GIVES: a + 9
local keyed = {[0] = 9, [0.5] = 1}
function ${function}(a, b) return a + keyed[${key}] end

-- The last of so many lies beyond what a load can reach from the first.
-- SHAPE: far-element
-- EACH: index = 31 | 32 | 511 | 512 | 4095 | 4096 | 4097 | 9000
-- GIVES: a * 2 + b
-- EXITS: 0
local long = {}
for i = 1, ${index} + 2 do long[i] = i end
function ${function}(a, b)
    long[${index}], long[${index} + 1] = a, b
    local again = through(long)
    return again[${index} + b - b] + again[${index} + 1] + again[${index}]
end

-- Constant keys are looked for in their own nodes, which lie all over a large table.
-- SHAPE: far-node
-- EACH: size = 20 | 200 | 3000
-- EACH: key = "key" .. i | i + 0.5
-- GIVES: a + 3 * b + 26
-- EXITS: 0
local large = {}
local function key(i) return ${key} end
for i = 1, ${size} do large[key(i)] = i end
local k1, k2, k3, k4, k5, k6, k7 = key(1), key(2), key(3), key(4), key(5), key(6), key(8)
function ${function}(a, b)
    large[k1] = b
    local same = through(large)
    return a + 3 * same[k1] + same[k2] + same[k3] + same[k4] + same[k5] + same[k6] + same[k7] - 2
end

-- SHAPE: growing
-- EACH: key = i | 40 - i | i * 1000 | i + 0.5 | "key" .. i | objects[i]
-- GIVES: (a % 20 + 1) * b
function ${function}(a, b)
    local grown, sum = {}, 0
    for i = 0, a % 20 do grown[${key}] = b end
    for i = 0, 22 do sum = sum + (grown[${key}] or 0) end
    return sum
end

-- SHAPE: cleared
-- EACH: key = 1 | b + 1 | "name"
-- GIVES: a + 1000
local has_them, clear = pcall(require, "table.clear")
local new = has_them and require "table.new"
local kept = has_them and new(4, 4)
function ${function}(a, b)
    if not has_them then error("NYI: table.clear") end
    local fresh = new(b % 5, a % 3)
    kept[${key}], fresh[${key}] = b, a
    clear(kept)
    return (kept[${key}] or 1000) + fresh[${key}] + #kept
end

-- SHAPE: template
-- GIVES: a + b + 19
-- EXITS: 0
function ${function}(a, b)
    local made = through({4, 5, a, x = 10, y = b, z = false})
    return made[1] + made[2] + made[3] + made.x + made.y + (made.z and 1 or 0)
end

-- SHAPE: stack
-- EACH: push = list[#list + 1] = i | table.insert(list, i) | table.insert(list, 1, i)
-- GIVES: a % 9 + (b % 9 < a % 9 ? a % 9 - b % 9 : 0) * 100
function ${function}(a, b)
    local list = {}
    for i = 1, a % 9 do ${push} end
    local most = #list
    for _ = 1, b % 9 do table.remove(list) end
    return most + #list * 100
end

-- SHAPE: joined
-- GIVES: a * 1000 + b % 10 * 10 + 1
function ${function}(a, b) return tonumber(table.concat({a, "0", b % 10, 1})) end

-- The values are of one type at first, and of others in the tables that come later.
-- SHAPE: traversed
-- EACH: each = pairs(chosen) | next, chosen
-- EACH: key = i | "key" .. i | i % 2 == 0 and i / 2 or i + 0.5
-- EACH: first = 2 | 3 | 5
-- GIVES: 8 * ${first} + (a + 1) % 4 * 2 * ((a + 1) % 4 == 1 ? 2 : 1) + b
-- ALONE: yes
local tables = {}
for which = 0, 3 do
    tables[which] = {}
    for i = 1, 8 do tables[which][${key}] = samples[${first} + (i % 4 == 0 and which or which == 1 and i % 2 == 0 and 1 or 0)] end
end
function ${function}(a, b)
    local chosen, sum = tables[(a + 1) % 4], b
    for _, value in ${each} do sum = sum + numbered(value) end
    return sum
end

-- SHAPE: traversed-within
-- EACH: outer = pairs | ipairs
-- EACH: inner = pairs(row) | ipairs(row) | pairs(rows)
-- EACH: more = "" | "name"
-- GIVES: (a % 4 + 2) * (a % 4 + 2) * b
-- ALONE: yes
local all = {}
for size = 2, 5 do
    all[size] = {}
    for i = 1, size do
        all[size][i] = {}
        for j = 1, size do all[size][i][j] = j end
        if ${more} ~= "" then all[size][i][${more}] = 0 end
    end
end
function ${function}(a, b)
    local rows, sum = all[a % 4 + 2], 0
    for _, row in ${outer}(rows) do
        for _, value in ${inner} do sum = sum + (value == 0 and 0 or b) end
    end
    return sum
end

-- A loop over what is named `next` is compiled for the real one. It is then given each other kind of
-- iterator, or a walk that has begun, both alone and round another loop.
-- SHAPE: iterators
-- EACH: first = 0..4
-- EACH: add = sum = sum + value | for _, one in pairs(ones) do sum = sum + value * one end
-- GIVES: 21 + b
-- ALONE: yes
local list, keyed = {1, 2, 3, 4, 5, 6}, {u = 1, v = 2, w = 3, x = 4, y = 5, z = 6}
local function step(_, i) if i < 6 then return i + 1, i + 1 end end
local ways = {[0] = {next, list}, {next, keyed}, {step, list, 0}, {ipairs(list)}, {next, {0, 1, 2, 3, 4, 5, 6}, 1}}
local ones = {0.25, 0.25, 0.125, 0.125, 0.125, 0.125}
function ${function}(a, b)
    local way, sum = ways[(a + 3 + ${first}) % 5], b
    local next, state, start = way[1], way[2], way[3]
    for _, value in next, state, start do ${add} end
    return sum
end

-- SHAPE: tree
-- EACH: key = i | "key" .. i
-- GIVES: (a % 3 == 0 ? 3 : a % 3 == 1 ? 9 : 27) * b
-- ALONE: yes
local function grow(depth)
    local node = {}
    for i = 1, 3 do node[${key}] = depth == 0 or grow(depth - 1) end
    return node
end
local trees = {[0] = grow(0), grow(1), grow(2)}
local function weigh(node, leaf)
    local sum = 0
    for _, child in pairs(node) do sum = sum + (child == true and leaf or weigh(child, leaf)) end
    return sum
end
function ${function}(a, b) return (weigh(trees[a % 3], b)) end

-- SHAPE: emptied
-- EACH: key = i | "key" .. i
-- GIVES: (a % 9) * 100 + (b % 9 < a % 9 ? b % 9 : a % 9)
function ${function}(a, b)
    local full, seen, left = {}, 0, 0
    for i = 1, a % 9 do full[${key}] = i end
    for key, value in pairs(full) do
        seen = seen + 1
        if value > b % 9 then full[key] = nil end
    end
    for _ in pairs(full) do left = left + 1 end
    return seen * 100 + left
end

-- SHAPE: stepped
-- EACH: key = i | "key" .. i
-- GIVES: 3 + a
local pair = {}
for i = 1, 2 do pair[${key}] = i end
function ${function}(a, b)
    local key, first = next(pair)
    local last, second = next(pair, key)
    return next(pair, last) == nil and first + second + a or -1
end

-- The two names may be one table, and the two keys one key.
-- SHAPE: aliased
-- EACH: key = at + 1 | at + 0.5 | names[at]
-- GIVES: a % 2 == b % 2 ? b + 1000 : a
local both, names = {[0] = {}, {}}, {[0] = "x", "y"}
local function key(at) return ${key} end
function ${function}(a, b)
    local one, other = both[a % 2], both[b % 2]
    one[key(a % 2)] = a
    other[key(b % 2)] = b + 1000
    return one[key(a % 2)]
end
