package spatial_test

import (
	"testing"

	"gonum.org/v1/gonum/spatial/r2"
	"pgregory.net/rapid"

	"github.com/salvo-sim/salvo/internal/testkit/dice"
	"github.com/salvo-sim/salvo/internal/testkit/oracle"
	"github.com/salvo-sim/salvo/spatial"
)

func TestSlide(t *testing.T) {
	floor := line(-9, 0, 9, 0)
	for _, c := range []struct {
		name           string
		things         []thing
		from, to, want vec
	}{
		{"free", []thing{floor}, v(0, 1), v(3, 2), v(3, 2)},
		{"head on", []thing{floor}, v(0, 2), v(0, -2), v(0, 0.5)},
		{"glancing", []thing{floor}, v(0, 1), v(3, -1), v(3, 0.5)},
		{"in contact, along", []thing{floor}, v(0, 0.5), v(3, 0.5), v(3, 0.5)},
		{"in contact, pressing", []thing{floor}, v(0, 0.5), v(3, -1), v(3, 0.5)},
		{"sunk in, away", []thing{floor}, v(0, 0.25), v(1, 2), v(1, 2)},
		{"sunk in, pressing", []thing{floor}, v(0, 0.25), v(2, -2), v(2, 0.25)},
		{"centre inside", []thing{block(-1, -1, 1, 1)}, v(0, 0), v(3, 0), v(3, 0)},
		{"into a corner", []thing{floor, line(2, 0, 2, 9)}, v(0, 1), v(4, -1), v(1.5, 0.5)},
		{"over seams", []thing{block(-1, -1, 1, 0), block(1, -1, 2, 0), block(2, -1, 3, 0), block(3, -1, 9, 0)}, v(0, 0.6), v(5, -0.4), v(5, 0.5)},
		{"over seams, in contact", []thing{block(-1, -1, 1, 0), block(1, -1, 2, 0), block(2, -1, 9, 0)}, v(0, 0.5), v(5, 0.5), v(5, 0.5)},
		{"gap too narrow", []thing{line(2, 0.3, 2, 9), line(2, -0.3, 2, -9)}, v(0, 0), v(4, 0), v(1.6, 0)},
		{"corridor of its width", []thing{floor, line(-9, 1, 9, 1)}, v(0, 0.5), v(3, 0.5), v(3, 0.5)},
		{"sunk in, past a corner", []thing{block(-1, -1, 1, 0)}, v(0, 0.25), v(3, 0.25), v(3, 0.25)},
		{"sunk in, up to an arm", []thing{{points: []vec{v(-1, -1), v(3, -1), v(3, 2), v(2, 2), v(2, 0), v(-1, 0)}}}, v(0, 0.25), v(5, 0.25), v(1.75, 0.25)},
	} {
		t.Run(c.name, func(t *testing.T) {
			for p := range poses {
				var shapes []spatial.Shape
				for _, thing := range c.things {
					shapes = append(shapes, p.shape(thing))
				}
				s, _ := spaceOf(shapes...)
				r := spatial.Ray{From: p.place(c.from), To: p.place(c.to), Radius: 0.5}
				if got, want := must(s.Slide(r)), p.place(c.want); !near(got, want, 1e-3+8*spatial.Tolerance(r.From, r.To)) {
					t.Fatalf("%+v: ends at %v, want %v", p, got, want)
				}
			}
		})
	}
}

func TestSlideNeverEntersOrPassesAWall(t *testing.T) {
	dice.Check(t, []float32{1, 64}, func(t *rapid.T, d *dice.Dice) {
		corners := []vec{d.Offset(0.125).Add(v(-d.Size, 0)), v(0, -d.Size/2), d.Offset(0.125).Add(v(d.Size, 0)), v(d.Size/8, d.Size/8), v(0, d.Size)}
		var shapes []spatial.Shape
		for i, a := range corners {
			shapes = append(shapes, spatial.Segment(a, corners[(i+1)%len(corners)]).Translate(d.Centre))
		}
		room := oracle.NewShape(spatial.Polygon(corners...).Translate(d.Centre), vec{})
		r := spatial.Ray{From: d.Centre, Radius: dice.Pick(d, 0, d.Radius()/2, d.Radius()/2)}
		clearance := func(shape spatial.Shape) float64 {
			return oracle.NewShape(shape, vec{}).Gap(oracle.Shape{Points: []r2.Vec{oracle.Vec(r.From)}, Radius: float64(r.Radius)})
		}
		for range d.Times("obstacles", 0, 30) {
			if shape := d.Shape(d.Point()); clearance(shape) > 0 {
				shapes = append(shapes, shape)
			}
		}
		s, _ := spaceOf(shapes...)
		var slimmer float64
		for range d.Times("strides", 10, 40) {
			stride := d.Offset(dice.Pick[float32](d, 0.125, 0.125, 0.5))
			for range 5 {
				from := r.From
				r.To = from.Add(stride)
				r.From = must(s.Slide(r))
				if at := oracle.Vec(r.From); room.Closest(at) != at || r.From.Sub(from).Len() > stride.Len()+16*spatial.Tolerance(from, r.To) {
					t.Fatalf("from %v by %v, it ends at %v", from, stride, r.From)
				}
				// Slide sweeps a circle that is this much slimmer, so as to fit a corridor of its own width.
				slimmer = max(slimmer, float64(2*spatial.Tolerance(from, r.To)))
				for _, shape := range shapes {
					if gap := clearance(shape); gap < -slimmer || gap == 0 && r.Radius == 0 {
						t.Fatalf("from %v by %v, it ends at %v, which is %g from %v", from, stride, r.From, gap, shape)
					}
				}
			}
		}
	})
}
