// C calls Go back, nested, while the goroutine's stack grows and moves under it.
// NEEDS: boot/hello.go
// REQUIRES: cgo
// REASON: cgo needs the target's C compiler on this machine, and a port that has it
// RUN: %cc -c %S/Inputs/go-native.c -o native.o
// RUN: %compile native.o && %exec | FileCheck %s
// CHECK: 41.5 came up through 41 callbacks
package main

// double descend(int depth, double real);
import "C"

import (
	"fmt"
	"runtime"
)

var callbacks int

//export visit
func visit(depth C.int, real C.double) C.double {
	var room [2000]C.double
	room[depth] = real
	callbacks++
	if depth == 0 {
		runtime.GC()
		return room[depth]
	}
	return C.descend(depth-1, real+1) - (room[depth] + 1) + real
}

func main() {
	result := C.descend(40, 0.5)
	fmt.Println(result, "came up through", callbacks, "callbacks")
}
