// What Go does with numbers beyond the operations that every language has.

// SHAPE: narrow
// EACH: T = int8 | int16
// EACH: same = x*3 - x - x | (x + 100) - 100 | ^(-x) + 1 | x/3*3 + x%3 | x/y*y + x%y | x>>2<<2 | -(x / -1)
// GIVES: 1
func ${function}(a, b int32) int32 {
    x, y := ${T}(a*257)&^3, ${T}(b*129)|1
    _ = y
    return truth(${same} == x)
}

// SHAPE: narrow-unsigned
// EACH: T = uint8 | uint16
// EACH: same = x/7*7 + x%7 | x/y*y + x%y | (x + y) - y | x>>1 + x>>1 + x&1 | x<<3>>3 ^ x&^(^(x&0)>>3)
// GIVES: 2
func ${function}(a, b int32) int32 {
    x, y := ${T}(a*257), ${T}(b*129)|1
    _ = y
    return truth(${same} == x) + truth(int32(x+1) > 0 || x+1 == 0)
}

// SHAPE: carried
// GIVES: 3 + (a + b > 255)
func ${function}(a, b int32) int32 {
    x, y := uint64(a)<<56|(1<<56-1), uint64(b)<<56
    low, carry := bits.Add64(^uint64(0), 1, 0)
    middle, carry := bits.Add64(^uint64(0), low, carry)
    high, out := bits.Add64(x-1, y, carry)
    back, borrow := bits.Sub64(middle, 1, 0)
    first, borrow := bits.Sub64(high, y, borrow)
    return truth(back == ^uint64(0)) + truth(first == x-1) + truth(borrow == out) + int32(out)
}

// SHAPE: wide-division
// GIVES: a + b
func ${function}(a, b int32) int32 {
    divisor := 0xfedcba9876543210 + uint64(b)
    high, low := bits.Mul64(divisor, 1<<63+uint64(a))
    low, carry := bits.Add64(low, uint64(b), 0)
    quotient, rest := bits.Div64(high+carry, low, divisor)
    return int32(quotient) + int32(rest)
}

// SHAPE: bit-library
// EACH: same = bits.Reverse8(uint8(bits.Reverse32(uint32(a)) >> 24)) | bits.Reverse16(uint16(bits.Reverse64(uint64(a)) >> 48)) | bits.RotateLeft8(bits.RotateLeft8(uint8(a), int(b)), -int(b)) | bits.RotateLeft16(uint16(a)<<8, 8) | a + int32(bits.Len8(uint8(b)) + bits.LeadingZeros16(uint16(b)) - 16) | a + int32(bits.TrailingZeros8(uint8(b)) - bits.TrailingZeros32(uint32(b)|256)) | a + int32(bits.OnesCount8(uint8(b)) + bits.OnesCount16(^uint16(b)) - 16)
// GIVES: a
func ${function}(a, b int32) int32 { return int32(${same}) }

// SHAPE: divisible
// EACH: T = int16 | int32 | int64 | uint16 | uint32 | uint64
// EACH: by = 3 | 8 | 14
// GIVES: (a * 100 + b) % ${by} == 0
// ALONE: yes
func ${function}(a, b int32) int32 { return truth(${T}(a*100+b)%${by} == 0) }

// SHAPE: rounded-away
// GIVES: a + 1 - (b + 1)
func ${function}(a, b int32) int32 { return int32(math.Round(float64(a)+0.5) + math.Round(-float64(b)-0.5)) }

// SHAPE: complex
// EACH: T = complex64 | complex128
// GIVES: a * a - b * b + 2 * a * b
func ${function}(a, b int32) int32 {
    z := ${T}(complex(float64(a), float64(b)))
    z *= z
    return int32(real(z)) + int32(imag(z))
}

// SHAPE: atomic
// EACH: T = Int32 | Uint32 | Int64 | Uint64
// GIVES: a == b ? 2 : a + 1
var ${function}_cell atomic.${T}
func ${function}(a, b int32) int32 {
    cell := &${function}_cell
    cell.Store(0)
    for i := int32(0); i < b; i++ { cell.Add(1) }
    old := cell.Swap(0)
    for i := int32(0); i < a; i++ { cell.Add(1) }
    cell.CompareAndSwap(old, 1)
    return int32(cell.Add(1))
}

// SHAPE: fused
// GIVES: a * b + 1
func ${function}(a, b int32) int32 {
    x := 1 + float64(a+1)/(1<<40)
    lost := math.FMA(x, x, -float64(x*x))
    return int32(math.FMA(float64(a), float64(b), 0.5)) + truth(lost == float64(a+1)*float64(a+1)/(1<<80))
}
