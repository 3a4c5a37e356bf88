package salvo_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/oracle"
	roll "github.com/salvo-sim/salvo/internal/oracle/dice"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A room is closed walls round the dice's centre, all of them in sight of it.
type room struct {
	walls   []spatial.Shape
	corners []salvo.Vec // of the space inside, in order
}

func starCorners(d *roll.Dice) []salvo.Vec {
	corners := make([]salvo.Vec, 4+d.IntN(12))
	for i := range corners {
		reach, degrees := d.Size*(0.3+0.5*d.Float32()), 360*(float32(i)+0.3*d.Float32())/float32(len(corners))
		at := salvo.V(reach, 0).Rotate(degrees)
		if snap := func(x float32) float32 { return float32(math.Round(float64(x/d.Size*32))) * d.Size / 32 }; d.Lattice {
			at = salvo.V(snap(at.X), snap(at.Y))
		}
		corners[i] = d.Centre.Add(at)
	}
	return corners
}

func segmentRoom(d *roll.Dice) room {
	r := room{corners: starCorners(d)}
	for i, a := range r.corners {
		r.walls = append(r.walls, spatial.Segment(a, r.corners[(i+1)%len(r.corners)]))
	}
	return r
}

// polygonRoom is made of triangles that touch only at their tips.
func polygonRoom(d *roll.Dice) room {
	r := room{corners: starCorners(d)}
	for i, a := range r.corners {
		b := r.corners[(i+1)%len(r.corners)]
		r.walls = append(r.walls, spatial.Polygon(a, b, d.Centre.Lerp(a.Lerp(b, 0.5), 1.2)))
	}
	return r
}

// tileRoom has no tiles at its corners, where the walls meet in a point.
func tileRoom(d *roll.Dice) (r room) {
	tile := d.Size / 8
	if !d.Lattice {
		tile *= 0.5 + d.Float32()
	}
	at := func(x, y int) salvo.Vec { return d.Centre.Add(salvo.V(float32(x), float32(y)).Scale(tile)) }
	x, y := -3, -3
	for _, way := range [][2]int{{1, 0}, {0, 1}, {-1, 0}, {0, -1}} {
		for range 6 {
			r.corners = append(r.corners, at(x, y))
			r.walls = append(r.walls, spatial.Box(at(x, y), at(x+way[0]+way[1], y+way[1]-way[0])))
			x, y = x+way[0], y+way[1]
		}
	}
	return r
}

// trappedKind returns a kind that cannot pierce a wall, and never lies still for a moving one to pass.
func trappedKind(d *roll.Dice, moving bool) salvo.Kind {
	k := randomKind(d, "trapped")
	k.Penetration, k.Radius, k.Range, k.BlastRadius = 1, k.Radius/4, 0, min(k.BlastRadius, d.Size/100)
	k.Bounces, k.Restitution = roll.Pick(d, 0, 1, 1000, 1000), roll.Pick[float32](d, 1, 1, 0.9, 0.3, 0)
	if moving {
		k.RestSpeed, k.Fuse, k.Restitution = 0, 0, max(k.Restitution, 0.3)
	}
	return k
}

// aimAtAWall returns a shot at a corner or a wall, which a tick often ends on or next to.
func (r room) aimAtAWall(d *roll.Dice, rate float64) salvo.Shot {
	i := d.IntN(len(r.corners))
	target := r.corners[i].Lerp(r.corners[(i+1)%len(r.corners)], roll.Pick(d, 0, 0, 0.5, d.Float32(), 1e-6, 1e-4))
	shot := salvo.Shot{Kind: "trapped", From: d.Centre.Lerp(target, roll.Pick[float32](d, 0, 0.25, 0.5))}
	if d.OneIn(3) {
		shot.From = d.Centre.Add(d.Offset(1).Scale(1.0 / 16))
	}
	shot.Dir = target.Sub(shot.From)
	if !d.OneIn(3) {
		nudge := 1 + float32(d.IntN(9)-4)*0x1p-23
		shot.Speed = shot.Dir.Len() * float32(rate) / roll.Pick[float32](d, 1, 2, 3) * nudge
	}
	return shot
}

func TestNoRoundLeavesAClosedRoom(t *testing.T) {
	for name, build := range map[string]func(*roll.Dice) room{"segments": segmentRoom, "polygons": polygonRoom, "tiles": tileRoom} {
		for _, setting := range []string{"still", "moving", "with stairs"} {
			t.Run(name+" "+setting, func(t *testing.T) {
				roll.Check(t, []float32{1, 8, 64}, func(t *rapid.T, d *roll.Dice) { besiege(t, d, build(d), setting) })
			})
		}
	}
}

func besiege(t *rapid.T, d *roll.Dice, r room, setting string) {
	kind := trappedKind(d, setting == "moving")
	w := must(salvo.New(salvo.Config{
		Rate: roll.Pick(d, 20.0, 64), Kernel: roll.Pick(d, spatial.Kernels()...), Arsenal: salvo.Arsenal{Kinds: []salvo.Kind{kind}},
	}))
	var velocity salvo.Vec
	if setting == "moving" {
		velocity = d.Offset(1)
	}
	var wall spatial.Handle
	for i, shape := range r.walls {
		both := layers.On(0, 1) | layers.Solid
		if setting == "with stairs" { // flush with the wall, and met first
			stairs := spatial.Segment(r.corners[i], r.corners[(i+1)%len(r.corners)])
			add(w, spatial.Collider{Shape: stairs, Mask: both, Link: true, ToFloor: layers.Floor(i % 2)})
		}
		wall = add(w, spatial.Collider{Shape: shape, Mask: both, Velocity: velocity})
	}
	for range 40 {
		must(w.Fire(r.aimAtAWall(d, w.Rate())))
	}

	inside := oracle.NewShape(spatial.Polygon(r.corners...), salvo.Vec{})
	margin := 16 * oracle.Spacing(inside.Points...)
	for w.Len() > 0 {
		for _, e := range w.Step() {
			if e.Outcome == salvo.OutcomePierced || e.End == salvo.EndLeft {
				t.Fatalf("%+v\nin %v, of %+v", e, r.corners, kind)
			}
		}
		rows, moved := w.Projectiles(), oracle.Vec(must(w.Space().Collider(wall)).Position)
		for row, at := range rows.Position {
			p := oracle.Vec(at)
			p.X, p.Y = p.X-moved.X, p.Y-moved.Y
			if q := inside.Closest(p); math.Hypot(p.X-q.X, p.Y-q.Y) > margin {
				t.Fatalf("tick %d: %+v has left %v, moving at %v\n%+v", w.Tick(), rows.Get(row), r.corners, velocity, kind)
			}
		}
	}
}
