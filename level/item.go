package level

import (
	"cmp"
	"iter"
	"slices"

	"github.com/salvo-sim/salvo/internal/load/label"
	"github.com/salvo-sim/salvo/internal/load/tiled"
)

// An Item is something in a Tiled map that could be solid: an object, a tile,
// or one collision shape of a tile that has them. In a tile layer, one Item
// stands for all the cells that hold the same tile flipped the same way.
type Item struct {
	Layer   string // the layer's name after those of its groups, as in "Upstairs/Walls"
	Name    string // the object's, or else the collision shape's
	Class   string // the object's, or else the tile's, or else the collision shape's
	Object  int    // the object's id; 0 in a tile layer
	Tileset string // for a tile or a tile object, the name of its tileset
	Tile    int    // and its id there
	Hidden  bool   // in the editor, itself or with its layer or group

	scope  *scope
	object *tiled.Object // nil in a tile layer
	tile   *tiled.Tile   // nil for a plain object
	shape  *tiled.Object // nil but for a collision shape
}

// Property returns a custom property as text, and whether the item has it.
// The value is the first found on the object, the collision shape, its
// group, the tile, the layer and its groups from the inside out. Letter case in the name does
// not matter. A member of a class-typed property is "property.member",
// and the items of a list have "|" between them.
func (it Item) Property(name string) (value string, ok bool) { return it.lookup(label.Key(name)) }

func (it Item) lookup(key string) (string, bool) {
	for p := range it.properties() {
		if value, ok := p.Get(key); ok {
			return value, true
		}
	}
	return "", false
}

// properties yields those that the item has or inherits, the nearest first.
func (it Item) properties() iter.Seq[tiled.Properties] {
	return func(yield func(tiled.Properties) bool) {
		if o := it.object; o != nil && (!yield(o.Properties) || !yield(o.Template)) {
			return
		}
		if o := it.shape; o != nil && (!yield(o.Properties) || !yield(o.Template)) {
			return
		}
		if t := it.tile; t != nil && (!yield(t.ShapeProperties) || !yield(t.Properties)) {
			return
		}
		for s := it.scope; s != nil; s = s.group {
			if !yield(s.Properties) {
				return
			}
		}
	}
}

// nameKeys are what rules compare of an item: its own name and class, and its collision shape's.
type nameKeys struct{ name, class, shapeName, shapeClass string }

func (it Item) keys() nameKeys {
	k := nameKeys{name: label.Key(it.Name), class: label.Key(it.Class)}
	if it.shape != nil {
		k.shapeName, k.shapeClass = label.Key(it.shape.Name), label.Key(it.shape.Class)
	}
	return k
}

// parts yields an item for each collision shape of the item's tile or, if it has none, the item itself.
func (it Item) parts() iter.Seq[Item] {
	return func(yield func(Item) bool) {
		found := false
		for i := 0; it.tile != nil && i < len(it.tile.Shapes); i++ {
			if shape := &it.tile.Shapes[i]; shape.HasExtent() {
				part := it
				part.shape, part.Name, part.Class = shape, cmp.Or(it.Name, shape.Name), cmp.Or(it.Class, shape.Class)
				part.Hidden = it.Hidden || shape.Hidden
				if found = true; !yield(part) {
					return
				}
			}
		}
		if !found {
			yield(it)
		}
	}
}

// figure returns the item's geometry. The frame is that of its tile, if it has one.
func (it Item) figure(frame tiled.Frame) tiled.Figure {
	switch {
	case it.shape != nil:
		return frame.Figure(it.shape)
	case it.tile != nil:
		return frame.Image()
	}
	return it.object.Figure()
}

// A scope is a layer with what it inherits from its groups.
type scope struct {
	tiled.Label
	group   *scope
	path    string
	pathKey string // with no space around any of its names
	offset  tiled.Point
	hidden  bool
	spawns  spawning // what its name, or else its group's, says of everything in it
	matched []bool   // by index, the rules that match everything in it
}

func (s *scope) enter(l *tiled.Layer, rules []rule) *scope {
	inner := &scope{
		Label:   l.Label,
		group:   s,
		path:    l.Name,
		pathKey: label.Key(l.Name),
		offset:  s.offset.Add(l.Offset),
		hidden:  s.hidden || l.Hidden,
		spawns:  cmp.Or(spawningOf(l.Name), s.spawns),
		matched: slices.Clone(s.matched),
	}
	if s.group != nil {
		inner.path = s.path + "/" + l.Name
		inner.pathKey = s.pathKey + "/" + inner.pathKey
	}
	for i := range rules {
		inner.matched[i] = s.matched[i] || rules[i].matchesLayer(inner)
	}
	return inner
}

// item returns the item for an object, a tile, or a tile object, which is both.
func (s *scope) item(o *tiled.Object, t *tiled.Tile) Item {
	it := Item{Layer: s.path, Hidden: s.hidden, scope: s, object: o, tile: t}
	if o != nil {
		it.Name, it.Class, it.Object, it.Hidden = o.Name, o.Class, o.ID, s.hidden || o.Hidden
	}
	if t != nil {
		it.Class, it.Tileset, it.Tile = cmp.Or(it.Class, t.Class), t.Tileset.Name, t.ID
	}
	return it
}
