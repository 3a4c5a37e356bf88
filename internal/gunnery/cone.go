package gunnery

import (
	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/internal/detmath"
	"github.com/salvo-sim/salvo/spatial"
)

// EvenSeed is the seed of every burst of fragments. Most seeds would send a burst of
// three or four to one side. This one keeps each of the first eight pellets within
// a tenth of a slice from the middle of its own, and fits the 16 bits of the wire.
const EvenSeed = 54941

// Aimed returns the velocity of the given speed along dir, which is not zero.
func Aimed(dir spatial.Vec, speed float32) spatial.Vec {
	return spatial.V(kernel.Heading(dir.X, dir.Y, speed))
}

// Scatter turns an aimed velocity into that of one pellet. Each has its own
// slice of the cone, so that a volley covers it evenly.
func Scatter(aimed spatial.Vec, spread float32, seed uint64, pellet, pellets int) spatial.Vec {
	if spread == 0 {
		return aimed
	}
	return turn(aimed, spread, seed, pellet, pellets)
}

// turn is apart from Scatter so that a shot with no spread pays for no call.
func turn(aimed spatial.Vec, spread float32, seed uint64, pellet, pellets int) spatial.Vec {
	across := (float64(pellet)+detmath.Uniform(seed, uint64(pellet)))/float64(max(pellets, 1)) - 0.5
	return aimed.Rotate(float32(across * float64(spread)))
}
