// A nil pointer, a division by zero and a fault each become a panic, at the line that caused it.
// NEEDS: boot/hello.go
// XFAIL: route=qemu-user && cpu={{arm|ppc64|ppc64le}}
// EMULATOR-BUG: qemu=7
// REASON: the emulator's fault: qemu leaves a fault's address out of the saved registers, where Go reads it
// FAILS-WITH: not found in input\s.. CHECK. main.leaf: a fault at the page
// RUN: %compile && %exec | FileCheck %s
// CHECK: main.leaf: runtime error: invalid memory address or nil pointer dereference
// CHECK: main.quotient: runtime error: integer divide by zero
// CHECK: main.leaf: a fault at the page: true
package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"
	"unsafe"
)

//go:noinline
func leaf(at *[8]int32) int32 { return at[5] }

//go:noinline
func quotient(a, b int64) int64 { return a / b }

// Gives the panic, and the first function of the program's below it.
func attempt(step func()) (place string, why any) {
	defer func() {
		why = recover()
		callers := make([]uintptr, 20)
		frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers)])
		for more := true; more && !strings.HasPrefix(place, "main."); {
			var frame runtime.Frame
			frame, more = frames.Next()
			place = frame.Function + ":"
		}
	}()
	step()
	return
}

func main() {
	fmt.Println(attempt(func() { leaf(nil) }))
	fmt.Println(attempt(func() { quotient(7, 0) }))
	debug.SetPanicOnFault(true)
	page, _ := syscall.Mmap(-1, 0, 1<<16, syscall.PROT_NONE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	place, why := attempt(func() { leaf((*[8]int32)(unsafe.Pointer(&page[0]))) })
	fault, ok := why.(interface{ Addr() uintptr })
	fmt.Println(place, "a fault at the page:", ok && fault.Addr()-uintptr(unsafe.Pointer(&page[0])) < 32)
}
