package spatial_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A thing is a collider of a castCase, whose points are yet to be placed.
type thing struct {
	points []vec // a circle's centre, a line's ends or a polygon's corners
	radius float32
	mask   layers.Mask
	move   vec
}

func line(x0, y0, x1, y1 float32) thing { return thing{points: []vec{v(x0, y0), v(x1, y1)}} }
func disc(x, y, radius float32) thing   { return thing{points: []vec{v(x, y)}, radius: radius} }
func block(x0, y0, x1, y1 float32) thing {
	return thing{points: []vec{v(x0, y0), v(x1, y0), v(x1, y1), v(x0, y1)}}
}

func (t thing) with(mask layers.Mask) thing { t.mask = mask; return t }
func (t thing) raised(by float32) thing     { t.move = v(0, by); return t }
func (t thing) thick(radius float32) thing  { t.radius = radius; return t }

// A touch is a hit that a castCase expects. A zero normal means inside.
type touch struct {
	thing  int
	t      float32
	normal vec
}

type castCase struct {
	name   string
	ray    spatial.Ray
	floor  layers.Floor
	things []thing
	want   []touch
}

func castCases() []castCase {
	ray := func(x0, y0, x1, y1 float32) spatial.Ray { return spatial.Ray{From: v(x0, y0), To: v(x1, y1)} }
	west, two := v(-1, 0), []thing{block(0, 0, 2, 2)}
	return []castCase{
		{name: "tunnelling", ray: ray(0, 0, 15, 0), things: []thing{block(7, -1, 7.01, 1)}, want: []touch{{0, 7.0 / 15, west}}},
		{
			name: "target crosses", ray: spatial.Ray{To: v(8, 0), During: spatial.Window{Since: 1}},
			things: []thing{disc(4, -3, 0.5).raised(6)}, want: []touch{{0, 0.45, v(-0.8, 0.6)}},
		},
		{name: "target has crossed", ray: ray(0, 0, 8, 0), things: []thing{disc(4, -3, 0.5).raised(6)}},
		{
			name: "target is yet to cross", ray: spatial.Ray{To: v(8, 0), During: spatial.Window{Since: 1, Until: 1}},
			things: []thing{disc(4, -3, 0.5).raised(6)},
		},
		{
			name: "shared vertex", ray: ray(0, 0, 0.75, 0.5), things: []thing{line(0.375, -1, 0.375, 0.25), line(0.375, 0.25, 0.375, 1)},
			want: []touch{{0, 0.5, west}, {1, 0.5, west}},
		},
		{
			name: "start inside", ray: ray(1, 1, 1.5, 1), want: []touch{{thing: 0}, {thing: 1}, {thing: 2}, {thing: 3}},
			things: []thing{two[0], disc(1, 1, 1), line(0, 1, 2, 1).thick(0.5), {points: []vec{v(0, 0), v(3, 0), v(1.25, 1.5), v(3, 3), v(0, 3)}}},
		},
		{name: "zero length", ray: ray(3, 3, 3, 3), things: []thing{disc(0, 0, 1)}},
		{name: "zero length, touching", ray: ray(1, 0, 1, 0), things: []thing{disc(0, 0, 1), two[0], line(1, -1, 1, 1)}, want: []touch{{thing: 0}, {thing: 1}, {thing: 2}}},
		{name: "along an edge", ray: ray(0, -1, 0, 3), things: two, want: []touch{{0, 0.25, v(0, -1)}}},
		{name: "along an edge, reversed", ray: ray(0, 3, 0, -1), things: two, want: []touch{{0, 0.25, v(0, 1)}}},
		{name: "parallel, collinear", ray: ray(0, 0, 9, 0), things: []thing{line(2, 1, 6, 1), line(6, 0, 2, 0)}, want: []touch{{1, 2.0 / 9, west}}},
		{name: "ends on a wall", ray: ray(0, 0, 4, 0), things: []thing{line(4, -1, 4, 1), disc(5, 0, 1)}, want: []touch{{0, 1, west}, {1, 1, west}}},
		{name: "tangent", ray: ray(0, 0, 8, 0), things: []thing{disc(4, 1, 1)}, want: []touch{{0, 0.5, v(0, -1)}}},
		{name: "negative cells", ray: ray(-0.5, -0.5, -2.5, -0.5), things: []thing{block(-1.4, -1, -1.2, 0)}, want: []touch{{0, 0.35, v(1, 0)}}},
		{
			name: "shape over many cells", ray: ray(1, 0, 15, 0), things: []thing{line(0, 2, 20, -2), disc(6, 0, 0.5)},
			want: []touch{{1, 4.5 / 14, west}, {0, 9.0 / 14, v(-1, -5).Unit()}},
		},
		{name: "where it was", ray: ray(0, 0, 10, 0), things: []thing{disc(5, 0, 1).raised(20)}},
		{name: "where it is", ray: ray(0, 20, 10, 20), things: []thing{disc(5, 0, 1).raised(20)}, want: []touch{{0, 0.4, west}}},
		{
			name: "all bits", ray: ray(0, 0, 10, 0), floor: 2, want: []touch{{2, 0.6, west}},
			things: []thing{
				line(2, -1, 2, 1).with(layers.On(1) | layers.Solid), line(4, -1, 4, 1).with(layers.On(2) | layers.Movement),
				line(6, -1, 6, 1).with(layers.On(2) | layers.Solid),
			},
		},
		{name: "wall, then player", ray: ray(0, 0, 10, 0), things: []thing{disc(6.5, 0, 0.5), line(3, -1, 3, 1)}, want: []touch{{1, 0.3, west}, {0, 0.6, west}}},
		{
			name: "swept circle", ray: spatial.Ray{To: v(10, 0), Radius: 1.25}, things: []thing{block(5, 0.75, 6, 2), line(8, -2, 8, 2), line(0, 1.5, 9, 1.5)},
			want: []touch{{0, 0.4, v(-0.8, -0.6)}, {1, 0.675, west}},
		},
	}
}

