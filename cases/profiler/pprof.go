// pprof's samples land on the function that is running, below the right callers. On a busy
// machine many come just as it is preempted, and have one more frame on top.
// NEEDS: boot/hello.go
// RUN: %compile && %exec
// RUN: %{go} tool pprof -traces -symbolize=none cpu.pprof > traces
// RUN: awk '/^ +[0-9.]+m?s / { time = $1 * ($1 ~ /ms/ ? 1 : 1000); all += time; leaf = $2; depth = 0; next } \
// RUN:   leaf == "runtime.asyncPreempt" { leaf = $1; next } \
// RUN:   ++depth == 1 && leaf == "main.spin" && $1 == "main.outer" { right += time } \
// RUN:   END { print right + 0, "of", all + 0, "ms"; exit !(all >= 200 && right >= all * 0.7) }' traces \
// RUN:   || { cat traces; false; }
package main

import (
	"os"
	"runtime/pprof"
	"syscall"
)

var sink uint32

// It has no frame, so its caller is only in the link register where there is one.
//
//go:noinline
func spin(turns int, x uint32) uint32 {
	for ; turns > 0; turns-- {
		x = x*1664525 + 1013904223
	}
	return x
}

//go:noinline
func outer() { sink += spin(30000000, sink) }

func milliseconds() int64 {
	var usage syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return usage.Utime.Nano() / 1e6
}

func main() {
	file, _ := os.Create("cpu.pprof")
	pprof.StartCPUProfile(file)
	for end := milliseconds() + 800; milliseconds() < end; {
		outer()
	}
	pprof.StopCPUProfile()
	file.Close()
}
