package tiled

import (
	"cmp"
	"slices"
	"strings"
)

func (f *file) objects(layer *node) []Object {
	count := 0
	for range layer.list("object", "objects") {
		count++
	}
	if f.objectCount += count; f.objectCount > maxObjects {
		f.fail(layer, "more than %d objects", maxObjects)
	}
	if count == 0 || f.err != nil {
		return nil
	}
	objects := make([]Object, 0, count)
	for n := range layer.list("object", "objects") {
		objects = append(objects, f.object(n))
	}
	return objects
}

// object returns what n says over what its template says.
func (f *file) object(n *node) Object {
	var o Object
	if ref := n.child("template"); ref != nil {
		if t := follow(f, ref, "template", f.templates, (*file).template); t != nil {
			o = *t
			o.Template = t.Properties
		}
	}
	o.Label = Label{cmp.Or(f.name(n, "name"), o.Name), cmp.Or(f.class(n), o.Class), f.properties(n.child("properties"))}
	o.ID = f.integer(n, "id")
	o.Position = f.point(n, "x", "y")
	if n.child("visible") != nil {
		o.Hidden = hidden(n)
	}
	if n.child("rotation") != nil {
		o.Rotation = f.number(n, "rotation")
	}
	if gid := n.child("gid"); gid != nil {
		if c := f.cell(gid, gid.text); !c.Empty() && f.err == nil {
			o.Tile = new(f.sets.tile(c))
		}
	}
	size := f.point(n, "width", "height")
	o.Size = Point{cmp.Or(size.X, o.Size.X), cmp.Or(size.Y, o.Size.Y)}
	if o.Tile != nil {
		o.Size = Point{cmp.Or(o.Size.X, o.Tile.size.X), cmp.Or(o.Size.Y, o.Tile.size.Y)}
	}
	switch {
	case n.has("ellipse"):
		o.Kind = Ellipse
	case n.has("capsule"):
		o.Kind = Capsule
	case n.has("point"):
		o.Kind = Marker
	case n.has("text"):
		o.Kind = Text
	case n.has("polygon"):
		o.Kind, o.Points = Polygon, slices.Compact(f.points(n.child("polygon")))
	case n.has("polyline"):
		o.Kind, o.Points = Polyline, slices.Compact(f.points(n.child("polyline")))
	}
	return o
}

func (f *file) template() *Object {
	n := f.root.child("object")
	switch {
	case n == nil:
		f.fail(&f.root, "the template has no object")
		return nil
	case n.child("template") != nil:
		f.fail(n, "a template cannot itself have a template")
		return nil
	}
	f.numberTilesets(&f.root)
	return new(f.object(n))
}

func (f *file) points(n *node) []Point {
	var points []Point
	list := n.child("points")
	if list == nil {
		for c := range n.all() {
			points = append(points, f.point(c, "x", "y"))
		}
		return points
	}
	for pair := range strings.FieldsSeq(list.text) {
		// A point costs what it does in JSON, so that both formats have one limit.
		if err := f.count(3); err != nil {
			f.fail(list, "%w", err)
		}
		x, y, ok := strings.Cut(pair, ",")
		if !ok {
			f.fail(list, "point %.40q is not x,y", pair)
		}
		if f.err != nil {
			return nil
		}
		points = append(points, Point{f.parseNumber(list, "point x", x), f.parseNumber(list, "point y", y)})
	}
	return points
}
