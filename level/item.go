package level

import (
	"cmp"
	"iter"
	"slices"
	"strings"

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
// The value is the first found on the object, the collision shape, the tile,
// the layer and its groups from the inside out. Letter case in the name does
// not matter. A member of a class-typed property is "property.member".
func (it Item) Property(name string) (value string, ok bool) { return it.lookup(strings.ToLower(name)) }

func (it Item) lookup(name string) (string, bool) {
	var own [5]tiled.Properties
	if it.object != nil {
		own[0], own[1] = it.object.Properties, it.object.Template
	}
	if it.shape != nil {
		own[2], own[3] = it.shape.Properties, it.shape.Template
	}
	if it.tile != nil {
		own[4] = it.tile.Properties
	}
	for _, p := range own {
		if value, ok := p.Get(name); ok {
			return value, true
		}
	}
	for s := it.scope; s != nil; s = s.group {
		if value, ok := s.Properties.Get(name); ok {
			return value, true
		}
	}
	return "", false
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
	offset  tiled.Point
	hidden  bool
	spawns  bool   // everything in it is a spawn point
	matched []bool // by index, the rules that take everything in it
}

func (s *scope) enter(l *tiled.Layer, rules []rule) *scope {
	inner := &scope{
		Label:   l.Label,
		group:   s,
		path:    l.Name,
		offset:  s.offset.Add(l.Offset),
		hidden:  s.hidden || l.Hidden,
		spawns:  s.spawns || strings.Contains(strings.ToLower(l.Name), spawnWord),
		matched: slices.Clone(s.matched),
	}
	if s.group != nil {
		inner.path = s.path + "/" + l.Name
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
