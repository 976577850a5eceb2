// A thread that C started calls into Go, which allocates and collects on it.
// NEEDS: boot/hello.go
// REQUIRES: cgo
// REASON: cgo needs the target's C compiler on this machine, and a port that has it
// RUN: %cc -c %S/Inputs/go-native.c -o native.o
// RUN: %compile native.o && %exec | FileCheck %s
// CHECK: 20 threads were answered
package main

// double descend_on_own_thread(void);
import "C"

import (
	"fmt"
	"runtime"
)

var kept *float64

//export visit
func visit(depth C.int, real C.double) C.double {
	sum := float64(depth) + float64(real)
	kept = &sum
	runtime.GC()
	return C.double(*kept)
}

func main() {
	answered := 0
	for i := 0; i < 20; i++ {
		if C.descend_on_own_thread() == 4.25 {
			answered++
		}
	}
	fmt.Println(answered, "threads were answered")
}
