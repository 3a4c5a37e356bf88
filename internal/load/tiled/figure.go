package tiled

import (
	"math"
	"slices"
)

// tolerance is how far, in pixels, a polygon may lie inside the curve it stands for.
const tolerance = 0.05

// maxArcSteps keeps such a polygon to about 4,000 points. The tolerance holds
// up to a radius of 160,000 pixels.
const maxArcSteps = 1000

// A Figure is geometry that a collider can hold. By its Kind, it is a Polygon,
// a Polyline, a Capsule between two points, a circular Ellipse around one,
// or a Marker, which has one point and no extent.
type Figure struct {
	Kind   Kind
	Points []Point
	Radius float64
}

// Centre returns the middle of the box around the figure's points.
func (f Figure) Centre() Point {
	lo, hi := f.Points[0], f.Points[0]
	for _, p := range f.Points {
		lo, hi = Point{min(lo.X, p.X), min(lo.Y, p.Y)}, Point{max(hi.X, p.X), max(hi.Y, p.Y)}
	}
	return lo.Add(hi).half()
}

// HasExtent reports whether the object is more than a point. Text is not.
func (o *Object) HasExtent() bool {
	switch o.Kind {
	case Marker, Text:
		return false
	case Polygon, Polyline:
		return len(o.Points) > 1
	default:
		return o.Size != Point{}
	}
}

// Figure returns the shape of an object that is not a tile, from its Position.
func (o *Object) Figure() Figure { return o.figure(Point{1, 1}) }

// figure prepares the shape for being stretched by the given factors, which
// its radius includes but its points do not.
func (o *Object) figure(stretch Point) Figure {
	var f Figure
	switch flat := o.Size.X == 0 || o.Size.Y == 0; {
	case o.Kind == Polygon || o.Kind == Polyline:
		f = outline(o.Kind, slices.Clone(o.Points))
	case !o.HasExtent():
		f = outline(Marker, []Point{o.Size.half()})
	case flat:
		f = outline(Polyline, []Point{{}, o.Size})
	case o.Kind == Rectangle:
		f = outline(Polygon, []Point{{}, {o.Size.X, 0}, o.Size, {0, o.Size.Y}})
	default:
		f = o.rounded(stretch)
	}
	turn := degrees(o.Rotation)
	for i, p := range f.Points {
		f.Points[i] = turn.apply(p)
	}
	return f
}

// outline returns a figure of the given kind, or of a lesser one if there are too few points.
func outline(kind Kind, points []Point) Figure {
	if last := len(points) - 1; kind == Polygon && last > 0 && points[0] == points[last] {
		points = points[:last]
	}
	switch len(points) {
	case 0:
		return Figure{Kind: Marker, Points: []Point{{}}}
	case 1:
		kind = Marker
	case 2:
		kind = Polyline
	}
	return Figure{Kind: kind, Points: points}
}

// rounded returns an ellipse or a capsule. Both are four arcs around the
// corners of a core, which is a point for the one and a line for the other.
func (o *Object) rounded(stretch Point) Figure {
	centre := o.Size.half()
	radii := centre.abs()
	if o.Kind == Capsule {
		r := min(radii.X, radii.Y)
		radii = Point{r, r}
	}
	core := centre.abs().sub(radii)
	if radii.X == radii.Y && math.Abs(stretch.X-stretch.Y) <= 1e-9*stretch.X {
		if core == (Point{}) {
			return Figure{Ellipse, []Point{centre}, radii.X * stretch.X}
		}
		return Figure{Capsule, []Point{centre.sub(core), centre.Add(core)}, radii.X * stretch.X}
	}

	// A chord across an angle a lies at most r·a²/8 inside its arc.
	r := max(radii.X, radii.Y) * max(stretch.X, stretch.Y)
	steps := int(min(max(math.Ceil(math.Pi/2*math.Sqrt(r/(8*tolerance))), 2), maxArcSteps))
	points := make([]Point, 0, 4*(steps+1))
	for quarter, side := range []Point{{1, 1}, {-1, 1}, {-1, -1}, {1, -1}} {
		corner := centre.Add(core.Times(side))
		for i := range steps + 1 {
			a := degrees(90 * float64(quarter*steps+i) / float64(steps))
			points = append(points, corner.Add(radii.Times(Point{a.cos, a.sin})))
		}
	}
	return outline(Polygon, slices.Compact(points))
}