// A pose is one of the ways to lay a case out that keep its answer.
type pose struct {
	mirrored bool
	quarters int
	shift    vec
}

func (p pose) turn(a vec) vec {
	if p.mirrored {
		a.Y = -a.Y
	}
	return a.Rotate(float32(90 * p.quarters))
}

func (p pose) place(a vec) vec { return p.turn(a).Add(p.shift) }

func (p pose) shape(t thing) spatial.Shape {
	var points []vec
	for _, a := range t.points {
		points = append(points, p.place(a))
	}
	switch {
	case len(points) == 1:
		return spatial.Circle(points[0], t.radius)
	case len(points) > 2:
		return spatial.Polygon(points...)
	case t.radius > 0:
		return spatial.Capsule(points[0], points[1], t.radius)
	}
	return spatial.Segment(points[0], points[1])
}

func poses(yield func(pose) bool) {
	const edge = spatial.MaxCoordinate - 21
	for _, shift := range []vec{{}, v(-900, 3), v(edge, -edge)} {
		for i := range 8 {
			if !yield(pose{i >= 4, i % 4, shift}) {
				return
			}
		}
	}
}

// filled returns a space whose cell size is set by a field of specks on another floor.
func filled(around vec, spacing float32) *spatial.Space {
	var specks []spatial.Collider
	for i := range 144 * min(int(spacing*64), 1) {
		at := around.Scale(0.9).Add(v(float32(i%12), float32(i/12)).Scale(spacing))
		specks = append(specks, spatial.Collider{Shape: spatial.Circle(at, 0.01), Mask: layers.On(9) | layers.Solid})
	}
	var s spatial.Space
	must(s.AddAll(specks))
	return &s
}

func TestCasts(t *testing.T) {
	all, spacings := newCasters(), []float32{0, 0.05, 1, 100}
	if testing.Short() {
		spacings = spacings[:1]
	}
	for _, c := range castCases() {
		t.Run(c.name, func(t *testing.T) {
			for p := range poses {
				for _, spacing := range spacings {
					if err := c.try(filled(p.shift, spacing), p, all); err != nil {
						t.Fatalf("%+v, among specks %g apart: %v", p, spacing, err)
					}
				}
			}
		})
	}
}

