package cli

import (
	"fmt"
	"os"
	"runtime"
	"syscall"
)

// memoryLeft returns how much more the heap can take: the machine's memory, or
// less where the address space is limited, as by ulimit -v.
func memoryLeft() (bytes int64, known bool) {
	var machine syscall.Sysinfo_t
	if syscall.Sysinfo(&machine) != nil {
		return 0, false
	}
	left := uint64(machine.Totalram+machine.Totalswap) * uint64(machine.Unit) //nolint:unconvert // they are narrower on 32-bit machines
	if limit, limited := addressLimit(); limited {
		status, err := os.ReadFile("/proc/self/statm")
		var pages uint64
		if _, scanErr := fmt.Sscan(string(status), &pages); err != nil || scanErr != nil {
			return 0, false
		}
		runtime.GC()
		var heap runtime.MemStats
		runtime.ReadMemStats(&heap)
		left = min(left, limit-min(limit, pages*uint64(os.Getpagesize()))+heap.HeapIdle/2) // what is idle lies in pieces
	}
	return int64(left), true
}

func addressLimit() (bytes uint64, limited bool) {
	var limit syscall.Rlimit
	err := syscall.Getrlimit(syscall.RLIMIT_AS, &limit)
	return limit.Cur, err == nil && limit.Cur < 1<<62
}
