// Interfaces, maps, strings and channels.

// SHAPE: type-switch
// GIVES: a % 8 == 7 ? -1 : a % 8 + b
func ${function}(a, b int32) int32 {
    all := [...]any{uint8(b), int32(b), float64(b), &b, [2]int32{1, b}, string(make([]byte, b)), struct{ x float32 }{float32(b)}, nil}
    switch it := all[a%8].(type) {
    case uint8: return int32(it)
    case int32: return 1 + it
    case float64: return 2 + int32(it)
    case *int32: return 3 + *it
    case [2]int32: return 4 + it[1]
    case string: return 5 + int32(len(it))
    case struct{ x float32 }: return 6 + int32(it.x)
    }
    return -1
}

// SHAPE: map
// EACH: key = i | int64(i) << 33 | float64(i) / 4 | string(rune(i + 200)) | [3]int16{1, int16(i)} | &cells[i]
// GIVES: a % 40 * b + (a % 40 > b % 40 ? -b : 0)
func ${function}(a, b int32) (sum int32) {
    table, cells := map[any]int32{}, new([40]byte)
    _ = cells
    for i := int32(0); i < a%40; i++ { table[${key}] += b }
    i := b % 40
    delete(table, ${key})
    for _, each := range table { sum += each }
    return
}

// SHAPE: runes
// GIVES: 64 * a + b + 10
func ${function}(a, b int32) (sum int32) {
    text := string(rune(64*a)) + "-" + string([]rune{b})
    for _, each := range text { sum += each }
    return sum - '-' + 7 + int32(len([]rune(text)))
}

// SHAPE: string-switch
// GIVES: a % 9 < 7 ? a % 9 + b : -1
func ${function}(a, b int32) int32 {
    switch "abcdefghijklmnopqrstuvwxyz"[:a%9*3] {
    case "": return b
    case "abc", "abd": return b + 1
    case "abcdef": return b + 2
    case "abcdefghi", "abcdefghj": return b + 3
    case "abcdefghijkl": return b + 4
    case "abcdefghijklmno": return b + 5
    case "abcdefghijklmnopqr", "abcdefghijklmnopqrstv": return b + 6
    }
    return -1
}

// SHAPE: channel
// EACH: room = 0 | 3
// GIVES: a % 6 * b
func ${function}(a, b int32) (sum int32) {
    type parcel struct { real float64; whole *int32 }
    parcels, done := make(chan parcel, ${room}), make(chan bool)
    go func() { for i := a % 6; i > 0; i-- { whole := b - i; parcels <- parcel{float64(i), &whole} }; close(done) }()
    for open := true; open || len(parcels) > 0; {
        select {
        case it := <-parcels: sum += int32(it.real) + *it.whole
        case _, open = <-done:
        }
    }
    return
}

// SHAPE: linked
// GIVES: a % 30 * b
type ${function}_T struct { next *${function}_T; pad [5]int; value *int32 }
var ${function}_head *${function}_T
func ${function}(a, b int32) (sum int32) {
    ${function}_head = nil
    for i := a % 30; i > 0; i-- {
        value, node := b, new(${function}_T)
        *node = ${function}_T{next: ${function}_head, value: &value}
        ${function}_head = node
        churn()
    }
    for node := ${function}_head; node != nil; node = node.next { sum += *node.value }
    return
}
