package salvo

//go:generate go run ./internal/load/genbuiltin

// Builtin returns a fresh copy of the arsenal that comes with Salvo, in metres.
//
// Its kinds are 9mm, gauge, sniper, thrown, rifle, ricochet and explosive. Its
// weapons are pistol, smg and carbine, and one named after each kind but 9mm.
// Its materials are default, concrete, wood, metal, flesh and glass.
func Builtin() Arsenal {
	return Arsenal{Kinds: builtinKinds(), Materials: builtinMaterials(), Weapons: builtinWeapons()}
}
