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

	// These are nil for a table. A Tiled map's colliders have the IDs 1, 2, 3
	// and so on, so the origin of a collider is Origins[ID-1].
	Origins []Origin // one for each collider
	Taken   []Taken  // by layer, in the map's order
}

// An Origin is the tile or object of a Tiled map that a collider came from.
type Origin struct {
	Layer, Name, Class string // as in [Item]
	Object             int    // the object's id; 0 in a tile layer
	Column, Row        int    // the cell, in a tile layer
}

// A Spawn is a place to stand.
type Spawn struct {
	Position spatial.Vec
	Floor    layers.Floor
}

// Taken counts the colliders that one rule took from one layer of a Tiled map.
type Taken struct {
	Rule   string // the first that matched; "Decide" if only [Options.Decide] did
	Source string // the layer, as in [Item]
	Count  int
}
