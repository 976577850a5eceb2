// Calls of each sort, and what lives in frames that the runtime moves and unwinds.

// SHAPE: method
// EACH: call = it.sum(b) | (&it).sum(b) | ${function}_I(it).sum(b) | ${function}_I(&it).sum(b) | ${function}_T.sum(it, b) | (*${function}_T).sum(&it, b) | func(f func(int32) int32) int32 { return f(b) }(it.sum) | ${function}_I(struct{ ${function}_T }{it}).sum(b)
// GIVES: 3 * a + b + 1
type ${function}_I interface{ sum(int32) int32 }
type ${function}_T struct { small int16; real float32; wide int64; text string }
//go:noinline
func (it ${function}_T) sum(more int32) int32 { return int32(it.small) + int32(it.real) + int32(it.wide>>32) + int32(len(it.text)) + more }
func ${function}(a, b int32) int32 {
    it := ${function}_T{int16(a), float32(a), int64(a) << 32, "x"}
    return ${call}
}

// SHAPE: results
// EACH: T = int16 | int64 | float32 | float64
// GIVES: 17 * a + b + 136
//go:noinline
func ${function}_many(x ${T}) (r0, r1, r2, r3, r4, r5, r6, r7, r8, r9, r10, r11, r12, r13, r14, r15, r16 ${T}) {
    return x, x + 1, x + 2, x + 3, x + 4, x + 5, x + 6, x + 7, x + 8, x + 9, x + 10, x + 11, x + 12, x + 13, x + 14, x + 15, x + 16
}
//go:noinline
func ${function}_sum(all ...${T}) (sum int32) {
    for i, each := range all { if each-all[0] == ${T}(i) { sum += int32(each) } }
    return
}
func ${function}(a, b int32) int32 { return ${function}_sum(${function}_many(${T}(a))) + b }

// SHAPE: closure
// GIVES: a * (b % 5) + b
func ${function}(a, b int32) int32 {
    total, steps := b, []func(){}
    for i := int32(0); i < b%5; i++ { step := float64(a); steps = append(steps, func() { total += int32(step) }) }
    for _, step := range steps { step() }
    return total
}

// SHAPE: deferred
// EACH: times = 1 | a % 4 + 1
// EACH: ending = return a | result = a; panic(b) | result = a; var none *[2000]int32; return none[b] | result = a; return a / (b - b)
// GIVES: a + b * (${times})
func ${function}(a, b int32) (result int32) {
    defer func() { recover() }()
    defer func(more float64) { result += int32(more) }(float64(b))
    for i := int32(1); i < ${times}; i++ { defer func() { result += b }() }
    ${ending}
}

// SHAPE: moved-stack
// EACH: words = 1 | 40 | 600 | 5000 | 70000
// GIVES: a % 8 + 1 + b
// ALONE: yes
//go:noinline
func ${function}_down(depth int32, total *int32, real float64) float64 {
    var room [${words}]*int32
    room[depth%${words}] = total
    if depth > 0 { real = ${function}_down(depth-1, total, real) }
    *room[depth%${words}]++
    return real
}
func ${function}(a, b int32) int32 {
    done := make(chan int32)
    go func() { var total int32; real := ${function}_down(a%8, &total, float64(b)); done <- total + int32(real) }()
    return <-done
}

// SHAPE: generic
// EACH: T = uint8 | int64 | float64
// GIVES: a > b ? a : b
//go:noinline
func ${function}_most[T ~uint8 | ~int64 | ~float64](all ...T) (most T) {
    for _, each := range all { if each > most { most = each } }
    return
}
func ${function}(a, b int32) int32 { return int32(${function}_most(${T}(a), 0, ${T}(b))) }
