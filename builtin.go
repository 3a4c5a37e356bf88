package salvo

import (
	_ "embed" // the built-in tables

	"github.com/salvo-sim/salvo/internal/load/table"
)

var (
	//go:embed builtin/projectiles.csv
	builtinProjectiles string
	//go:embed builtin/materials.csv
	builtinMaterials string
	//go:embed builtin/weapons.csv
	builtinWeapons string
)

// Builtin returns a fresh copy of the arsenal that comes with Salvo, in metres.
//
// Its kinds are 9mm, gauge, sniper, thrown, rifle, ricochet and explosive. Its
// weapons are pistol, smg and carbine, and one named after each kind but 9mm.
// Its materials are default, concrete, wood, metal, flesh and glass.
func Builtin() Arsenal {
	return Arsenal{
		Kinds:     readBuiltin(builtinProjectiles, NewKind("", 0)),
		Materials: readBuiltin(builtinMaterials, NewMaterial("")),
		Weapons:   readBuiltin(builtinWeapons, NewWeapon("", "", 0)),
	}
}

func readBuiltin[E arsenalEntry](text string, defaults E) []E {
	// The text is fixed at compile time, and a test shows that it reads.
	load := func(int) ([]byte, error) { return []byte(text), nil }
	entries, _ := table.Read("built-in", load, nil, defaults, func(_ table.Row, e E) E { return e })
	return entries
}
