// Joins a program for the event `profiler`. Go then walks the stack at each SIGPROF.
package main

import "runtime"

func init() { runtime.SetCPUProfileRate(1) }
