// Package level reads the colliders and spawn points of a level from a table
// or a Tiled map. docs/tables.md lists a table's columns, and docs/levels.md
// says what becomes of each part of a map.
//
// A bad level is refused whole, with an error that names the file and the place.
package level

import (
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A Level is what a file describes, ready to be added to a world: give
// its Colliders to [spatial.Space.AddAll].
type Level struct {
	Colliders []spatial.Collider
	Spawns    []Spawn
	Layers    layers.Names // the game's names, extended by the file's

	// These are nil for a table. A Tiled map's colliders have the IDs 1, 2, 3
	// and so on, so the origin of a collider is Origins[ID-1].
	Origins []Origin  // one for each collider
	Taken   []Taken   // by layer, in the map's order
	Skipped []Skipped // likewise
}

// An Origin is the tile or object of a Tiled map that a collider came from.
type Origin struct {
	Layer, Name, Class string // as in [Item]
	Object             int    // the object's id; 0 in a tile layer
	Column, Row        int    // the cell, in a tile layer
}

// Taken counts the colliders that one rule took from one layer of a Tiled map.
type Taken struct {
	Rule  Rule   // the first that matched; empty if only [Options.Decide] did
	Layer string // as in [Item]
	Count int
}

// Skipped describes what one layer of a Tiled map has that became neither a
// collider nor a spawn point.
type Skipped struct {
	Rule  Rule   // the first that excluded it; empty if none did
	Layer string // as in [Item]
	Count int    // of tiles, objects and collision shapes

	// What a rule could take them by, up to 100 of each.
	Names, Classes, Properties []string
}
