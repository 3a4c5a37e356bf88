package systems

import (
	"slices"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/collision"
	"github.com/salvo-sim/salvo/internal/geom"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// An Explosion is a blast, of a projectile or of none.
type Explosion struct {
	// Event is the one that reports it. Those of its victims are copies.
	Event                 components.Event
	Radius, Inner, Damage float32
	Ignore                layers.Mask
	Tuning                uint16 // of the projectile
}

// damageAt returns the damage at a distance within the radius.
func (x *Explosion) damageAt(distance float32) float32 {
	if distance <= x.Inner {
		return x.Damage
	}
	return x.Damage * (1 - (distance-x.Inner)/(x.Radius-x.Inner))
}

// blasts holds a chunk's explosions until all its rows have flown.
type blasts struct {
	explosions []Explosion
	rows       []int32
	ends       []components.Event // that follow them
	discs      []collision.Blast
	bursts     []Explosion // of kinds with fragments
}

func (b *blasts) reset() {
	b.explosions, b.rows = b.explosions[:0], b.rows[:0]
	b.ends, b.bursts = b.ends[:0], b.bursts[:0]
}

// blast reports the chunk's explosions, each followed by the end of its projectile.
func (w *worker) blast() {
	b, first := &w.blasts, len(w.out.Events)
	w.explode(b.explosions, func(k int) {
		w.out.Events = append(w.out.Events, b.ends[k])
		w.order.late(b.rows[k], first, len(w.out.Events))
		first = len(w.out.Events)
	})
	// Fragments take their IDs in this order, which must not depend on how many casts each parent needed.
	slices.SortFunc(b.bursts, func(x, y Explosion) int { return x.Event.ID.Compare(y.Event.ID) })
	w.out.addBursts(b.bursts)
}

// Explode appends to out the events of explosions, whose times are within the tick of the rules.
func (s *Stepper) Explode(rules *Rules, explosions []Explosion, out *Result) {
	s.hire(1)
	s.labels.enter(blasting)
	w := s.workers[0]
	w.rules, w.view = rules, rules.view()
	w.out = out
	w.explode(explosions, func(int) {})
	w.out = nil
	s.labels.enter(outside)
}

// explode reports each explosion, and then each collider that it reaches, in order of ID.
func (w *worker) explode(explosions []Explosion, reported func(k int)) {
	if len(explosions) == 0 {
		return
	}
	if w.blaster == nil {
		w.blaster = collision.NewBlaster(w.caster)
	}
	discs := w.blasts.discs[:0]
	for k := range explosions {
		x, e := &explosions[k], &explosions[k].Event
		discs = append(discs, collision.Blast{
			Centre: geom.Vec(e.Position), Radius: x.Radius, Floor: e.Floor, Height: e.Height,
			Time: w.window(e.Time, e.Time).Start, Ignore: x.Ignore, Owner: collision.Handle(e.Owner),
		})
	}
	w.blasts.discs = discs
	w.blaster.Reach(w.view, discs, func(k int, victims []collision.Victim) {
		x := &explosions[k]
		*w.out.next() = x.Event
		for i := range victims {
			v, e := &victims[i], w.out.next()
			*e = x.Event
			involve(e, v.Fixture, v.Normal)
			e.Position, e.Damage = spatial.Vec(v.Point), x.damageAt(v.Distance)
		}
		reported(k)
	})
}

// explode hands the projectile's explosion to the blast stage and its fragments
// to the step's caller. It returns the place for its last event.
func (f *flight) explode() (end *components.Event) {
	spec, b := &f.tuning.spec, &f.w.blasts
	x := Explosion{Radius: spec.BlastRadius, Inner: spec.BlastInner, Damage: spec.BlastDamage, Ignore: f.ignore}
	x.Tuning = f.w.rows.Flight[f.row].Tuning
	f.describe(&x.Event, components.Blast)
	x.Event.Position = spatial.Vec(f.inTheOpen())
	if spec.Fragments {
		b.bursts = append(b.bursts, x)
	}
	if spec.BlastRadius == 0 {
		return f.w.out.next()
	}
	b.explosions, b.rows = append(b.explosions, x), append(b.rows, f.row)
	b.ends = append(b.ends, components.Event{})
	return &b.ends[len(b.ends)-1]
}
