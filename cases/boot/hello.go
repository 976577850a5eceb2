// Go's runtime starts, and runs a goroutine.
// TIMEOUT: 60
// RUN: %compile && %exec | FileCheck %s
// CHECK: six times seven is 42
package main

import (
	"fmt"
	"os"
)

func main() {
	answer := make(chan int)
	go func() { answer <- 6 * (6 + len(os.Args)) }()
	fmt.Println("six times seven is", <-answer)
}
