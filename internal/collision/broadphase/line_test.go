package broadphase

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/internal/geom"
	"github.com/salvo-sim/salvo/layers"
)

// A field is an index of small boxes, scattered round a point.
type field struct {
	Index
	random *rand.Rand
	centre geom.Vec
	boxes  []kernel.Box // by tag, less one
}

const fieldSize = 40

func newField(centre geom.Vec) *field {
	f := &field{random: rand.New(rand.NewPCG(1, 2)), centre: centre}
	for tag := range int32(1500) {
		box := kernel.Box{UX: 1, CU: f.near(centre.X), CV: f.near(centre.Y), HU: f.random.Float32() / 2, HV: f.random.Float32() / 2}
		f.boxes = append(f.boxes, box)
		f.Add(Proxy{Box: box, Mask: layers.Shots(0).All, Tag: tag + 1})
	}
	f.Commit()
	return f
}

func (f *field) near(x float32) float32 { return x + fieldSize*(f.random.Float32()-0.5) }

// coordinate is most often on a grid line, or one float32 step to either side.
func (f *field) coordinate(centre float32) float32 {
	x, cell := f.near(centre), f.CellSize()
	line := float32(math.Round(float64(x/cell))) * cell
	return [...]float32{x, line, math.Nextafter32(line, -math.MaxFloat32), math.Nextafter32(line, math.MaxFloat32)}[f.random.IntN(4)]
}

// ray is often upright, or of no length.
func (f *field) ray() Ray {
	from := geom.V(f.coordinate(f.centre.X), f.coordinate(f.centre.Y))
	to := geom.V(f.coordinate(f.centre.X), f.coordinate(f.centre.Y))
	if f.random.IntN(4) == 0 {
		to.X = from.X
	}
	if f.random.IntN(4) == 0 {
		to.Y = from.Y
	}
	return Ray{From: from, To: to, Filter: layers.Shots(0), Limit: 1}
}

func TestALoneRayMeetsEveryBoxThatItEntersWithinItsLimit(t *testing.T) {
	for _, centre := range []geom.Vec{{}, geom.V(-32000, 32000), geom.V(1000, -32000)} {
		f, entered := newField(centre), 0
		for range 1000 {
			r, met := f.ray(), map[int32]bool{}
			limit := min(2*f.random.Float32(), 1) // from the first box on
			f.Visit(&r, func(tag int32, _ float32) float32 {
				met[tag] = true
				return limit
			})
			for i, box := range f.boxes {
				if !enters(&r, box, limit) {
					continue
				}
				if entered++; !met[int32(i+1)] {
					t.Fatalf("%+v, up to %g, does not meet %+v", r, limit, box)
				}
			}
		}
		if entered == 0 {
			t.Fatal("no ray entered a box")
		}
	}
}

// enters clips a ray to an upright box in float64, with no padding.
func enters(r *Ray, box kernel.Box, limit float32) bool {
	near, far := 0.0, float64(limit)
	clip := func(from, to, centre, half float32) {
		way, offset := float64(to)-float64(from), float64(centre)-float64(from)
		a, b := (offset-float64(half))/way, (offset+float64(half))/way
		near, far = max(near, min(a, b)), min(far, max(a, b))
	}
	clip(r.From.X, r.To.X, box.CU, box.HU)
	clip(r.From.Y, r.To.Y, box.CV, box.HV)
	return near <= far
}
