package netcode

import (
	"hash/fnv"
	"iter"
	"math"
	"slices"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/detmath"
	"github.com/salvo-sim/salvo/netcode/internal/bitpack"
	"github.com/salvo-sim/salvo/spatial"
)

// A wall is any collider that is not a body. It is known by its content alone,
// so the two ends need not share handles, nor add their walls in one order.
type wallEdit struct {
	add    bool
	digest uint64           // sent for one that is removed
	wall   spatial.Collider // sent for one that is added
}

func (e *wallEdit) code(c *bitpack.Coder) {
	if e.add = c.Flag(e.add); e.add {
		codeWall(c, &e.wall)
	} else {
		bitpack.Fixed(c, &e.digest, 64)
	}
}

func codeWall(c *bitpack.Coder, w *spatial.Collider) {
	var few [4]salvo.Vec
	form, radius, points := w.Shape.Form(), w.Shape.Radius(), w.Shape.AppendPoints(few[:0])
	bitpack.Fixed(c, &form, 3)
	c.Optional(&radius)
	n := len(points)
	if bitpack.Number(c, &n, 1, spatial.MaxPolygonPoints); c.Reading {
		points = make([]salvo.Vec, min(n, 4*len(c.Data)))
	}
	for i := range points {
		c.Vec(&points[i])
	}
	c.Vec(&w.Position)
	bitpack.Fixed(c, &w.Mask, 64)
	bitpack.Number(c, &w.ID, 4, math.MaxUint32)
	bitpack.Number(c, &w.User, 4, math.MaxUint64)
	if w.Link = c.Flag(w.Link); w.Link {
		bitpack.Fixed(c, &w.ToFloor, floorBits)
	}
	c.Name(&w.Material)
	if feature := newerFeature(w); c.Extension(feature != "", feature) {
		c.Optional(&w.Angle)
		c.Optional(&w.Spin)
		c.Optional(&w.Top)
		w.Sensor = c.Flag(w.Sensor)
	}
	switch {
	case !c.Reading || c.Err != nil:
	case form == spatial.FormSegment && n == 2:
		w.Shape = spatial.Segment(points[0], points[1])
	case form == spatial.FormCircle && n == 1:
		w.Shape = spatial.Circle(points[0], radius)
	case form == spatial.FormCapsule && n == 2:
		w.Shape = spatial.Capsule(points[0], points[1], radius)
	case form == spatial.FormPolygon:
		w.Shape = spatial.Polygon(slices.Clone(points)...)
	default:
		c.Require(false, "a wall has no known shape")
	}
}

// newerFeature names what a wall has that version 1 cannot carry, if anything.
func newerFeature(w *spatial.Collider) string {
	switch {
	case w.Angle != 0 || w.Spin != 0:
		return "walls that turn"
	case w.Top != 0:
		return "walls with tops"
	case w.Sensor:
		return "sensors"
	}
	return ""
}

// digestOf hashes a wall's encoding in the oldest version that can carry it, using c as working memory.
func digestOf(c *bitpack.Coder, wall *spatial.Collider) uint64 {
	c.Reset(bitpack.Version1)
	if newerFeature(wall) != "" {
		c.Version = bitpack.Version2
	}
	codeWall(c, wall)
	h := fnv.New64a()
	h.Write(c.Data)
	return detmath.Mix(h.Sum64())
}

// wallsOf yields the handle and digest of each wall in a space.
func wallsOf(space *spatial.Space) iter.Seq2[spatial.Handle, uint64] {
	return func(yield func(spatial.Handle, uint64) bool) {
		var scratch bitpack.Coder
		for h := range space.All() {
			if wall, _ := space.Collider(h); !wall.Body && !yield(h, digestOf(&scratch, &wall)) {
				return
			}
		}
	}
}

// levelDigest identifies a level by the digests of its walls, in any order.
func levelDigest(walls []uint64) (sum uint64) {
	for _, digest := range walls {
		sum += digest
	}
	return sum
}

// codeRemovals codes which of the level's walls are gone, as the lengths of
// the runs that are kept and removed in turn. A reader needs the level's size.
func codeRemovals(c *bitpack.Coder, removed []bool) {
	for at, gone := 0, false; c.Err == nil; gone = !gone {
		rest := removed[at:]
		run := 0
		for !c.Reading && run < len(rest) && rest[run] == gone {
			run++
		}
		bitpack.Number(c, &run, 0, len(rest))
		for i := range run {
			rest[i] = gone
		}
		if at += run; at == len(removed) {
			return
		}
	}
}
