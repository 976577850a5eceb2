// The collector keeps objects that are moved from slot to slot while it marks.
// NEEDS: boot/hello.go
// RUN: %compile && %exec -e GOGC=5 -e GODEBUG=clobberfree=1 | FileCheck %s
// CHECK: 0 objects were lost
package main

import (
	"fmt"
	"runtime"
)

type Node struct {
	value [4]int
}

var slots [20000]*Node

func main() {
	for i := range slots {
		slots[i] = &Node{[4]int{3: 1}}
	}
	done := make(chan bool, 1)
	go func() {
		for i := 0; i < 30; i++ {
			runtime.GC()
		}
		done <- true
	}()
	// Each object goes from the far end, which the collector reaches last, to where it has been.
	for turn := 0; len(done) == 0; turn++ {
		near, far := turn%len(slots), len(slots)-1-turn%len(slots)/2
		slots[near], slots[far] = slots[far], slots[near]
		if turn%len(slots) == 0 {
			turn++
			slots[0] = &Node{[4]int{3: slots[0].value[3]}}
		}
	}
	lost := 0
	for _, node := range slots {
		if node.value[3] != 1 {
			lost++
		}
	}
	fmt.Println(lost, "objects were lost")
}
