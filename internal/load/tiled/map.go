package tiled

import (
	"cmp"
	"slices"
)

func (f *file) tileMap(n *node) *Map {
	if n.name == "" && n.child("layers") == nil {
		f.fail(n, `not a Tiled map: it has no "layers"`)
	}
	if o := cmp.Or(n.value("orientation"), "orthogonal"); o != "orthogonal" {
		f.fail(n.child("orientation"), "%.40s maps are not supported, only orthogonal ones", o)
	}
	size := Point{float64(f.positive(n, "tilewidth")), float64(f.positive(n, "tileheight"))}
	f.infinite = n.has("infinite") && n.value("infinite") != "0"
	f.numberTilesets(n)
	return &Map{
		TileSize:      size,
		Layers:        f.group(n, 0),
		PropertyNames: f.propertyNames,
		NumberedEnums: f.numberedEnums,
		tilesets:      f.sets,
	}
}

// numberTilesets reads the tilesets that give meaning to the file's cells.
func (f *file) numberTilesets(n *node) {
	for c := range n.list("tileset", "tilesets") {
		set := numberedTileset{first: f.positive(c, "firstgid")}
		if source := c.child("source"); source != nil {
			set.Tileset = follow(f, source, "tileset", f.tilesets, func(f *file) *Tileset { return f.tileset(&f.root) })
		} else {
			set.Tileset = f.tileset(c)
		}
		if len(f.sets) == maxFiles {
			f.fail(c, "more than %d tilesets", maxFiles)
		}
		if f.err != nil {
			return
		}
		f.sets = append(f.sets, set)
	}
	slices.SortStableFunc(f.sets, func(a, b numberedTileset) int { return cmp.Compare(a.first, b.first) })
}

// group returns the layers of the map or of a group. Image layers have no shape and are left out.
func (f *file) group(n *node, depth int) []Layer {
	if depth > maxGroups {
		f.fail(n, "groups are nested more than %d deep", maxGroups)
	}
	var layers []Layer
	for c := range cmp.Or(n.child("layers"), n).all() {
		if f.err != nil {
			return nil
		}
		var l Layer
		switch kind := cmp.Or(c.name, c.value("type")); kind {
		case "layer", "tilelayer":
			l.Chunks = f.chunks(c)
		case "objectgroup":
			l.Objects = f.objects(c)
		case "group":
			l.Layers = f.group(c, depth+1)
		case "imagelayer":
			continue
		default:
			if c.name == "" {
				f.fail(c, "unknown layer type %.40q", kind)
			}
			continue
		}
		if f.layers++; f.layers > maxLayers {
			f.fail(c, "more than %d layers", maxLayers)
		}
		l.Label = Label{f.name(c, "name"), f.name(c, "class"), f.properties(c.child("properties"))}
		l.Hidden = hidden(c)
		l.Offset = f.point(c, "offsetx", "offsety")
		layers = append(layers, l)
	}
	return layers
}

func hidden(n *node) bool {
	visible := n.value("visible")
	return visible == "0" || visible == "false"
}

// class returns the class of a tile or an object, which only Tiled 1.9 calls "class".
func (f *file) class(n *node) string { return cmp.Or(f.name(n, "class"), f.name(n, "type")) }
