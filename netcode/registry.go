package netcode

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/load/spell"
	"github.com/salvo-sim/salvo/netcode/internal/bitpack"
	"github.com/salvo-sim/salvo/netcode/internal/reliable"
	"github.com/salvo-sim/salvo/systems"
)

// A kind is one version of a salvo.Kind. Rounds keep theirs when the arsenal changes.
type kind struct {
	salvo.Kind
	encoded []byte // as an arsenal of just this
	index   int    // in the current arsenal, from 1; 0 once it has been replaced

	free, weightless tuning
}

// A tuning holds only what free flight needs.
type tuning struct {
	*systems.Tuning
	slot uint16 // in an integrator's list of tunings, if it is there
}

// newKind takes a valid kind.
func newKind(k salvo.Kind, rate float64) *kind {
	spec := systems.Spec{Drag: k.Drag, BC: k.BC, Acceleration: k.Acceleration, RestSpeed: k.RestSpeed, Fused: k.Fuse > 0}
	for _, p := range k.DragCurve {
		spec.Mach, spec.Cd = append(spec.Mach, p.Mach), append(spec.Cd, p.Cd)
	}
	alone := k
	alone.Fragment, alone.Fragments = "", 0                                 // they would name another kind, and only the server fires them
	encoded, _ := salvo.Arsenal{Kinds: []salvo.Kind{alone}}.MarshalBinary() // fails only if k is invalid
	weightless := tuning{Tuning: systems.NewTuning(spec, 1/rate)}
	spec.Gravity = k.Gravity
	return &kind{Kind: k, encoded: encoded, free: tuning{Tuning: systems.NewTuning(spec, 1/rate)}, weightless: weightless}
}

// A registry is the current arsenal, numbered as on the wire.
type registry struct {
	kinds   []*kind
	byName  map[string]*kind // as spelt, and in lower case
	weapons []salvo.Weapon
	retired []*kind // the last few that were sent in full
}

// replace replaces the arsenal. A kind that has not changed stays the same *kind.
func (c *registry) replace(a salvo.Arsenal, rate float64) {
	next := registry{byName: map[string]*kind{}, weapons: a.Weapons}
	for _, k := range c.kinds {
		k.index = 0
	}
	for i, spec := range a.Kinds {
		k := newKind(spec, rate)
		if old := c.kind(spec.Name); old != nil && bytes.Equal(old.encoded, k.encoded) {
			k = old
		}
		k.index, next.kinds = i+1, append(next.kinds, k)
		next.byName[k.Name], next.byName[strings.ToLower(k.Name)] = k, k
	}
	*c = next
}

func (c *registry) kind(name string) *kind {
	if k := c.byName[name]; k != nil {
		return k
	}
	return c.byName[strings.ToLower(name)]
}

func (c *registry) weapon(name string) (salvo.Weapon, error) {
	i := slices.IndexFunc(c.weapons, func(w salvo.Weapon) bool { return strings.EqualFold(w.Name, name) })
	if i < 0 {
		var names []string
		for _, w := range c.weapons {
			names = append(names, w.Name)
		}
		nearest, _ := spell.Nearest(name, names)
		return salvo.Weapon{}, fmt.Errorf("unknown weapon %q: the nearest is %q", name, nearest)
	}
	return c.weapons[i], nil
}

// arsenalVersion returns the version of an encoded arsenal, which follows its three letters of magic.
func arsenalVersion(encoded []byte) byte { return encoded[3] }

// A kindRef names a kind on the wire: by index, or in full if it has none.
type kindRef struct {
	index   int
	encoded []byte
}

func (k *kind) ref() kindRef { return kindRef{k.index, k.encoded} }

func (r *kindRef) code(c *bitpack.Coder) {
	if bitpack.Number(c, &r.index, 3, 1<<16); r.index == 0 {
		r.encoded = c.Bytes(r.encoded, reliable.MaxWindow)
		if !c.Reading && arsenalVersion(r.encoded) > 1 {
			c.Need("a kind's newer columns")
		}
	}
}

const maxRetired = 64

func (c *registry) resolve(r kindRef, rate float64) (*kind, error) {
	if r.index > len(c.kinds) {
		return nil, fmt.Errorf("kind %d is not in the arsenal", r.index)
	}
	if r.index > 0 {
		return c.kinds[r.index-1], nil
	}
	if i := slices.IndexFunc(c.retired, func(k *kind) bool { return bytes.Equal(k.encoded, r.encoded) }); i >= 0 {
		return c.retired[i], nil
	}
	var a salvo.Arsenal
	if err := a.UnmarshalBinary(r.encoded); err != nil {
		return nil, err
	}
	if len(a.Kinds) != 1 {
		return nil, fmt.Errorf("a round has %d kinds", len(a.Kinds))
	}
	k := newKind(a.Kinds[0], rate)
	c.retired = append(c.retired[max(len(c.retired)-maxRetired, 0):], k)
	return k, nil
}
