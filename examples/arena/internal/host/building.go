package host

import (
	"math"
	"slices"

	"github.com/salvo-sim/salvo/examples/arena/internal/game"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/level"
	"github.com/salvo-sim/salvo/spatial"
)

// Building returns the built-in level: a warehouse, offices above it, and a roof,
// each 46 by 28 metres.
func Building() *level.Level {
	l := new(level.Level)
	plan{l, 0}.warehouse()
	plan{l, 1}.offices()
	plan{l, 2}.roof()
	plan{l, 0}.stairs(19, 1.6)
	plan{l, 1}.stairs(23, 26.4)
	// Players take spawn points in turn, so the first few meet on the ground floor.
	for _, floor := range []layers.Floor{0, 1, 0, 2} {
		for _, at := range []spatial.Vec{{X: 18, Y: 15}, {X: 31, Y: 12}, {X: 5, Y: 5}, {X: 41, Y: 23}, {X: 5, Y: 23}, {X: 41, Y: 5}} {
			l.Spawns = append(l.Spawns, level.Spawn{Position: at, Floor: floor})
		}
	}
	return l
}

// A plan draws one floor of a level.
type plan struct {
	*level.Level
	floor layers.Floor
}

func (p plan) warehouse() {
	p.wall("concrete", 0, 9, 5, 0)
	p.wall("glass", 5, 9, 6, 0)
	p.wall("wood", 11, 0, 0, 4)
	p.wall("wood", 11, 7, 0, 2)
	p.wall("wood", 0, 19, 4, 0)
	p.wall("wood", 7, 19, 5, 0)
	p.wall("glass", 12, 19, 0, 6)
	p.wall("metal", 35, 0, 0, 3)
	p.wall("glass", 35, 3, 0, 6)
	p.wall("metal", 35, 9, 4, 0)
	p.wall("metal", 42, 9, 4, 0)
	p.wall("concrete", 34, 19, 0, 5)
	p.wall("wood", 34, 19, 8, 0)
	for _, x := range []float32{16, 23, 30} {
		p.pillar("concrete", x, 8, 0.7)
		p.pillar("concrete", x, 20, 0.7)
	}
	p.crate("wood", 23.4, 13.2, 12)
	p.crate("wood", 24.5, 14.6, 40)
	p.crate("wood", 8, 13.5, 0)
	p.crate("wood", 19.5, 24, 25)
	p.crate("wood", 27.5, 5, 60)
	p.crate("wood", 2, 2, 0)
	p.crate("metal", 38.5, 14.5, 0)
	p.crate("metal", 27, 23.5, 15)
	p.doors(11, 4, 0, 3)
	p.doors(4, 19, 3, 0)
	p.doors(39, 9, 3, 0)
	p.sandbags(20, 12.5, 0, 4)
	p.sandbags(28.5, 10.5, 0, 4)
	p.sandbags(6, 16, 4, 0)
	p.brickWall(30, 16.5, 6, 0)
	p.brickWall(15, 22, 0, 4)
	p.barrels(44.3, 12, 43.2, 11.3, 42.4, 13)
	p.barrels(13, 11.5, 14.1, 10.8)
	p.barrels(32, 21.5, 32.6, 22.6, 31.2, 24)
	p.barrels(32, 6, 33, 5.2)
}

func (p plan) offices() {
	for _, y := range []float32{10.5, 17.5} {
		for _, x := range []float32{0, 9, 28, 37} {
			p.wall("wood", x, y, 3, 0)
			p.wall("glass", x+3, y, 3, 0)
		}
	}
	for _, x := range []float32{9, 37} {
		p.wall("wood", x, 0, 0, 10.5)
		p.wall("wood", x, 17.5, 0, 10.5)
	}
	p.wall("concrete", 15, 4, 0, 6.5)
	p.wall("concrete", 28, 17.5, 0, 5)
	p.pillar("concrete", 23, 14, 1.6)
	for _, x := range []float32{6, 34} {
		p.doors(x, 10.5, 3, 0)
		p.doors(x, 17.5, 3, 0)
	}
	p.sandbags(19.5, 19.5, 5, 0)
	p.barrels(11, 2, 12.1, 2.6)
	p.crate("metal", 31, 5, 0)
	p.crate("metal", 15, 23, 0)
}

