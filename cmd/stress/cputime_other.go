//go:build !unix

package main

import "time"

// cpuTime returns zero: here the process's CPU time is unknown, or too coarse for a tick.
func cpuTime() time.Duration { return 0 }
