package tiled

import (
	"cmp"
	"strconv"
)

func (f *file) tileset(n *node) *Tileset {
	set := &Tileset{
		Name:      f.name(n, "name"),
		tiles:     map[int]Tile{},
		count:     -1,
		tileSize:  Point{1, 1},
		offset:    f.point(n.child("tileoffset"), "x", "y"),
		anchor:    f.anchor(n),
		fitGrid:   n.value("tilerendersize") == "grid",
		keepRatio: n.value("fillmode") == "preserve-aspect-fit",
	}
	if n.has("tilecount") {
		set.count = f.integer(n, "tilecount")
	}
	// An empty collection of images may give its tile size as zero.
	if set.count != 0 || n.has("image") {
		set.tileSize = Point{float64(f.positive(n, "tilewidth")), float64(f.positive(n, "tileheight"))}
	}

	isometric := n.child("grid").value("orientation") == "isometric"
	for c := range n.list("tile", "tiles") {
		t := f.tile(c, set)
		if isometric && len(t.Shapes) > 0 {
			f.fail(c, "collision shapes on an isometric grid are not supported")
		}
		if f.err != nil {
			return set
		}
		set.tiles[t.ID] = t
	}
	// Before Tiled 1.2, JSON kept the tiles' properties apart.
	for c := range n.child("tileproperties").all() {
		id := f.tileID(c)
		t := set.tiles[id]
		t.Tileset, t.ID, t.size, t.Properties = set, id, cmp.Or(t.size, set.tileSize), f.properties(c)
		if f.countTile(c); f.err != nil {
			return set
		}
		set.tiles[id] = t
	}
	return set
}

func (f *file) tile(n *node, set *Tileset) Tile {
	f.countTile(n)
	// In a collection, a tile is as large as its image, or the part of it that it shows.
	part := f.point(n, "width", "height")
	image := cmp.Or(f.point(n.child("image"), "width", "height"), f.point(n, "imagewidth", "imageheight"))
	size := cmp.Or(part, image, set.tileSize)
	if size.X < 1 || size.Y < 1 {
		f.fail(n, "tile size %g by %g is less than a pixel", size.X, size.Y)
	}
	return Tile{
		Label:   Label{Class: f.class(n), Properties: f.properties(n.child("properties"))},
		Tileset: set,
		ID:      f.tileID(n),
		Shapes:  f.objects(n.child("objectgroup")),
		size:    size,

		ShapeProperties: f.properties(n.child("objectgroup").child("properties")),
	}
}

func (f *file) countTile(n *node) {
	if f.tiles++; f.tiles > maxObjects {
		f.fail(n, "tilesets describe more than %d tiles", maxObjects)
	}
}

// tileID returns a tile's id, which JSON before Tiled 1.2 wrote as its key.
func (f *file) tileID(n *node) int {
	if id, err := strconv.ParseInt(n.name, 10, 32); err == nil {
		return int(id)
	}
	return f.integer(n, "id")
}

func (f *file) anchor(n *node) Point {
	switch alignment := n.value("objectalignment"); alignment {
	case "topleft":
		return Point{0, 0}
	case "top":
		return Point{0.5, 0}
	case "topright":
		return Point{1, 0}
	case "left":
		return Point{0, 0.5}
	case "center":
		return Point{0.5, 0.5}
	case "right":
		return Point{1, 0.5}
	case "", "unspecified", "bottomleft":
		return Point{0, 1}
	case "bottom":
		return Point{0.5, 1}
	case "bottomright":
		return Point{1, 1}
	default:
		f.fail(n, "unknown objectalignment %.40q", alignment)
		return Point{}
	}
}