func (c castCase) try(s *spatial.Space, p pose, all casters) error {
	var handles []spatial.Handle
	for i, t := range c.things {
		h := must(s.Add(spatial.Collider{Shape: p.shape(t), Mask: t.mask, ID: uint32(i)}))
		if handles = append(handles, h); t.move != (vec{}) {
			check(s.Move(h, p.turn(t.move)))
		}
	}
	r := c.ray
	r.From, r.To, r.Filter = p.place(r.From), p.place(r.To), layers.Shots(c.floor)

	hits := must(s.AppendHits(nil, r))
	tolerance := max(1e-5, spatial.Tolerance(r.From, r.To))
	if !slices.EqualFunc(hits, c.want, func(got spatial.Hit, want touch) bool {
		return got.Collider == handles[want.thing] && got.Inside == (want.normal == vec{}) &&
			near(r.At(got.T), r.At(want.t), tolerance) && near(got.Normal, p.turn(want.normal), 1e-5)
	}) {
		return fmt.Errorf("hits %+v, want %+v", hits, c.want)
	}
	if got, want := must(s.Cast(r)), append(hits, spatial.Hit{})[0]; got != want {
		return fmt.Errorf("first hit %+v, want %+v", got, want)
	}
	return all.matchCast(s, batchOf(func() layers.Floor { return c.floor }, r))
}

// The textbook test misses both walls, even in float64.
func TestNoLeakAtASharedVertex(t *testing.T) {
	all := newCasters()
	for p := range poses {
		s, _ := spaceOf(p.shape(line(0.3, -0.8, 0.3, 0.2)), p.shape(line(0.3, 0.2, 0.3, 1.2)))
		r := spatial.Ray{From: p.shift, To: p.place(v(0.9, 0.6))}
		if hit := must(s.Cast(r)); hit.Collider == 0 || !near(r.At(hit.T), r.At(1.0/3), spatial.Tolerance(r.From, r.To)) {
			t.Errorf("%+v: %+v, want a hit at 1/3", p, hit)
		}
		if err := all.matchCast(s, batchOf(func() layers.Floor { return 0 }, r)); err != nil {
			t.Error(err)
		}
	}
}

func TestCrossings(t *testing.T) {
	cup := spatial.Polygon(v(1, -1), v(5, -1), v(5, 2), v(4, 2), v(4, 0), v(2, 0), v(2, 2), v(1, 2))
	s, _ := spaceOf(cup, spatial.Circle(v(8, 1), 1))
	got := must(s.AppendCrossings(nil, spatial.Ray{From: v(0, 1), To: v(8, 1)}))
	want := [][2]float32{{1, 2}, {4, 5}, {7, 8}}
	if !slices.EqualFunc(got, want, func(c spatial.Crossing, x [2]float32) bool {
		return c.T*8 == x[0] && c.Exit*8 == x[1] && c.Normal == v(-1, 0) && c.Solid && c.Open == (x[1] == 8) && (c.Open || c.ExitNormal == v(1, 0))
	}) {
		t.Errorf("got %+v, want crossings of x %v", got, want)
	}
}

func TestRayThatTouchesAVertexLeavesOutwards(t *testing.T) {
	s, _ := spaceOf(spatial.Polygon(v(-4, 0), v(0, 0), v(-4, 4)))
	if got := must(s.AppendCrossings(nil, spatial.Ray{From: v(0, 1), To: v(0, -1)})); len(got) != 1 || got[0].ExitNormal != v(0, -1) {
		t.Errorf("got %+v, want one crossing that leaves by the lower edge", got)
	}
}

func TestSeamHasTheFaceOfTheFlatWall(t *testing.T) {
	for p := range poses {
		s, _ := spaceOf(p.shape(block(0, 0, 1, 1)), p.shape(block(1, 0, 2, 1)))
		crossings := must(s.AppendCrossings(nil, spatial.Ray{From: p.place(v(0.5, 2)), To: p.place(v(1.5, 0))}))
		if len(crossings) != 2 || crossings[0].Face != p.turn(v(0, 1)) || crossings[1].Face != crossings[0].Face {
			t.Errorf("%+v: %+v", p, crossings)
		}
	}
}
