-- C's data, through the FFI.

-- Two accesses side by side through one pointer, in each order. Either, or both, may be unaligned.
-- SHAPE: adjacent
-- WHEN: cpu=x86_64 || cpu=i386 || cpu=aarch64 || cpu=ppc64le || cpu=s390x
-- EACH: type = int32_t | double
-- EACH: offset = 7 | 8 | 251
-- EACH: gap = 0 | 1 | 3
-- GIVES: 3 * a + 768 * b
-- EXITS: 0
local kind = ffi.typeof("struct __attribute__((packed)) { char before[${offset}]; ${type} first; char gap[${gap}]; ${type} second; }")
local all, values = {[0] = kind(), kind(), kind()}, ffi.new("${type}[2]")
function ${function}(a, b)
    values[0], values[1] = a, b
    local up, down, x, y = all[a % 2], all[a % 2 + 1], through(values)[0], values[1]
    up.first = x
    up.second = y
    through(up)
    down.second = y
    down.first = x
    through(down)
    local first, second, last, before_last = up.first, up.second, down.second, down.first
    local apart = through(up).first + 2 * through(down).first + (through(up).second + 2 * through(down).second) * 256
    return apart == first + 2 * before_last + (second + 2 * last) * 256 and apart or -1
end

-- SHAPE: stride
-- EACH: size = 1 | 2 | 3 | 4 | 8 | 12 | 16 | 100
-- EACH: index = a % 16 | a % 16 + 3 | 18 - a % 16 | i64(a % 16)
-- GIVES: b
-- ALONE: yes
-- EXITS: 0
local records = ffi.new("struct { uint8_t bytes[${size}]; }[20]")
local bytes = ffi.cast("uint8_t *", records)
function ${function}(a, b)
    records[${index}].bytes[${size} - 1] = b
    return bytes[tonumber(${index}) * ${size} + ${size} - 1]
end

-- SHAPE: pointers
-- EACH: type = uint8_t | int32_t | double
-- GIVES: (a % 16 - b % 16) * 4 + (a % 16 < b % 16) + 2 * (a % 16 == b % 16)
local all = ffi.new("${type}[16]")
function ${function}(a, b)
    local left, right = all + a % 16, all + 15 - (15 - b % 16)
    return tonumber(left - right) * 4 + (left < right and 1 or 0) + (left == right and 2 or 0)
end

-- SHAPE: bit-field
-- EACH: before = 1 | 7 | 23
-- EACH: field = int value:9 | unsigned value:8
-- GIVES: a + (b & 1) * 256
local fields = ffi.new("struct { unsigned before:${before}; ${field}; bool flag:1; }[2]")
function ${function}(a, b)
    fields[a % 2].before, fields[a % 2].value, fields[a % 2].flag = 1, a, b % 2 == 1
    local same = through(fields)[a % 2]
    return same.value * same.before + (same.flag and 256 or 0)
end

-- SHAPE: member
-- EACH: member = bool value | enum { ${function}_low, ${function}_high } value | void *value | complex value
-- GIVES: a % 2 + b
local records = ffi.new("struct { char before; ${member}; }[2]")
local kind = type(records[0].value) == "cdata" and ffi.typeof(records[0].value)
local choices = kind and {[0] = kind(), (ffi.istype("complex", kind()) and ffi.new or ffi.cast)(kind, 1)} or {[0] = false, true}
function ${function}(a, b)
    records[b % 2].value = choices[a % 2]
    local value = through(records)[b % 2].value
    if ffi.istype("complex", value) then return value.re + value.im + b end
    return (value == choices[1] and 1 or 0) + b
end

