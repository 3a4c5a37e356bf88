package salvo

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"math"
	"math/bits"
	"slices"
)

// An encoded arsenal is this magic, a version byte, and a run of uvarints and
// names in the order that the code methods below give.
const (
	arsenalMagic   = "SVA"
	arsenalVersion = 1
)

// MarshalBinary encodes a valid arsenal, keeping the order of its entries.
func (a Arsenal) MarshalBinary() ([]byte, error) {
	if err := a.Validate(); err != nil {
		return nil, err
	}
	e := arsenalEncoder{data: append([]byte(arsenalMagic), arsenalVersion)}
	a.code(&e)
	return e.data, nil
}

// UnmarshalBinary decodes and validates what [Arsenal.MarshalBinary] made.
// On an error it leaves a unchanged.
func (a *Arsenal) UnmarshalBinary(data []byte) error {
	data, ok := bytes.CutPrefix(data, []byte(arsenalMagic))
	if !ok || len(data) == 0 {
		return errors.New("not an encoded arsenal")
	}
	if data[0] != arsenalVersion {
		return fmt.Errorf("encoded arsenal has version %d, but only %d can be read", data[0], arsenalVersion)
	}
	var decoded Arsenal
	d := arsenalDecoder{rest: data[1:]}
	decoded.code(&d)
	if d.damaged || len(d.rest) > 0 {
		return errors.New("encoded arsenal is cut short or damaged")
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
	h.Write(canonicalEntries(a.Kinds, (*Kind).code))
	h.Write(canonicalEntries(a.Materials, (*Material).code))
	h.Write(canonicalEntries(a.Weapons, (*Weapon).code))
	return h.Sum64()
}

func canonicalEntries[E arsenalEntry](entries []E, code func(*E, arsenalCodec)) []byte {
	encoded := make([][]byte, len(entries))
	for i := range entries {
		e := arsenalEncoder{canonical: true}
		code(&entries[i], &e)
		encoded[i] = e.data
	}
	slices.SortFunc(encoded, bytes.Compare)
	return binary.AppendUvarint(bytes.Join(encoded, nil), uint64(len(entries)))
}

// An arsenalCodec reads or writes fields, so that one list of them serves
// encoding, decoding and hashing.
type arsenalCodec interface {
	name(*string)
	floats(...*float32)
	whole(n *int, most int)
	flag(*bool)
}

func (a *Arsenal) code(c arsenalCodec) {
	codeList(c, &a.Kinds, maxEntries, (*Kind).code)
	codeList(c, &a.Materials, maxEntries, (*Material).code)
	codeList(c, &a.Weapons, maxEntries, (*Weapon).code)
}

func (k *Kind) code(c arsenalCodec) {
	c.name(&k.Name)
	c.floats(&k.Speed, &k.Damage, &k.Penetration, &k.Lifetime, &k.Range, &k.Radius,
		&k.Drag, &k.BC, &k.Acceleration.X, &k.Acceleration.Y, &k.Inherit, &k.RestSpeed,
		&k.Falloff, &k.FalloffStart, &k.FalloffEnd, &k.DamageLoss, &k.SpeedLoss,
		&k.Restitution, &k.RicochetAngle, &k.Fuse, &k.BlastRadius, &k.BlastDamage)
	c.whole(&k.Bounces, maxBounces)
	codeList(c, &k.DragCurve, maxCurvePoints, (*DragPoint).code)
}

func (p *DragPoint) code(c arsenalCodec) { c.floats(&p.Mach, &p.Cd) }

func (m *Material) code(c arsenalCodec) {
	c.name(&m.Name)
	c.floats(&m.Cost, &m.CostPerMetre)
	c.flag(&m.Bounce)
}

func (w *Weapon) code(c arsenalCodec) {
	c.name(&w.Name)
	c.name(&w.Projectile)
	c.floats(&w.RPM, &w.Reload, &w.Spread)
	c.whole(&w.Magazine, maxRounds)
	c.whole(&w.Pellets, maxPellets)
	c.whole(&w.Burst, maxRounds)
}

func codeList[E any](c arsenalCodec, list *[]E, most int, code func(*E, arsenalCodec)) {
	n := len(*list)
	if c.whole(&n, most); n != len(*list) {
		*list = make([]E, n)
	}
	for i := range *list {
		code(&(*list)[i], c)
	}
}

type arsenalEncoder struct {
	data      []byte
	canonical bool // drop what makes no difference: letter case, the sign of zero
}

func (e *arsenalEncoder) put(v uint64) { e.data = binary.AppendUvarint(e.data, v) }

func (e *arsenalEncoder) name(s *string) {
	name := *s
	if e.canonical {
		name = foldName(name)
	}
	e.put(uint64(len(name)))
	e.data = append(e.data, name...)
}

// floats reverses the bytes, as gob does, so that round numbers are short.
func (e *arsenalEncoder) floats(values ...*float32) {
	for _, v := range values {
		if e.canonical && *v == 0 {
			e.put(0)
		} else {
			e.put(uint64(bits.ReverseBytes32(math.Float32bits(*v))))
		}
	}
}

func (e *arsenalEncoder) whole(n *int, _ int) { e.put(uint64(*n)) }

func (e *arsenalEncoder) flag(b *bool) {
	if *b {
		e.put(1)
	} else {
		e.put(0)
	}
}

// An arsenalDecoder reads only zeros once it has met damage.
type arsenalDecoder struct {
	rest    []byte
	damaged bool
}

func (d *arsenalDecoder) take(most uint64) uint64 {
	v, size := binary.Uvarint(d.rest)
	if size <= 0 || v > most {
		*d = arsenalDecoder{damaged: true}
		return 0
	}
	d.rest = d.rest[size:]
	return v
}

func (d *arsenalDecoder) name(s *string) {
	size := int(d.take(maxNameBytes))
	if size > len(d.rest) {
		*d = arsenalDecoder{damaged: true}
		return
	}
	*s, d.rest = string(d.rest[:size]), d.rest[size:]
}

func (d *arsenalDecoder) floats(values ...*float32) {
	for _, v := range values {
		*v = math.Float32frombits(bits.ReverseBytes32(uint32(d.take(math.MaxUint32))))
	}
}

func (d *arsenalDecoder) whole(n *int, most int) { *n = int(d.take(uint64(most))) }

func (d *arsenalDecoder) flag(b *bool) { *b = d.take(1) == 1 }
