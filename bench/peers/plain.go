package main

import (
	"math"

	"github.com/salvo-sim/salvo/internal/tools/script"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A plainGrid is what a careful Go programmer would write first: the walls of
// one floor as an array of structs in each cell, walked one ray at a time.
type plainGrid struct {
	origin        spatial.Vec
	size          float32
	columns, rows int
	cells         [][]wall
}

func enterPlain(walls []wall) []*contestant {
	var floors [layers.Floors][]wall
	for _, w := range walls {
		for floor := range w.mask.Floors() {
			if w.stops(floor) {
				floors[floor] = append(floors[floor], w)
			}
		}
	}
	var grids [layers.Floors]plainGrid
	for floor, walls := range floors {
		if len(walls) > 0 {
			grids[floor] = newPlainGrid(walls)
		}
	}
	cast := func(r *script.Ray) float32 { return grids[r.Floor].cast(r.From, r.To) }
	return []*contestant{{name: "plain Go grid", contests: firstHitContests(), cast: oneAtATime(cast)}}
}

// newPlainGrid makes about two cells for each wall.
func newPlainGrid(walls []wall) plainGrid {
	lo, hi := walls[0].a, walls[0].a
	for _, w := range walls {
		lo = spatial.V(min(lo.X, w.a.X, w.b.X), min(lo.Y, w.a.Y, w.b.Y))
		hi = spatial.V(max(hi.X, w.a.X, w.b.X), max(hi.Y, w.a.Y, w.b.Y))
	}
	g := plainGrid{origin: lo, size: max(hi.X-lo.X, hi.Y-lo.Y) / float32(math.Sqrt(2*float64(len(walls))))}
	g.columns, g.rows = g.cell(hi)
	g.columns, g.rows = g.columns+1, g.rows+1
	g.cells = make([][]wall, g.columns*g.rows)
	for _, w := range walls {
		ax, ay := g.cell(w.a)
		bx, by := g.cell(w.b)
		for y := min(ay, by); y <= max(ay, by); y++ {
			for x := min(ax, bx); x <= max(ax, bx); x++ {
				g.cells[y*g.columns+x] = append(g.cells[y*g.columns+x], w)
			}
		}
	}
	return g
}

func (g *plainGrid) cell(p spatial.Vec) (x, y int) {
	return int(math.Floor(float64((p.X - g.origin.X) / g.size))), int(math.Floor(float64((p.Y - g.origin.Y) / g.size)))
}

// An axis is one half of a grid walk: the ray crosses a line at the fraction
// next, and every so often after that.
type axis struct {
	cell, step  int
	next, every float32
}

func (g *plainGrid) axis(cell int, start, delta float32) axis {
	switch {
	case delta > 0:
		return axis{cell, 1, (float32(cell+1)*g.size - start) / delta, g.size / delta}
	case delta < 0:
		return axis{cell, -1, (float32(cell)*g.size - start) / delta, -g.size / delta}
	}
	return axis{cell: cell, next: math.MaxFloat32}
}

func (g *plainGrid) cast(from, to spatial.Vec) float32 {
	if g.cells == nil {
		return miss
	}
	d, nearest := to.Sub(from), float32(2)
	column, row := g.cell(from)
	x, y := g.axis(column, from.X-g.origin.X, d.X), g.axis(row, from.Y-g.origin.Y, d.Y)
	for {
		if uint(x.cell) < uint(g.columns) && uint(y.cell) < uint(g.rows) {
			for _, w := range g.cells[y.cell*g.columns+x.cell] {
				a, b := w.a.Sub(from), w.b.Sub(from)
				if sideA, sideB := d.X*a.Y-d.Y*a.X, d.X*b.Y-d.Y*b.X; sideA*sideB <= 0 {
					if t := (a.X*b.Y - a.Y*b.X) / (sideB - sideA); t >= 0 && t < nearest {
						nearest = t
					}
				}
			}
		}
		first := &x
		if y.next < x.next {
			first = &y
		}
		if first.next > 1 || first.next >= nearest {
			break
		}
		first.cell, first.next = first.cell+first.step, first.next+first.every
	}
	if nearest > 1 {
		return miss
	}
	return nearest
}
