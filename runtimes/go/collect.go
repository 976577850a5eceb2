// Joins a program for the event `collection`, and collects whenever bringup asks, in the way that
// platform/include/bringup/interrupt.h describes.
package main

import (
	"runtime"
	"syscall"
)

func init() {
	const descriptor = 500
	started := make(chan bool)
	go func() {
		runtime.LockOSThread()
		runtime.GC() // The first collection starts its workers, and so is slow to stop the world.
		ready, request := []byte("ready\n"), []byte{0}
		syscall.Write(descriptor, ready)
		close(started)
		for {
			got, err := syscall.Read(descriptor, request)
			if got > 0 {
				runtime.GC()
				syscall.Write(descriptor, ready)
			} else if err != syscall.EINTR {
				return
			}
		}
	}()
	<-started
}
