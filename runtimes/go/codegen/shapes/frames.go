// Frames on both sides of each size that a CPU can add to the stack pointer in one instruction.

// SHAPE: sized
// EACH: bytes = 200 | 2100 | 4200 | 33000 | 66000 | 1100000
// EACH: calls = false | true
// GIVES: a + b
// ALONE: yes
//go:noinline
func ${function}_other(b int32) int32 { return b }
//go:noinline
func ${function}_frame(a, b int32) int32 { var room [${bytes} / 4]int32; room[a%40] = a; if ${calls} { b = ${function}_other(b) }; room[len(room)-1] = b; return room[a%40] + room[len(room)-1-int(a>>9)] }
func ${function}(a, b int32) int32 { return ${function}_frame(a, b) }
