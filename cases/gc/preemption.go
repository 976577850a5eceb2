// A signal stops a loop that calls nothing, so that the collector can run, and every register comes back.
// NEEDS: boot/hello.go
// RUN: %compile && %exec | FileCheck %s
// CHECK: 3 loops kept their values
package main

import (
	"fmt"
	"runtime"
	"sync/atomic"
)

var started, done int32

func spin(held *int64) bool {
	a, b, c, d, e, f := 0, 1, 2, 3, 4, 5
	p, q, r, s := 0.0, 0.5, 1.0, 1.5
	atomic.AddInt32(&started, 1)
	// The loop reads `done` itself, since on some CPUs an atomic load is a call.
	for done == 0 {
		a, b, c, d, e, f = b, c, d, e, f, a
		p, q, r, s = q, r, s, p
		*held++
	}
	return a+b+c+d+e+f == 15 && p+q+r+s == 3 && int64(a) == *held%6
}

func main() {
	runtime.GOMAXPROCS(2)
	results := make(chan bool)
	for i := 0; i < 3; i++ {
		go func() { results <- spin(new(int64)) }()
	}
	for atomic.LoadInt32(&started) < 3 {
		runtime.Gosched()
	}
	for i := 0; i < 5; i++ {
		runtime.GC()
	}
	atomic.StoreInt32(&done, 1)
	kept := 0
	for i := 0; i < 3; i++ {
		if <-results {
			kept++
		}
	}
	fmt.Println(kept, "loops kept their values")
}
