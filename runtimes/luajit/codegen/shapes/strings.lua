-- Strings, and the buffers that build them.

-- SHAPE: byte
-- EACH: at = a + 1 | a + 2 - 1 | a - 256 | 300 + a - 299
-- GIVES: a
-- EXITS: 0
local codes = {}
for i = 0, 255 do codes[i + 1] = string.char(i) end
local texts = {[0] = table.concat(codes), table.concat(codes)}
function ${function}(a, b) return (texts[b % 2]:byte(${at})) end

-- SHAPE: byte-at
-- EACH: at = 1 | 2 | 230 | 4090 | 5000
-- EACH: text = texts[a % 2] | odd
-- GIVES: b
-- EXITS: 0
local odd = ("x"):rep(${at} - 1) .. "Az"
local texts = {[0] = odd .. "!", odd}
function ${function}(a, b) return (${text}):byte(${at}) + (${text}):byte(${at} + 1 + b - b) - 187 + b end

-- SHAPE: bytes
-- GIVES: a + b * 256 + 65
-- EXITS: 0
function ${function}(a, b)
    local first, second, third = string.char(a, b, 65):byte(1, 3)
    return first + second * 256 + third
end

-- A short piece is compared where it lies, by a load of its size.
-- SHAPE: piece
-- EACH: size = 1..5
-- EACH: from = 1 | at
-- GIVES: a % 3 == 1 ? b : -b
local texts = {[0] = "abcd\200f", "\250bcdefgh", "\250"}
texts[0] = ("\250bcde"):sub(1, ${size} - 1) .. "?????"
local wanted = ("\250bcde"):sub(1, ${size})
texts[2] = wanted:sub(1, -2)
function ${function}(a, b)
    local at = 1 + b - b
    return texts[a % 3]:sub(${from}, ${from} + ${size} - 1) == wanted and b or -b
end

-- SHAPE: cut
-- EACH: cut = a % 12 + 1, b % 12 | a % 12 - 12, b % 12 | a % 12 + 1, b % 12 - 13
-- GIVES: b % 12 > a % 12 ? (b % 12 - a % 12) * 256 + 97 + a % 12 : 0
function ${function}(a, b)
    local piece = ("abcdefghijkl"):sub(${cut})
    return #piece * 256 + (piece:byte() or 0)
end

-- SHAPE: ordered
-- GIVES: (a < b) + 2 * (a <= b) + 4 * (a == b)
function ${function}(a, b)
    local left, right = "the same start " .. string.char(a), "the same start " .. string.char(b)
    return (left < right and 1 or 0) + (left <= right and 2 or 0) + (left == right and 4 or 0)
end

-- SHAPE: spelt
-- EACH: text = a .. "." .. 5 | tostring(a + 0.5) | ("%d.%s"):format(a, "50") | ("%.2f"):format(a + 0.5) | ("0x%x.8"):format(a) | ("%g"):format(a + 0.5) | " " .. a * 10 + 5 .. "e-1"
-- GIVES: 2 * a + 1 + b
function ${function}(a, b) return tonumber(${text}) * 2 + b end

-- SHAPE: coerced
-- GIVES: a + b + (a & b)
function ${function}(a, b)
    local left, right = tostring(a), b .. ""
    return left + right + band(left, right)
end

-- SHAPE: no-number
-- GIVES: a % 3 ? b : -1
local texts = {[0] = "x", "", "0"}
function ${function}(a, b) return tonumber(texts[a % 3] .. b) or -1 end

-- SHAPE: changed
-- EACH: change = text:upper():lower() | text:reverse():reverse() | text:rep(3):sub(-#text) | text:rep(2, ","):sub(1, #text) | ("%s"):format(text) | ("%-3s"):format(text) | ("%c%s"):format(97, text:sub(2))
-- GIVES: b % 40 + 3 + a % 26
function ${function}(a, b)
    local text = "ab" .. ("c"):rep(b % 40) .. string.char(97 + a % 26)
    local same = ${change}
    return same == text and #same + same:byte(-1) - 97 or -1
end

-- SHAPE: found
-- GIVES: a % 8 < 6 && a % 8 >= b % 4 ? a % 8 + 1 : 0
function ${function}(a, b) return ("abcdef"):find(string.char(97 + a % 8), b % 4 + 1, true) or 0 end

-- SHAPE: appended
-- GIVES: a % 9 * 2 + 1
function ${function}(a, b)
    local text = "<"
    for i = 1, a % 9 do text = text .. i .. "," end
    return #text
end

-- SHAPE: buffer
-- EACH: fill = kept:reset():put(a, " ", b) | kept:reset():putf("%d %d", a, b) | kept:set(a .. " " .. b) | kept:reset():put("skip", a .. " ", b):skip(4) | kept:reset():put(other:reset():put(a, " "), b)
-- GIVES: a * 256 + b
local has_them, buffer = pcall(require, "string.buffer")
local kept, other = has_them and buffer.new(), has_them and buffer.new()
function ${function}(a, b)
    if not has_them then error("NYI: string.buffer") end
    ${fill}
    local first = kept:get(#tostring(a))
    return tonumber(first) * 256 + tonumber(kept:tostring())
end

-- SHAPE: buffer-room
-- GIVES: a + b % 50 + 1
local has_them, buffer = pcall(require, "string.buffer")
function ${function}(a, b)
    if not has_them then error("NYI: string.buffer") end
    local fresh = buffer.new()
    local room = fresh:reserve(b % 50 + 1)
    ffi.fill(room, b % 50 + 1, a)
    local start, length = fresh:commit(b % 50 + 1):ref()
    return start[length - 1] + #fresh
end

-- SHAPE: encoded
-- EACH: value = a + b | a + b + 0.5 | tostring(a + b) | a > 5 | {a + b}
-- GIVES: a + b
local has_them, buffer = pcall(require, "string.buffer")
local kept = has_them and buffer.new()
function ${function}(a, b)
    if not has_them then error("NYI: string.buffer") end
    local value = ${value}
    local once, twice = kept:reset():encode(value):decode(), buffer.decode(buffer.encode(value))
    if type(value) == "table" then value, once, twice = value[1], once[1], twice[1] end
    return once == value and twice == value and a + b or -1
end
