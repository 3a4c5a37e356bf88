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
// order that the code methods below give.
const (
	arsenalMagic   = "SVA"
	arsenalVersion = 1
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
	h.Write(canonicalEntries(a.Kinds, arsenalCoder.kind))
	h.Write(canonicalEntries(a.Materials, arsenalCoder.material))
	h.Write(canonicalEntries(a.Weapons, arsenalCoder.weapon))
	return h.Sum64()
}

func canonicalEntries[E arsenalEntry](entries []E, code func(arsenalCoder, *E)) []byte {
	encoded := make([][]byte, len(entries))
	for i := range entries {
		c := arsenalCoder{Coder: codec.NewWriter(nil), canonical: true}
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
}

func (c arsenalCoder) arsenal(a *Arsenal) {
	c.Header(arsenalMagic, arsenalVersion)
	codec.List(c.Coder, &a.Kinds, maxEntries, minKindBytes, c.kind)
	codec.List(c.Coder, &a.Materials, maxEntries, 4, c.material)
	codec.List(c.Coder, &a.Weapons, maxEntries, 8, c.weapon)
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
}

func (c arsenalCoder) material(m *Material) {
	c.name(&m.Name)
	c.floats(&m.Cost, &m.CostPerMetre)
	c.Bools(&m.Bounce)
}

func (c arsenalCoder) weapon(w *Weapon) {
	c.name(&w.Name)
	c.name(&w.Projectile)
	c.floats(&w.RPM, &w.Reload, &w.Spread)
	codec.Uint(c.Coder, &w.Magazine, maxRounds)
	codec.Uint(c.Coder, &w.Pellets, maxPellets)
	codec.Uint(c.Coder, &w.Burst, maxRounds)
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
