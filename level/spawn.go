package level

import (
	"cmp"
	"io"
	"regexp"
	"strings"

	"github.com/salvo-sim/salvo/internal/load/label"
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

// spawning is what a name says of spawn points.
type spawning uint8

const (
	silent spawning = iota
	affirms
	denies
)

// denial matches "despawn", "no_spawn" and "spawn blocker", but not "grenadespawn" or the French "point de spawn".
var denial = regexp.MustCompile(`^(de|un)[-_ ]spawn|(^|\PL)(de|un|(no|non|not|anti|never)[-_ ]?(re)?)spawn|spawn[-_ ]?block`)

func spawningOf(name string) spawning {
	switch {
	case !strings.Contains(strings.ToLower(name), "spawn"):
		return silent
	case denial.MatchString(wordsApart(name)):
		return denies
	}
	return affirms
}

// isSpawn reports whether an item's name, its class or else its layer makes it a spawn point.
func (it Item) isSpawn() bool {
	own := max(spawningOf(it.Name), spawningOf(it.Class)) // so a denial prevails
	if own == silent && (namesPlayer(it.Name) || namesPlayer(it.Class)) {
		return true
	}
	return cmp.Or(own, it.scope.spawns) == affirms
}

func namesPlayer(name string) bool {
	switch label.Key(name) {
	case "player", "start", "playerstart", "player start", "player-start", "player_start":
		return true
	}
	return false
}
