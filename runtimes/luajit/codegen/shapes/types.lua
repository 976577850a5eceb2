-- Values whose type changes. Each shape is compiled for the sample ${first}, and then meets the others.
-- The first operands are a = 7 and b = 3, so (a + 5) % 12 starts at 0.

-- SHAPE: element
-- EACH: first = 0..11
-- GIVES: (a + 5 + ${first}) % 12
-- EXITS: 0
function ${function}(a, b) return numbered(samples[(a + 5 + ${first}) % 12]) end

-- SHAPE: field
-- EACH: first = 0 | 1 | 2 | 3 | 4 | 5 | 6 | 9
-- GIVES: (a + 5 + ${first}) % 12
-- EXITS: 0
local holders = {}
for i = 0, 11 do holders[i] = {before = 1, value = samples[i]} end
function ${function}(a, b) return numbered(holders[(a + 5 + ${first}) % 12].value) end

-- Only whether it is true counts, so its type is checked and its value is not used.
-- SHAPE: truth
-- EACH: first = 0 | 1 | 2 | 3 | 4 | 6
-- EACH: read = samples[at] | named[names[at]] | getters[at]()
-- GIVES: (a + 5 + ${first}) % 12 < 2 ? a : b
-- EXITS: 0
local named, names, getters = {}, {}, {}
for i = 0, 11 do
    local kept
    kept = samples[i]
    names[i], getters[i] = "name" .. i, function() return kept end
    named[names[i]] = kept
end
function ${function}(a, b)
    local at = (a + 5 + ${first}) % 12
    if ${read} then return b end
    return a
end

-- SHAPE: stored
-- EACH: first = 0 | 1 | 2 | 3 | 4 | 5 | 6 | 9
-- GIVES: (a + 5 + ${first}) % 12 * 13
local list, record, kept = {1, 2, 3}, {value = 1}, 1
local function keep(value) kept = value end
function ${function}(a, b)
    local value = samples[(a + 5 + ${first}) % 12]
    list[2], record.value = value, value
    keep(value)
    return numbered(through(list)[2]) + 4 * numbered(record.value) + 8 * numbered(kept)
end

-- SHAPE: constant-stored
-- EACH: value = nil | false | true | 7 | 2.5 | "word" | print
-- GIVES: a + b
local list, record = {1, 2, 3}, {value = 1}
function ${function}(a, b)
    list[b % 3 + 1], record.value = a, a
    through(list)[b % 3 + 1], record.value = ${value}, ${value}
    return through(list)[b % 3 + 1] == ${value} and record.value == ${value} and a + b or -1
end

-- SHAPE: vararg
-- EACH: first = 0 | 1 | 2 | 3 | 4 | 5 | 6 | 9
-- GIVES: (a + 5 + ${first}) % 12 * (b % 4 + 9)
-- ALONE: yes
local function sum(count, ...)
    local total = 0
    for _ = 1, count do total = total + numbered((select(2, ...))) end
    return total
end
function ${function}(a, b) return sum(b % 4 + 9, b, samples[(a + 5 + ${first}) % 12], a) end

-- A loop has the value in a slot from before it began, and only tests it.
-- SHAPE: slot
-- EACH: first = 0..11
-- EACH: test = value then count = count + 1 | numbered(value) > 1 then count = count + 1
-- GIVES: (a + 5 + ${first}) % 12 < 2 ? b : b + 30
-- EXITS: 2
-- ALONE: yes
local function tally(value, count)
    for _ = 1, 30 do
        if ${test} end
    end
    return count
end
function ${function}(a, b) return (tally(samples[(a + 5 + ${first}) % 12], b)) end

-- SHAPE: carried
-- EACH: period = 2 | 3 | 12
-- GIVES: (a + 10 % ${period}) % 12
function ${function}(a, b)
    local value, before
    for i = 0, 11 do value, before = samples[(a + i % ${period}) % 12], value end
    return numbered(before)
end

-- It starts as an integer, and outgrows that or takes a fraction on the way.
-- SHAPE: outgrown
-- EACH: step = 1 | 0.5 | 268435456
-- GIVES: a + 12 * b
function ${function}(a, b)
    local sum = a * ${step}
    for i = 1, 12 do sum = sum + b * ${step} end
    return sum / ${step}
end

-- SHAPE: key
-- EACH: first = 1..11
-- GIVES: (a + 3 + ${first}) % 11 % 2 == b % 2 ? (a + 3 + ${first}) % 11 : -1
-- EXITS: 0
local halves = {[0] = {}, {}}
for i = 0, 10 do halves[i % 2][samples[i + 1]] = i end
function ${function}(a, b) return halves[b % 2][samples[(a + 3 + ${first}) % 11 + 1]] or -1 end

-- SHAPE: new-key
-- EACH: first = 1 | 2 | 3 | 4 | 5 | 6 | 9
-- GIVES: b + (a + 3 + ${first}) % 11 + 1
function ${function}(a, b)
    local fresh = {}
    fresh[samples[(a + 3 + ${first}) % 11 + 1]] = b
    local key, value = next(through(fresh))
    return value + numbered(key)
end

-- SHAPE: equal
-- EACH: first = 2 | 4 | 5 | 6 | 7
-- GIVES: (a + 5 + ${first}) % 12 == (b + 9 + ${first}) % 12 ? 1 : 0
function ${function}(a, b)
    return rawequal(samples[(a + 5 + ${first}) % 12], samples[(b + 9 + ${first}) % 12]) and 1 or 0
end
