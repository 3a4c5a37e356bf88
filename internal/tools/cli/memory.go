package cli

import (
	"fmt"
	"runtime/debug"

	"github.com/salvo-sim/salvo/level"
)

// collectSooner has the garbage collector keep within the memory that is left,
// where it would otherwise let the heap grow to twice what is in use.
func collectSooner() {
	if left, known := memoryLeft(); known {
		debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), left/2))
	}
}

// A Need is some things that take memory, at about so many bytes each.
type Need struct {
	What         string
	Count, Bytes int
}

// Afford refuses a world of the level and the other needs if the process has
// too little memory left. Running out ends it with a stack dump, which Go cannot catch.
func Afford(l *level.Level, others ...Need) error {
	left, known := memoryLeft()
	if !known {
		return nil
	}
	return afford(left, l, others...)
}

func afford(left int64, l *level.Level, others ...Need) error {
	const colliderBytes, bytesOnEachFloor = 400, 450
	var total int64
	for i := range l.Colliders {
		total += colliderBytes
		for range l.Colliders[i].Mask.Floors() {
			total += bytesOnEachFloor
		}
	}
	things := fmt.Sprintf("%d colliders", len(l.Colliders))
	for _, n := range others {
		total += int64(n.Count) * int64(n.Bytes)
		things += fmt.Sprintf(", %d %s", n.Count, n.What)
	}
	if total > left {
		return fmt.Errorf("%s: that needs about %d MiB of memory, and this process has only %d MiB left", things, total>>20, left>>20)
	}
	return nil
}
