package cli

import (
	"fmt"
	"strings"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/arsenal"
	"github.com/salvo-sim/salvo/level"
)

// ArsenalFlag defines -arsenal.
func (c *Command) ArsenalFlag(path *string) {
	c.StringVar(path, "arsenal", "", "add to the built-in arsenal from this `path`: a folder of CSV tables, or an .xlsx workbook")
}

// LoadArsenal reads the arsenal at path, which is empty if path is.
func (c *Command) LoadArsenal(path string) (salvo.Arsenal, error) {
	catalog, err := c.LoadCatalog(path, nil)
	return catalog.Arsenal, err
}

// LoadCatalog is like [Command.LoadArsenal], but keeps the extra columns, and does not warn of those named.
func (c *Command) LoadCatalog(path string, extras []string) (arsenal.Catalog, error) {
	if path == "" {
		return arsenal.Catalog{}, nil
	}
	return arsenal.LoadCatalog(path, arsenal.Options{Warn: c.Warn, Extras: extras})
}

// WarnOfMaterials warns once of each material of the level that neither a nor
// the built-in arsenal lists.
func (c *Command) WarnOfMaterials(l *level.Level, a salvo.Arsenal) {
	seen := map[string]bool{"": true}
	for _, m := range salvo.Builtin().With(a).Materials {
		seen[strings.ToLower(m.Name)] = true
	}
	for i := range l.Colliders {
		name := l.Colliders[i].Material
		if key := strings.ToLower(name); !seen[key] {
			seen[key] = true
			c.Warn(fmt.Sprintf("material %q is in no table, so it has the defaults", name))
		}
	}
}
