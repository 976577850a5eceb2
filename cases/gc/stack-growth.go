// A goroutine's stack grows and shrinks, and the pointers into it move with it.
// NEEDS: boot/hello.go
// RUN: %compile && %exec | FileCheck %s
// CHECK: the stack moved: true
// CHECK: 5000 frames counted themselves
package main

import (
	"fmt"
	"runtime"
	"unsafe"
)

//go:noinline
func descend(depth int, count *int, real float64) float64 {
	own := 0
	if depth%1000 == 0 {
		runtime.GC()
	}
	if depth > 1 {
		real = descend(depth-1, &own, real)
	}
	*count += own + 1
	return real
}

func main() {
	count := 0
	before := uintptr(unsafe.Pointer(&count))
	real := descend(5000, &count, 0.5)
	runtime.GC()
	fmt.Println("the stack moved:", before != uintptr(unsafe.Pointer(&count)))
	fmt.Println(float64(count)*2*real, "frames counted themselves")
}
