package salvo

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"slices"

	"github.com/salvo-sim/salvo/internal/codec"
)

// An encoded arsenal is this magic, a version byte, and the fields in the
// order that the code methods below give. Version 2 follows each entry with its
// extension. An arsenal whose extensions are all zero is written as version 1,
// so that its bytes and its hash are those that older peers expect.
const (
	arsenalMagic   = "SVA"
	arsenalVersion = 2
)

// MarshalBinary encodes a valid arsenal, keeping the order of its entries.
func (a Arsenal) MarshalBinary() ([]byte, error) {
	if err := a.Validate(); err != nil {
		return nil, err
	}
	c := arsenalCoder{Coder: codec.NewWriter(nil)}
	c.arsenal(&a)
	return c.Data(), nil
}

// UnmarshalBinary decodes and validates what [Arsenal.MarshalBinary] made.
// On an error it leaves a unchanged.
func (a *Arsenal) UnmarshalBinary(data []byte) error {
	var decoded Arsenal
	c := arsenalCoder{Coder: codec.NewReader(data)}
	c.arsenal(&decoded)
	if err := c.Finish(); err != nil {
		return fmt.Errorf("encoded arsenal: %w", err)
	}
	if err := decoded.Validate(); err != nil {
		return err
	}
	*a = decoded
	return nil
}

// Hash identifies the arsenal's content, whatever the order of its entries and
// the letter case of its names. It is the same on every machine. It tells
// versions of a table apart, but is no proof against forgery.
func (a Arsenal) Hash() uint64 {
	h := fnv.New64a()
	extended := a.extended()
	h.Write(canonicalEntries(a.Kinds, extended, arsenalCoder.kind))
	h.Write(canonicalEntries(a.Materials, extended, arsenalCoder.material))
	h.Write(canonicalEntries(a.Weapons, extended, arsenalCoder.weapon))
	return h.Sum64()
}

// extended reports whether a uses anything that version 1 cannot hold.
func (a *Arsenal) extended() bool {
	c := arsenalCoder{Coder: codec.NewWriter(nil), canonical: true}
	for i := range a.Kinds {
		c.kindExtension(&a.Kinds[i])
	}
	for i := range a.Materials {
		c.materialExtension(&a.Materials[i])
	}
	for i := range a.Weapons {
		c.weaponExtension(&a.Weapons[i])
	}
	// A field's zero value, and nothing else, is coded as a zero byte.
	return slices.ContainsFunc(c.Data(), func(b byte) bool { return b != 0 })
}

func canonicalEntries[E arsenalEntry](entries []E, extended bool, code func(arsenalCoder, *E)) []byte {
	encoded := make([][]byte, len(entries))
	for i := range entries {
		c := arsenalCoder{Coder: codec.NewWriter(nil), canonical: true, extended: extended}
		code(c, &entries[i])
		encoded[i] = c.Data()
	}
	slices.SortFunc(encoded, bytes.Compare)
	return binary.AppendUvarint(bytes.Join(encoded, nil), uint64(len(entries)))
}

// An arsenalCoder has the one list of fields that serves encoding, decoding and hashing.
type arsenalCoder struct {
	*codec.Coder
	canonical bool // write nothing that makes no difference: letter case, the sign of zero
	extended  bool // each entry is followed by its extension
}

func (c arsenalCoder) arsenal(a *Arsenal) {
	newest := uint8(arsenalVersion)
	if !c.Reading() && !a.extended() {
		newest = 1
	}
	c.Nested(func() {
		c.Header(arsenalMagic, 1, newest)
		c.extended = c.Version() >= 2
		codec.List(c.Coder, &a.Kinds, maxEntries, minKindBytes, c.kind)
		codec.List(c.Coder, &a.Materials, maxEntries, 4, c.material)
		codec.List(c.Coder, &a.Weapons, maxEntries, 8, c.weapon)
	})
}

const minKindBytes = 25

func (c arsenalCoder) kind(k *Kind) {
	c.name(&k.Name)
	c.floats(&k.Speed, &k.Damage, &k.Penetration, &k.Lifetime, &k.Range, &k.Radius,
		&k.Drag, &k.BC, &k.Acceleration.X, &k.Acceleration.Y, &k.Inherit, &k.RestSpeed,
		&k.Falloff, &k.FalloffStart, &k.FalloffEnd, &k.DamageLoss, &k.SpeedLoss,
		&k.Restitution, &k.RicochetAngle, &k.Fuse, &k.BlastRadius, &k.BlastDamage)
	codec.Uint(c.Coder, &k.Bounces, maxBounces)
	codec.List(c.Coder, &k.DragCurve, maxCurvePoints, 2, func(p *DragPoint) { c.floats(&p.Mach, &p.Cd) })
	if c.extended {
		c.kindExtension(k)
	}
}

func (c arsenalCoder) kindExtension(k *Kind) {
	codec.Uint(c.Coder, &k.Hits, HitsNone)
	c.floats(&k.Gravity, &k.Rehit, &k.BlastInner)
	c.Bools(&k.Sticky)
	c.name(&k.Fragment)
	codec.Uint(c.Coder, &k.Fragments, maxPellets)
}

func (c arsenalCoder) material(m *Material) {
	c.name(&m.Name)
	c.floats(&m.Cost, &m.CostPerMetre)
	c.Bools(&m.Bounce)
	if c.extended {
		c.materialExtension(m)
	}
}

func (c arsenalCoder) materialExtension(m *Material) {
	c.floats(&m.Drag)
	c.scale(&m.DamageScale)
	c.Bools(&m.Reflect)
}

func (c arsenalCoder) name(s *string) {
	if c.canonical {
		s = new(foldName(*s))
	}
	c.String(s, maxNameBytes)
}

func (c arsenalCoder) floats(values ...*float32) {
	for _, v := range values {
		if c.canonical && *v == 0 {
			v = new(float32)
		}
		c.Float32s(v)
	}
}

// scale codes a factor for which zero means 1. Both are written, and read, as zero.
func (c arsenalCoder) scale(v *float32) {
	if !c.Reading() && *v == 1 {
		v = new(float32)
	}
	c.floats(v)
	if *v == 1 {
		*v = 0
	}
}
