// Go's compiler has a rule for each width, size and alignment. Each of these sets one such rule against
// plainer code, with every byte of its values in use, and gives -1 where they differ.

// SHAPE: copied
// EACH: element = byte | int16 | int32 | int64
// EACH: size = 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 12 | 16 | 17 | 24 | 31 | 32 | 33 | 64 | 129 | 300
// GIVES: a + b
// ALONE: yes
type ${function}_Block struct { items [${size}]${element} }
type ${function}_T struct { before ${element}; ${function}_Block; after ${element} }
//go:noinline
func ${function}_copy(to, from *${function}_T) { to.${function}_Block = from.${function}_Block }
//go:noinline
func ${function}_item(a int32, i int) ${element} { return ${element}(int64(int(a)+i+1) * 0x1f3d5b79a7c6e481) }
func ${function}(a, b int32) int32 {
    from, to := ${function}_T{before: 9, after: 9}, ${function}_T{before: ^${element}(0), after: ^${element}(0)}
    for i := range from.items { from.items[i], to.items[i] = ${function}_item(a, i), ^${function}_item(a, i) }
    ${function}_copy(&to, &from)
    for i := range to.items { if to.items[i] != ${function}_item(a, i) { return -1 } }
    if ^(to.before & to.after) != 0 { return -1 }
    return a + b
}

// SHAPE: cleared
// EACH: element = byte | int16 | int32 | int64
// EACH: size = 1 | 2 | 3 | 4 | 6 | 7 | 8 | 9 | 12 | 16 | 23 | 24 | 32 | 33 | 65 | 130 | 300
// GIVES: a + b
// ALONE: yes
type ${function}_T struct { before ${element}; items [${size}]${element}; after ${element} }
//go:noinline
func ${function}_clear(it *${function}_T) { it.items = [${size}]${element}{} }
func ${function}(a, b int32) int32 {
    it := ${function}_T{before: ^${element}(0), after: ^${element}(0)}
    for i := range it.items { it.items[i] = it.before }
    ${function}_clear(&it)
    for i := range it.items { if it.items[i] != 0 { return -1 } }
    if ^(it.before & it.after) != 0 { return -1 }
    return a + b
}

// SHAPE: long-shift
// EACH: T = int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
// EACH: C = uint8 | uint16 | uint32 | uint64
// GIVES: a + b
// ALONE: yes
//go:noinline
func ${function}_shift(x, count uint64) (uint64, uint64) { return uint64(${T}(x) << ${C}(count)), uint64(${T}(x) >> ${C}(count)) }
func ${function}(a, b int32) int32 {
    for _, x := range [...]uint64{uint64(a)*0x1f3d5b79a7c6e481 | 0x8000000080008081, uint64(a) * 0x1f3d5b79a7c6e481 &^ 0x8000000080008080} {
        for _, count := range [...]uint64{uint64(b), uint64(b & 7), 8, 16, 31, 32, 63, 64, 0x8001, 0x80000001, 1<<32 + 1, 1<<63 + 1, ^uint64(0)} {
            left, right := ${T}(x), ${T}(x)
            for i := uint64(0); i < uint64(${C}(count)) && i < 64; i++ { left, right = left+left, (right-right&1)/2 }
            if l, r := ${function}_shift(x, count); l != uint64(left) || r != uint64(right) { return -1 }
        }
    }
    return a + b
}

// SHAPE: narrow-place
// EACH: T = int8 | int16 | int32 | uint8 | uint16 | uint32
// EACH: through = int8 | int16 | int32 | uint8 | uint16 | uint32 | int64
// EACH: place = ${function}_global[1] | it[1] | it[i]
// GIVES: a + b
// ALONE: yes
var ${function}_global [3]${T}
//go:noinline
func ${function}_put(it *[3]${T}, i int, x int64) { ${place} = ${T}(${through}(x)) }
//go:noinline
func ${function}_zero(it *[3]${T}, i int) { ${place} = 0 }
//go:noinline
func ${function}_get(it *[3]${T}, i int) int64 { return int64(${through}(${place})) }
//go:noinline
func ${function}_wide(x int64, size uintptr, signed bool) int64 { by := 64 - 8*size; if signed { return x << by >> by }; return int64(uint64(x) << by >> by) }
func ${function}(a, b int32) int32 {
    it, x := &${function}_global, int64(a)*0x1f3d5b79a7c6e481|0x80008080*int64(b&1)
    own := func(x int64) int64 { return ${function}_wide(x, unsafe.Sizeof(${T}(0)), ^${T}(0) < 0) }
    other := func(x int64) int64 { return ${function}_wide(x, unsafe.Sizeof(${through}(0)), ^${through}(0) < 0) }
    *it = [3]${T}{85, 85, 85}
    ${function}_put(it, 1, x)
    if ${function}_get(it, 1) != other(own(other(x))) || int64(it[1]) != own(other(x)) || it[0] != 85 || it[2] != 85 { return -1 }
    it[1] = ^${T}(0)
    if ${function}_get(it, 1) != other(own(-1)) { return -1 }
    ${function}_zero(it, 1)
    if it[1] != 0 || it[0] != 85 || it[2] != 85 { return -1 }
    return a + b
}

// SHAPE: narrow-pair
// EACH: T = int8 | int16 | uint8 | uint16
// EACH: use = truth(x == y) | truth(x != y) | truth(x < y) | truth(x <= y) | x / (y|1) | x % (y|1) | x * y | x / 7 | x % 5 | x<<3 + x>>5
// GIVES: a + b
// ALONE: yes
//go:noinline
func ${function}_narrow(p, q int64) int64 { x, y := ${T}(p), ${T}(q); _ = y; return int64(${T}(${use})) }
//go:noinline
func ${function}_wide(x, y int64) int64 { return int64(${T}(${use})) }
func ${function}(a, b int32) int32 {
    for _, q := range [...]int64{int64(b) * 0x1f3d5b79a7c6e481, int64(a)*0x2b7e151628aed2a7 + 0x50000, -1, 0x8080} {
        p := int64(a) * 0x2b7e151628aed2a7
        if ${function}_narrow(p, q) != ${function}_wide(int64(${T}(p)), int64(${T}(q))) { return -1 }
    }
    return a + b
}

// SHAPE: signs-of-products
// EACH: x = 1 | -1
// EACH: z = 1 | -1
// EACH: all = 1 | -1
// EACH: how = math.FMA(x, y, z) | x*y + z | float64(float32(x)*float32(y) + float32(z))
// GIVES: ${all} * (${x} * a * b + ${z} * 5)
//go:noinline
func ${function}_fuse(p, y, q float64) float64 { x, z := ${x}*p, ${z}*q; return ${all} * (${how}) }
func ${function}(a, b int32) int32 { return int32(${function}_fuse(float64(a), float64(b), 5)) }
