// Package level reads the colliders and spawn points of a level from a table
// or a Tiled map.
package level

import (
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A Level is what a file describes, ready to be added to a world.
type Level struct {
	Colliders []spatial.Collider
	Spawns    []Spawn
	Layers    layers.Names // the game's names, extended by the file's
	Taken     []Taken      // for a Tiled map, where the colliders came from
}

// A Spawn is a place to stand.
type Spawn struct {
	Position spatial.Vec
	Floor    layers.Floor
}

// Taken counts the colliders that one rule took from one part of a Tiled map.
type Taken struct {
	Rule, Source string
	Count        int
}
