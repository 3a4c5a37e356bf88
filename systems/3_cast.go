package systems

import (
	"github.com/salvo-sim/salvo/internal/collision"
	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/internal/geom"
	"github.com/salvo-sim/salvo/layers"
)

// castRows finds what each row's first leg crosses.
func (w *worker) castRows() { w.cast(w.rows.Len()) }

// castFlights finds what the legs of the requeued flights cross.
func (w *worker) castFlights() {
	w.active, w.requeued = w.requeued, w.active[:0]
	for k, f := range w.active {
		w.rays.set(int32(k), f)
	}
	w.cast(len(w.active))
}

// cast casts the first n rays, each against what is on its floor and stops projectiles.
func (w *worker) cast(n int) {
	r := &w.rays
	r.batch = collision.Rays{
		From: r.from[:n], To: r.to[:n], Floor: r.floor[:n], Radius: r.radius[:n],
		During: r.during[:n], Classes: r.classes[:n], Deep: r.deep, Ignore: r.ignore[:n],
		Among: collision.Wall | collision.Body, Filter: layers.Filter{All: layers.Projectile}, Clearances: true,
	}
	if w.rows.Height != nil {
		r.batch.Height, r.batch.Filters = r.height[:n], r.filter[:n]
	}
	w.caster.Cast(w.view, &r.batch)
}

// set makes one of the rays that of a flight's leg, or a harmless one if it has none.
func (r *rays) set(k int32, f *flight) {
	if f.state != needsCast {
		r.from[k], r.to[k] = geom.Vec{}, geom.Vec{}
		r.floor[k], r.classes[k] = 0, 0
		r.radius[k] = 0
		return
	}
	r.from[k], r.to[k] = f.leg.from, f.leg.to
	r.floor[k], r.radius[k] = f.floor, f.tuning.spec.Radius
	r.during[k] = f.w.window(f.leg.start, f.leg.finish)
	r.classes[k] = f.classes()
	r.deep.Remove(k)
	r.deep.AddIf(k, int32(kernel.OneIf(f.deep)))
	r.ignore[k], r.height[k] = f.ignored(), f.level()
	r.filter[k].None = f.ignore
}
