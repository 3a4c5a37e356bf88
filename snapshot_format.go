package salvo

import (
	"math"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/ecs"
	"github.com/salvo-sim/salvo/internal/codec"
	"github.com/salvo-sim/salvo/systems"
)

// A snapshot is this magic, a version byte, the fields in the order below, and
// the CRC-32 of all that. A field that is added is coded only from the version
// that added it, so that every older version can still be read.
const (
	snapshotMagic   = "SVW"
	snapshotVersion = 2
)

func (s *snapshot) code(c *codec.Coder) {
	c.Header(snapshotMagic, 1, snapshotVersion)
	codec.Uint(c, &s.tick, math.MaxInt64)
	codec.Unsigned(c, &s.fired)
	codec.Uint(c, &s.spawned, math.MaxInt32)
	c.Bools(&s.late)
	s.registry.code(c)
	codec.List(c, &s.factories, maxEntries, 1, func(name *string) { c.String(name, maxNameBytes) })
	codec.List(c, &s.rows, math.MaxInt32, 20, func(p *components.Projectile) { codeProjectile(c, p) })
	codec.List(c, &s.touches, math.MaxInt32, 7, func(t *systems.Touch) { codeTouch(c, t) })
	if c.Version() >= 2 {
		codec.List(c, &s.explosions, maxExplosions, 12, func(x *systems.Explosion) { codeExplosion(c, x) })
	}
	codec.List(c, &s.added, ecs.MaxComponents, 3, func(saved *ecs.Saved) {
		c.String(&saved.Name, math.MaxUint16)
		c.String(&saved.Layout, ecs.MaxComponentBytes)
		c.Bytes(&saved.Data, math.MaxInt)
	})
	s.guns.code(c, s.registry.rate)
	c.Bytes(&s.space, math.MaxInt)
}

// snapshotEntries returns the coder of a snapshot's kinds and weapons that are in no arsenal.
func snapshotEntries(c *codec.Coder) arsenalCoder {
	return arsenalCoder{Coder: c, extended: c.Version() >= 2}
}

func (a *registry) code(c *codec.Coder) {
	arms := snapshotEntries(c)
	c.Float64s(&a.rate)
	arms.arsenal(&a.given)
	arms.arsenal(&a.whole)
	codec.List(c, &a.versions, maxVersions, minKindBytes, func(v *kindVersion) { arms.kind(&v.Kind) })
	codec.List(c, &a.kinds, maxVersions, 3, func(k *kindEntry) {
		arms.name(&k.name)
		codec.Unsigned(c, &k.version)
		c.Bools(&k.offered)
	})
}

func codeID(c *codec.Coder, id *ID) {
	tick, index := id.Tick(), id.Index()
	codec.Unsigned(c, &tick)
	if codec.Unsigned(c, &index); c.Reading() {
		*id = components.NewID(tick, index)
	}
}

func codeVecs(c *codec.Coder, vecs ...*Vec) {
	for _, v := range vecs {
		c.Float32s(&v.X, &v.Y)
	}
}

func codeProjectile(c *codec.Coder, p *components.Projectile) {
	codeID(c, &p.ID)
	codeVecs(c, &p.Position, &p.Velocity, &p.Flight.Carry)
	c.Float32s(&p.Penetration, &p.Damage, &p.Life.Wait, &p.Life.Left, &p.Life.Flown, &p.Life.Range)
	codec.Unsigned(c, &p.Kind)
	codec.Unsigned(c, &p.Floor)
	codec.Unsigned(c, &p.Owner)
	codec.Unsigned(c, &p.User)
	codec.Unsigned(c, &p.Flight.Tuning, &p.Flight.Bounces)
	codec.Unsigned(c, &p.Flight.Status)
	if c.Version() >= 2 {
		codec.Unsigned(c, &p.Ignore)
		c.Float32s(&p.Height, &p.Climb)
	}
}

func codeTouch(c *codec.Coder, t *systems.Touch) {
	codeID(c, &t.ID)
	c.Float32s(&t.Spent)
	codec.Unsigned(c, &t.Collider, &t.Whole)
	codec.Unsigned(c, &t.Material)
	c.Bools(&t.Solid)
	if c.Version() >= 2 {
		codec.Unsigned(c, &t.Flags)
		c.Float32s(&t.Rehit)
		c.Float64s(&t.Anchor[0], &t.Anchor[1])
	}
}

func codeExplosion(c *codec.Coder, x *systems.Explosion) {
	e := &x.Event
	codeID(c, &e.ID)
	codeVecs(c, &e.Position)
	c.Float32s(&e.Time, &e.Height, &x.Radius, &x.Inner, &x.Damage)
	codec.Unsigned(c, &e.Floor)
	codec.Unsigned(c, &e.Owner)
	codec.Unsigned(c, &e.User)
	codec.Unsigned(c, &x.Ignore)
	if c.Reading() {
		e.Type, e.Kind = Blast, components.NoKind
	}
}
