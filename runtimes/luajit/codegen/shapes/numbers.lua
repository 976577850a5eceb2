-- Arithmetic that the oracle has no operation for, and operands of mixed types.

-- SHAPE: mixed-bits
-- EACH: left = (a + 0x100000000LL) | (a + 0x100000000ULL) | i32(a)
-- EACH: count = 3 | 3LL | 3ULL | i32(3) | (b - b + 3LL)
-- GIVES: (a << 3) + (a >> 3) * 4096 + (a & 3) + (a ^ 3)
-- EXITS: 0
local function low(value) return tonumber(band(value, 0xffff)) end
function ${function}(a, b)
    local left = ${left}
    return low(lshift(left, ${count})) + low(rshift(left, ${count})) * 4096 + low(band(left, ${count})) + low(bxor(left, ${count}))
end

-- SHAPE: mixed-rotation
-- EACH: count = 40 | 40LL | 104ULL | (b - b + 40LL)
-- GIVES: a * 3
-- EXITS: 0
function ${function}(a, b)
    local high = (a + 0LL) * 0x10000000000LL
    return tonumber(ror(high, ${count}) + arshift(high, ${count}) + rol(a + 0LL, ${count}) / 0x10000000000LL)
end

-- SHAPE: mixed-order
-- EACH: left = a - 100 | a - 100LL | i8(a % 200 - 100) | f32(a - 100)
-- EACH: right = 0 | 0LL | i32(0)
-- GIVES: (a % 200 < 100) + 2 * (a % 200 == 100)
function ${function}(a, b)
    a = a % 200
    local left = ${left}
    return (left < ${right} and 1 or 0) + (left <= ${right} and left >= ${right} and 2 or 0)
end

-- SHAPE: library
-- EACH: same = (a + 0.0) ^ 2 / max(a, 1) | 2 ^ (b % 8) * a / 2 ^ (b % 8) | math.ldexp(a, b % 9) / lshift(1, b % 9) | sqrt(a * a) | (a * a) ^ 0.5 | math.fmod(a + 512, 256) | (math.modf(a + 0.75)) | floor(math.log(2 ^ a, 2) + 0.5) | floor(math.exp(math.log(a + 1)) - 0.5) | floor(math.tan(math.atan2(a, 1)) + 0.5) | math.random(a, a) | -ceil(-a - 0.5) | abs(-a) | min(a + 0.5, a, 300) | max(tobit(a), -1)
-- GIVES: a + b
function ${function}(a, b) return floor(${same} + 0.001) + b end

-- SHAPE: wide
-- EACH: same = (a + 0LL) ^ 3 / (a * a + 1LL - min(a, 1)) | (a + 0ULL) ^ 1ULL | (a * 0x100000001LL) % 0x100000000LL | -(-a * 1000LL / 1000) | (a + 0xff00000000000000ULL) % 256 | tonumber(a * 2ULL ^ 56) / 2 ^ 56 | u64(a * 2 ^ 55) / 2ULL ^ 55 | tonumber(bit.tohex(a + 0LL), 16)
-- GIVES: a + b
function ${function}(a, b) return tonumber(${same}) + b end

-- The products are exact, so it makes no difference whether they are fused with the sums.
-- SHAPE: fused
-- EACH: step = sum + x * y | x * y + sum | sum - x * -y | -(-x * y - sum)
-- GIVES: a * b * 9
-- ALONE: yes
local function repeated(x, y)
    local sum = 0.5
    for _ = 1, 9 do
        sum = ${step}
        x, y = y, x
    end
    return sum - 0.5
end
function ${function}(a, b)
    local could = jit.opt and pcall(jit.opt.start, "+fma")
    local sum = repeated(a / 4, b * 4)
    if could then jit.opt.start("-fma") end
    return sum
end
jit.off(${function})

-- Two shifts that make one instruction on some CPUs.
-- SHAPE: funnel
-- GIVES: b + (a << 5 | b >> 3) + a
-- EXITS: 0
function ${function}(a, b)
    local wide = tonumber(bor(lshift(0LL + a, 8), rshift(lshift(0LL + b, 8) + a, 56)) / 256)
    return b + bor(lshift(a, 5), rshift(bor(lshift(b, 24), a), 27)) + wide
end
