package main

import (
	"runtime"
	"time"

	"github.com/jakecoffman/cp/v2"

	"github.com/salvo-sim/salvo/internal/tools/scene"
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
	cast := func(r *script.Ray) float32 { return cpCast(spaces[r.Floor], r) }
	return []*contestant{
		{name: "jakecoffman/cp", contests: firstHitContests(), cast: oneAtATime(cast)},
		{name: "jakecoffman/cp, spatial hash", contests: []contest{moving}, cast: cpAmongRunners},
	}
}

func cpCast(space *cp.Space, r *script.Ray) float32 {
	hit := space.SegmentQueryFirst(cpVector(r.From), cpVector(r.To), 0, cp.SHAPE_FILTER_ALL)
	if hit.Shape == nil {
		return miss
	}
	return float32(hit.Alpha)
}

// cpAmongRunners rebuilds a spatial hash in each step. That is about twice
// as quick as cp's tree, whether a step updates that or ReindexShape does.
func cpAmongRunners(h *heat, least time.Duration) (answers, timing.Series, error) {
	const cellSize, cellsForEachBody = 2, 4 // cells of 1 m and of 4 m are slower
	space := cp.NewSpace()
	bodies := make([]*cp.Body, len(h.runners))
	for i, runner := range h.runners {
		bodies[i] = space.AddBody(cp.NewKinematicBody())
		bodies[i].SetPosition(cpVector(runner.Position))
		bodies[i].SetPositionUpdateFunc(func(*cp.Body, float64) {}) // they are put in place
		circle := space.AddShape(cp.NewCircle(bodies[i], scene.RunnerRadius, cp.Vector{}))
		circle.Filter.Group = 1 // so that they do not collide
	}
	space.UseSpatialHash(cellSize, cellsForEachBody*len(bodies)+1)

	t := make([]float32, len(h.rays))
	passes, err := timing.Passes(h.leastPasses(), least, func() error {
		for tick, positions := range h.lap {
			for i, body := range bodies {
				body.SetPosition(cpVector(positions[i]))
			}
			space.Step(1.0 / 60)
			for i, end := h.raysOf(tick); i < end; i++ {
				t[i] = cpCast(space, &h.rays[i])
			}
		}
		return nil
	})
	return firsts(t), passes, err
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
