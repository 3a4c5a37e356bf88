package salvo

import (
	"cmp"
	"slices"

	"github.com/salvo-sim/salvo/internal/detmath"
	"github.com/salvo-sim/salvo/internal/gunnery"
)

// A Discharge is one shot that a gun fired.
type Discharge struct {
	Gun Gun
	ID  ID // of its first projectile
	Shot
}

// Discharges returns the shots that guns fired in the last step, for muzzle
// flashes, sounds and recoil. They are valid until the next step.
func (w *World) Discharges() []Discharge { return w.guns.discharges }

// fireGuns fires the shots that fall within this tick, each at its own time.
func (w *World) fireGuns() {
	gs := &w.guns
	gs.discharges = slices.Grow(gs.discharges[:0], len(gs.all))
	for _, g := range gs.all {
		if g.loadout == &g.alone {
			w.runLoadout(g.loadout)
		}
	}
	for _, l := range gs.holders.inOrder() {
		w.runLoadout(l)
	}
}

func (w *World) runLoadout(l *loadout) {
	var elapsed gunnery.Span
	for l.aim.Dir != (Vec{}) {
		passed, act := l.Await(gunnery.Tick - elapsed)
		elapsed += passed
		if act == gunnery.Idle || !w.perform(l, act, elapsed) {
			break
		}
	}
	l.Pass(gunnery.Tick - elapsed)
	l.ForgetTap()
}

// perform does what a trigger asks at some time in the tick, and reports whether it could.
func (w *World) perform(l *loadout, act gunnery.Act, at gunnery.Span) bool {
	g := w.guns.all[l.ids[l.Drawn].index()]
	entry := w.registry.entry(g.Weapon.Projectile)
	// Firing would fail too, but would make an error in every tick.
	if entry == nil || !entry.offered || w.live+g.Weapon.Pellets > w.config.Capacity {
		return false
	}
	k := w.registry.values(entry)
	kind := gunnery.Kind{Speed: k.Speed, Damage: k.Damage, Fuse: cmp.Or(k.Fuse, k.Lifetime)}
	if act == gunnery.Hold {
		l.Hold(kind)
		return true
	}
	s := Shot(l.Shot((*gunnery.Aim)(&l.aim), kind))
	s.Delay, s.Seed = at.Ticks(), detmath.Mix(g.seed)+g.Shots
	id, err := w.fire(&s)
	if err != nil {
		return false
	}
	w.guns.discharges = append(w.guns.discharges, Discharge{g.id, id, s})
	l.Cycle()
	return true
}

// values returns the present version of a kind.
func (a *registry) values(k *kindEntry) *Kind { return &a.versions[k.version].Kind }
