// Go passes a fault in C to the handler that was there before it, and keeps its own faults.
// NEEDS: boot/hello.go
// REQUIRES: cgo
// REASON: cgo needs the target's C compiler on this machine, and a port that has it
// RUN: %cc -c %S/Inputs/go-handler.c -o native.o
// RUN: %compile native.o && %exec | FileCheck --match-full-lines %s
// CHECK: C has seen 1
// CHECK: Go has recovered: true
// CHECK: C has seen 2
package main

// int touch_page(void);
import "C"

import "fmt"

var nowhere *int

func faultInGo() {
	defer func() { fmt.Println("Go has recovered:", recover() != nil) }()
	*nowhere = 1
}

func main() {
	fmt.Println("C has seen", C.touch_page())
	faultInGo()
	fmt.Println("C has seen", C.touch_page())
}