-- SHAPE: copied
-- EACH: size = 1 | 3 | 8 | 15 | 40 | 200 | a % 30 + 1
-- GIVES: a + b * 256 + 7
local from, to = ffi.new("uint8_t[256]"), ffi.new("uint8_t[256]")
function ${function}(a, b)
    ffi.fill(from, ${size}, a)
    from[${size}], to[${size}] = 1, 7
    from[${size} - 1] = from[${size} - 1] + b - b
    ffi.copy(to, from, ${size})
    return through(to)[0] + (ffi.string(to, ${size}):byte(-1) - a + b) * 256 + to[${size}]
end

-- SHAPE: assigned
-- EACH: members = int x, y | double x; char y | int64_t x[3]; short y | int x[40]; float y
-- GIVES: b % 100
local kind = ffi.typeof("struct { ${members}; }")
local all = ffi.typeof("$$[2]", kind)()
function ${function}(a, b)
    local made = kind()
    made.y = b % 100
    all[a % 2] = made
    return through(all)[a % 2].y
end

-- SHAPE: allocated
-- EACH: make = ffi.new("int[?]", b % 9 + 2) | ffi.new("int[300]") | aligned().values | varying(b % 9 + 2).values | ffi.gc(ffi.new("int[2]"), type)
-- GIVES: a
local aligned = ffi.typeof("struct __attribute__((aligned(32))) { int values[2]; }")
local varying = ffi.typeof("struct { char before; int values[?]; }")
local owner
local function keep(kind) return function(...) owner = kind(...); return owner end end
aligned, varying = keep(aligned), keep(varying)
function ${function}(a, b)
    local made = ${make}
    made[1] = a
    return through(made)[1] + made[0]
end

-- SHAPE: called
-- EACH: call = ffi.C.abs(-a) | tonumber(ffi.C.strlen(("x"):rep(a))) | ffi.C.atof(a .. ".5") - 0.5 | ffi.C.snprintf(nil, 0, "%*s%.0f", ffi.new("int", a), "", 1.0) - 1 | ffi.errno(ffi.errno(a) * 0) | ffi.C.ldexp(a, 3) / 8
-- GIVES: a + b
ffi.cdef "int abs(int); size_t strlen(const char *); double atof(const char *); int snprintf(char *, size_t, const char *, ...); double ldexp(double, int);"
function ${function}(a, b) return ${call} + b end

-- SHAPE: metatype
-- GIVES: a + 2 * b + 1
-- EXITS: 0
local point
point = ffi.metatype("struct { double x; int y; }", {
    __add = function(left, right) return point(left.x + right.x, left.y + right.y) end,
    __len = function(self) return self.y end,
    __index = {weight = function(self) return self.x end}})
function ${function}(a, b)
    local sum = point(a, b) + point(1, b)
    return sum:weight() + #sum
end

-- The address of a small constant object is a constant too. With a gap, the object is made in a part of
-- the heap that lies further from the VM's state than 32 bits can span.
-- SHAPE: constant-address
-- EACH: gap = 0 | 0xc0000000
-- EACH: type = uint8_t | int32_t | double
-- GIVES: a + b
-- EXITS: 0
ffi.cdef "void free(void *);"
local kind = ffi.typeof("struct { ${type} first, second; }")
local function address(object) return tonumber(ffi.cast("uintptr_t", ffi.cast("void *", object))) end
local function make()
    local near, gap, others = kind(), ffi.abi("64bit") and ${gap} > 0 and allocate(${gap}) or nil, {}
    local made = kind()
    while gap ~= nil and #others < 400000 and abs(address(made) - address(near)) < 2 ^ 31 do
        others[#others + 1], made = ffi.new("char[?]", #others < 3000 and 2000 or 16), kind()
    end
    ffi.C.free(gap)
    return made
end
local record = make()
local same = ffi.cast("${type} *", ffi.cast("void *", record))
function ${function}(a, b)
    through(same)[0], record.second = a, b
    return record.first + through(same)[1]
end

-- SHAPE: variable
-- GIVES: a + b
-- EXITS: 0
ffi.cdef "extern int optopt;"
function ${function}(a, b)
    ffi.C.optopt = a
    return through(b) + ffi.C.optopt
end
