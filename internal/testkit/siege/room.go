package siege

import (
	"math"
	"slices"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/testkit/dice"
	"github.com/salvo-sim/salvo/spatial"
)

// A Room is closed walls round the dice's centre, all of them in sight of it.
type Room struct {
	Walls   []spatial.Shape
	Corners []salvo.Vec     // of the space inside, in order
	Films   []spatial.Shape // inside it, and cheap to pierce
}

// A Sort is one way to build a room.
type Sort struct {
	Name  string
	Build func(*dice.Dice) Room
}

// Sorts returns every sort of room.
func Sorts() []Sort {
	return []Sort{
		{"segments", segmentRoom}, {"polygons", polygonRoom}, {"tiles", tileRoom}, {"concave", concaveRoom}, {"acute", acuteRoom},
	}
}

func (r Room) side(i int) (from, to salvo.Vec) { return r.Corners[i], r.Corners[(i+1)%len(r.Corners)] }

func starCorners(d *dice.Dice) []salvo.Vec {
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

func fenced(corners []salvo.Vec) Room {
	r := Room{Corners: corners}
	for i := range corners {
		r.Walls = append(r.Walls, spatial.Segment(r.side(i)))
	}
	return r
}

func segmentRoom(d *dice.Dice) Room { return fenced(starCorners(d)) }

// acuteRoom has spikes that close at angles down to half a degree.
func acuteRoom(d *dice.Dice) Room {
	var corners []salvo.Vec
	spikes, turn := 4+d.IntN(3), d.Sometimes(2, 360*d.Float32())
	for i := range spikes {
		at := func(reach, degrees float32) salvo.Vec {
			return d.Centre.Add(salvo.V(reach*d.Size, 0).Rotate(turn + 360*float32(i)/float32(spikes) + degrees))
		}
		half := dice.Pick[float32](d, 0.5, 2, 10)
		corners = append(corners, at(0.3, -half), at(0.8, 0), at(0.3, half))
	}
	return fenced(corners)
}

// concaveRoom lies between two jagged horseshoes.
func concaveRoom(d *dice.Dice) Room {
	r := Room{Corners: starCorners(d)}
	ring, half := append(slices.Clone(r.Corners), r.Corners[0]), len(r.Corners)/2
	for _, inner := range [][]salvo.Vec{ring[:half+1], ring[half:]} {
		outline := slices.Clone(inner)
		for _, corner := range slices.Backward(inner) {
			outline = append(outline, d.Centre.Lerp(corner, 1.1))
		}
		r.Walls = append(r.Walls, spatial.Polygon(outline...))
	}
	return r
}

// polygonRoom is made of triangles that touch only at their tips.
func polygonRoom(d *dice.Dice) Room {
	r := Room{Corners: starCorners(d)}
	for i, a := range r.Corners {
		b := r.Corners[(i+1)%len(r.Corners)]
		r.Walls = append(r.Walls, spatial.Polygon(a, b, d.Centre.Lerp(a.Lerp(b, 0.5), 1.2)))
	}
	return r
}

// tileRoom has no tiles at its corners, where the walls meet in a point.
func tileRoom(d *dice.Dice) (r Room) {
	tile := d.Size / 8
	if !d.Lattice {
		tile *= 0.5 + d.Float32()
	}
	at := func(x, y int) salvo.Vec { return d.Centre.Add(salvo.V(float32(x), float32(y)).Scale(tile)) }
	x, y := -3, -3
	for _, way := range [][2]int{{1, 0}, {0, 1}, {-1, 0}, {0, -1}} {
		for range 6 {
			r.Corners = append(r.Corners, at(x, y))
			r.Walls = append(r.Walls, spatial.Box(at(x, y), at(x+way[0]+way[1], y+way[1]-way[0])))
			x, y = x+way[0], y+way[1]
		}
	}
	return r
}
