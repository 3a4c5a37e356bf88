package main

import (
	"runtime"
	"time"

	"github.com/jakecoffman/cp/v2"

	"github.com/salvo-sim/salvo/internal/tools/script"
	"github.com/salvo-sim/salvo/internal/tools/timing"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

func cpVector(v spatial.Vec) cp.Vector { return cp.Vector{X: float64(v.X), Y: float64(v.Y)} }

// cpSpaces holds a space for each floor, which is cp's best case.
type cpSpaces [layers.Floors]*cp.Space

func newCPSpaces(walls []wall, layer layers.Mask) (spaces cpSpaces) {
	for floor := range spaces {
		spaces[floor] = cp.NewSpace()
	}
	for _, w := range walls {
		for floor := range w.mask.Floors() {
			if space := spaces[floor]; w.mask&layer == layer {
				space.AddShape(cp.NewSegment(space.StaticBody, cpVector(w.a), cpVector(w.b), 0))
			}
		}
	}
	return spaces
}

func enterChipmunk(walls []wall) []*contestant {
	spaces := newCPSpaces(walls, layers.Projectile)
	cast := func(r *script.Ray) float32 {
		hit := spaces[r.Floor].SegmentQueryFirst(cpVector(r.From), cpVector(r.To), 0, cp.SHAPE_FILTER_ALL)
		if hit.Shape == nil {
			return miss
		}
		return float32(hit.Alpha)
	}
	return []*contestant{{name: "jakecoffman/cp", cast: oneAtATime(cast)}}
}

// buildTrials times the loading of every wall, in milliseconds.
type buildTrials struct{ salvo, cp timing.Series }

func (b *buildTrials) run(walls []wall) error {
	runtime.GC()
	start := time.Now()
	if _, err := newSpace(colliders(walls)); err != nil {
		return err
	}
	b.salvo = append(b.salvo, 1000*time.Since(start).Seconds())

	runtime.GC()
	start = time.Now()
	newCPSpaces(walls, 0)
	b.cp = append(b.cp, 1000*time.Since(start).Seconds())
	return nil
}
