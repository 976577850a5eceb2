// Compares, bytes and slices, which the compiler handles in another way for each size.

// SHAPE: compared
// EACH: size = 1 | 2 | 3 | 4 | 7 | 8 | 15 | 16 | 33 | 70
// GIVES: (a == b) + 2 * (a == b) + 4 * (a < b)
func ${function}(a, b int32) int32 {
    var x, y [${size}]byte
    x[b%${size}], y[b%${size}] = byte(a), byte(b)
    return truth(x == y) + 2*truth(string(x[:]) == string(y[:])) + 4*truth(string(x[:]) < string(y[:]))
}

// SHAPE: bytes-joined
// EACH: at = 0 | 1 | 3
// EACH: order = 0 | 7
// GIVES: a + b + 7 + 3
//go:noinline
func ${function}_put(p []byte, v uint64) {
    _ = p[7]
    p[0^${order}], p[1^${order}], p[2^${order}], p[3^${order}] = byte(v), byte(v>>8), byte(v>>16), byte(v>>24)
    p[4^${order}], p[5^${order}], p[6^${order}], p[7^${order}] = byte(v>>32), byte(v>>40), byte(v>>48), byte(v>>56)
}
//go:noinline
func ${function}_get(p []byte) (uint64, uint32, uint16) {
    _ = p[7]
    return uint64(p[0^${order}]) | uint64(p[1^${order}])<<8 | uint64(p[2^${order}])<<16 | uint64(p[3^${order}])<<24 |
            uint64(p[4^${order}])<<32 | uint64(p[5^${order}])<<40 | uint64(p[6^${order}])<<48 | uint64(p[7^${order}])<<56,
        uint32(p[4^${order}]) | uint32(p[5^${order}])<<8 | uint32(p[6^${order}])<<16 | uint32(p[7^${order}])<<24,
        uint16(p[2^${order}]) | uint16(p[3^${order}])<<8
}
func ${function}(a, b int32) int32 {
    room, v := make([]byte, 12), 0x80c1000092d30007|uint64(a)<<8|uint64(b)<<40
    ${function}_put(room[${at}:], v)
    whole, upper, second := ${function}_get(room[${at}:])
    return int32(room[${at}+(1^${order})]) + int32(room[${at}+(5^${order})]) + int32(room[${at}+${order}]) +
        truth(whole == v) + truth(upper == uint32(v>>32)) + truth(second == 0x92d3)
}

// SHAPE: sliced
// EACH: cut = s[a%16:] | s[a%16:20] | s[a%16:20:24] | s[:30][a%16:]
// GIVES: a % 16 + b % 4
func ${function}(a, b int32) int32 {
    s := make([]int16, 24, 32)
    for i := range s { s[i] = int16(i) }
    return int32(${cut}[b%4])
}

// SHAPE: beyond
// EACH: access = s[a] | s[a:][0] | s[:a+1][a] | s[uint8(a)] | s[int64(a)] | s[a:a+1:a+1][0] | (*[1]int32)(s[a:])[0]
// GIVES: a < 12 ? b : -1
func ${function}(a, b int32) int32 {
    s := []int32{b, b, b, b, b, b, b, b, b, b, b, b}
    if value, returned := try(func() int32 { return ${access} }); returned { return value }
    return -1
}

// SHAPE: appended
// EACH: element = int16 | float64 | complex64
// GIVES: a + 3 * (b % 20)
func ${function}(a, b int32) int32 {
    var s []${element}
    for i := int32(0); i < a; i++ { s = append(s, 1) }
    s = append(s, make([]${element}, b%20)...)
    n := copy(s[a:], s[a:]) + len(s)
    for _, item := range s { n += int(truth(item == 0)) }
    return int32(n)
}
