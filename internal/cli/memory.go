package cli

import (
	"fmt"
	"runtime/debug"

	"github.com/salvo-sim/salvo/level"
)

// About how many bytes a world takes for each of these.
const (
	colliderBytes   = 400
	onFloorBytes    = 600 // for each floor of a collider
	projectileBytes = 500
)

// collectSooner has the garbage collector keep within the memory that is left,
// where it would otherwise let the heap grow to twice what is in use.
func collectSooner() {
	if left, known := memoryLeft(); known {
		debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), left/2))
	}
}

// Afford refuses a world for which the process has too little memory left.
// Running out would end it with a stack dump, which Go cannot catch.
func Afford(l *level.Level, hitboxes, projectiles int) error {
	left, known := memoryLeft()
	if !known {
		return nil
	}
	return afford(left, l, hitboxes, projectiles)
}

func afford(left int64, l *level.Level, hitboxes, projectiles int) error {
	need := int64(hitboxes)*(colliderBytes+onFloorBytes) + int64(projectiles)*projectileBytes
	for i := range l.Colliders {
		need += colliderBytes
		for range l.Colliders[i].Mask.Floors() {
			need += onFloorBytes
		}
	}
	if need > left {
		return fmt.Errorf("%d colliders and %d projectiles need about %d MiB of memory, and this process has only %d MiB left",
			len(l.Colliders)+hitboxes, projectiles, need>>20, left>>20)
	}
	return nil
}
