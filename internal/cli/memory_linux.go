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
	var limit syscall.Rlimit
	if syscall.Sysinfo(&machine) != nil || syscall.Getrlimit(syscall.RLIMIT_AS, &limit) != nil {
		return 0, false
	}
	left := uint64(machine.Totalram+machine.Totalswap) * uint64(machine.Unit) //nolint:unconvert // they are narrower on 32-bit machines
	if limit.Cur < 1<<62 {
		status, err := os.ReadFile("/proc/self/statm")
		var pages uint64
		if _, scanErr := fmt.Sscan(string(status), &pages); err != nil || scanErr != nil {
			return 0, false
		}
		runtime.GC()
		var heap runtime.MemStats
		runtime.ReadMemStats(&heap)
		left = min(left, limit.Cur-min(limit.Cur, pages*uint64(os.Getpagesize()))+heap.HeapIdle)
	}
	return int64(left), true
}
