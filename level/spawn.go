package level

import (
	"io"
	"strings"

	"github.com/salvo-sim/salvo/internal/load/table"
	"github.com/salvo-sim/salvo/internal/load/textfile"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A Spawn is a place to stand.
type Spawn struct {
	Position spatial.Vec
	Floor    layers.Floor
}

// ReadSpawns reads a table with the columns x, y and floor.
// Messages call it name. Of the options, only Warn applies.
func ReadSpawns(name string, r io.Reader, o Options) ([]Spawn, error) {
	type cells struct {
		Position spatial.Vec  `table:"x y,required"`
		Floor    layers.Floor `table:"floor"`
	}
	return table.Read(name, textfile.From(r), o.Warn, cells{}, func(_ table.Row, c cells) Spawn { return Spawn(c) })
}

// spawnWord marks spawn points wherever it stands in a name.
const spawnWord = "spawn"

// namesSpawn reports whether an item's name or class makes it a spawn point.
func namesSpawn(name string) bool {
	switch name = strings.ToLower(name); name {
	case "player", "start", "playerstart", "player start", "player-start", "player_start":
		return true
	}
	return strings.Contains(name, spawnWord)
}
