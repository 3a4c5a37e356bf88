package level

import (
	"fmt"
	"math/bits"
	"strings"

	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// The limits of a level, be it a table or a map.
const (
	maxColliders = 1 << 19 // each once for each floor, as a space indexes them
	maxPoints    = 1 << 22 // of all shapes together
	maxSpawns    = 1 << 20
	maxMaterials = 4096
	maxItems     = 1 << 18 // that a map puts to the rules
	minScale     = 1e-6
	maxList      = 1024 // bytes in a list of layers or floors, or in a value that a rule matches

	maxRuleProperties = 256 // that one rule's wildcard may stand for: each is looked up on every item
)

// A tally is the size of a level, or of a part of one.
type tally struct{ colliders, onFloors, spawns, points int }

// tallyOf returns the size of some colliders that share a mask.
func tallyOf(colliders, points int, mask layers.Mask) tally {
	return tally{colliders: colliders, onFloors: colliders * max(countFloors(mask), 1), points: points}
}

func countFloors(m layers.Mask) int { return bits.OnesCount64(uint64(m & layers.AllFloors)) }

func (t tally) plus(u tally) tally {
	return tally{t.colliders + u.colliders, t.onFloors + u.onFloors, t.spawns + u.spawns, t.points + u.points}
}

func (t tally) validate() error {
	switch {
	case t.onFloors > maxColliders:
		return fmt.Errorf("the level has more than %d colliders, counting each once for each of its floors", maxColliders)
	case t.spawns > maxSpawns:
		return fmt.Errorf("the level has more than %d spawn points", maxSpawns)
	case t.points > maxPoints:
		return fmt.Errorf("the level's shapes have more than %d points", maxPoints)
	}
	return nil
}

func checkMaterials(colliders []spatial.Collider) error {
	seen := map[string]bool{}
	for i := range colliders {
		if seen[strings.ToLower(colliders[i].Material)] = true; len(seen) > maxMaterials {
			return fmt.Errorf("the level has more than %d materials", maxMaterials)
		}
	}
	return nil
}
