package netcode

import (
	"cmp"
	"fmt"

	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// An Interest says which shots and bodies a client is told of. Its own shots, and those that
// hit it, always are. Distances are from its body; a zero takes the default.
type Interest struct {
	Sight   float32 // a round or a replicated body this near is sent, and a wall kept exact; 30 by default
	Whizz   float32 // a round this near, on the same floor, gives a [Whizz]; 2 by default
	Earshot float32 // a shot or blast this near is heard, if it is not seen; 50 by default
	// Floors are seen and heard besides the one that the client is on.
	Floors layers.Mask
}

func (in Interest) resolve() (Interest, error) {
	in.Sight, in.Whizz, in.Earshot = cmp.Or(in.Sight, 30), cmp.Or(in.Whizz, 2), cmp.Or(in.Earshot, 50)
	if !(min(in.Sight, in.Whizz, in.Earshot) > 0 && in.reach() <= spatial.MaxCoordinate) {
		return in, fmt.Errorf("sight %g, whizz %g and earshot %g are not all from 0 to %d", in.Sight, in.Whizz, in.Earshot, spatial.MaxCoordinate)
	}
	return in, nil
}

func (in *Interest) reach() float32 { return max(in.Sight, in.Whizz, in.Earshot) }