func (p plan) roof() {
	p.wall("metal", 20, 11, 6, 0)
	p.wall("metal", 20, 17, 6, 0)
	p.wall("glass", 20, 11, 0, 6)
	p.wall("glass", 26, 11, 0, 6)
	p.brickWall(15, 9, 0, 10)
	p.sandbags(33, 9, 0, 4)
	p.barrels(22, 14, 23.2, 13.5, 24, 14.6)
	p.pillar("metal", 10, 14, 2)
	p.pillar("metal", 37, 16, 2)
	for _, x := range []float32{13, 21, 29} {
		p.crate("wood", x, 5, x*7)
		p.crate("concrete", x+2, 22, 0)
	}
}

// wall runs from a point by (dx, dy), in panels of about a metre that break one by one.
func (p plan) wall(material string, x, y, dx, dy float32) {
	half := float32(0.18)
	if material == "glass" {
		half = 0.05 // thin enough for a pistol to shoot through
	}
	from, run := spatial.V(x, y), spatial.V(dx, dy)
	side := spatial.V(dy, dx).Unit().Scale(half)
	panels := float32(math.Ceil(float64(run.Len())))
	for i := float32(0); i < panels; i++ {
		a, b := from.Add(run.Scale(i/panels)), from.Add(run.Scale((i+1)/panels))
		p.add(material, spatial.Box(a.Sub(side), b.Add(side)))
	}
}

// doors fills a gap with two leaves, each drawn from its hinge.
func (p plan) doors(x, y, dx, dy float32) {
	from, to := spatial.V(x, y), spatial.V(x+dx, y+dy)
	for _, hinge := range []spatial.Vec{from, to} {
		leaf := p.add(game.Door, spatial.Capsule(hinge, from.Lerp(to, 0.5), 0.08))
		leaf.Mask &^= layers.Movement // it is open by the time that anyone gets there
	}
}

// sandbags hide a fighter who crouches.
func (p plan) sandbags(x, y, dx, dy float32) {
	from, run := spatial.V(x, y), spatial.V(dx, dy)
	along := run.Unit()
	for i := float32(0); i < run.Len(); i++ {
		bag := spatial.Capsule(from.Add(along.Scale(i+0.25)), from.Add(along.Scale(i+0.75)), 0.32)
		p.add("sandbag", bag).Top = game.SandbagTop
	}
}

// brickWall is too high to shoot over, but not to throw over.
func (p plan) brickWall(x, y, dx, dy float32) {
	first := len(p.Colliders)
	p.wall("brick", x, y, dx, dy)
	for i := first; i < len(p.Colliders); i++ {
		p.Colliders[i].Top = 2
	}
}

// barrels takes an x and a y for each.
func (p plan) barrels(places ...float32) {
	for xy := range slices.Chunk(places, 2) {
		p.pillar(game.Drum, xy[0], xy[1], 0.45)
	}
}

// stairs go up eastwards from (x, y), with a landing at each end.
func (p plan) stairs(x, y float32) {
	step := func(from, to layers.Floor, x float32) {
		p.Colliders = append(p.Colliders, spatial.Collider{
			Shape: spatial.Box(spatial.V(x, y-1.2), spatial.V(x+2, y+1.2)),
			Mask:  layers.On(from) | layers.Solid, Link: true, ToFloor: to,
		})
	}
	step(p.floor, p.floor+1, x+2.5)
	step(p.floor+1, p.floor, x)
}

func (p plan) crate(material string, x, y, degrees float32) {
	square := spatial.Box(spatial.V(x-0.65, y-0.65), spatial.V(x+0.65, y+0.65))
	p.add(material, square.Rotate(spatial.V(x, y), degrees))
}

func (p plan) pillar(material string, x, y, radius float32) {
	p.add(material, spatial.Circle(spatial.V(x, y), radius))
}

func (p plan) add(material string, shape spatial.Shape) *spatial.Collider {
	p.Colliders = append(p.Colliders, spatial.Collider{Shape: shape, Material: material, Mask: layers.On(p.floor) | layers.Solid})
	return &p.Colliders[len(p.Colliders)-1]
}
