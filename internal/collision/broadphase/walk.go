package broadphase

import (
	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/internal/geom"
	"github.com/salvo-sim/salvo/layers"
)

// A Batch is up to kernel.Batch valid rays. Their radii, limits and tags to
// ignore are in the columns of its wave.
type Batch struct {
	Wave     kernel.Wave // first, so that its columns start on cache lines
	Kernel   *kernel.Set
	From, To []geom.Vec
	Floor    []layers.Floor
	All      layers.Mask // what every ray needs, besides its floor

	// Meet is given the number of pairs that wait in the wave. It may lower
	// the Limit of their rays and the Stop of their walkers.
	Meet func(pairs int)
}

// Aim prepares the rays for the walks that follow.
func (b *Batch) Aim() { b.Kernel.Aim(&b.Wave, kernel.Pairs(b.From), kernel.Pairs(b.To)) }

// Walk finds the boxes that each ray of a batch may touch.
func (x *Index) Walk(b *Batch) {
	if x.count == 0 {
		return
	}
	g := &x.grid
	var skipped []int32
	for class := range classesOf(layers.Filter{All: b.All}) {
		if g.floors[class] != 0 {
			skipped = b.Kernel.Walk(&b.Wave, &g.Grid, &g.planes[class],
				kernel.Pairs(b.From), kernel.Pairs(b.To), kernel.Bytes(b.Floor), b.Meet)
		}
	}
	for _, i := range skipped {
		r := b.ray(i)
		x.Visit(&r, b.alone(i))
	}
	for i := 0; i < len(b.From) && len(x.oversized) > 0; i++ {
		r := b.ray(int32(i))
		var v visit
		v.begin(&r)
		for _, id := range x.oversized {
			v.proxy(&x.entries[id].Proxy, r.Filter.All, b.alone(int32(i)))
		}
	}
}

func (b *Batch) ray(i int32) Ray {
	w := &b.Wave
	return Ray{
		From: b.From[i], To: b.To[i], Radius: w.Radius[i],
		Filter: layers.Filter{All: b.All | layers.On(b.Floor[i])}, Ignore: w.Ignore[i], Limit: w.Limit[i],
	}
}

// alone returns a visitor that hands a ray's boxes to Meet, as a wave of one.
func (b *Batch) alone(i int32) Visitor {
	return func(tag int32, near float32) float32 {
		w := &b.Wave
		w.Ray[0] = i
		w.PairWalker[0] = 0
		w.PairTag[0] = tag
		w.PairNear[0] = near
		b.Meet(1)
		return w.Limit[i]
	}
}
