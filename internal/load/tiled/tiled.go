// Package tiled reads orthogonal maps of the Tiled editor, as TMX or JSON, and
// works out where the editor draws their shapes. It does not say what is solid.
//
// Coordinates are pixels, with y down.
package tiled

import (
	"cmp"
	"slices"
)

// Limits on one map, with its tilesets and templates.
const (
	maxBytes    = 32 << 20
	maxFiles    = 4096
	maxNodes    = 1 << 21 // elements and attributes, or JSON values other than tile data
	maxChildren = 1 << 19 // of one node
	maxGroups   = 32      // inside one another
	maxLayers   = 4096
	maxCells    = 1 << 24
	maxObjects  = 1 << 18 // and as many described tiles, and properties
	maxName     = 256     // bytes
	maxPath     = 1024    // bytes
	maxNumber   = 1e9     // so that no product of a few numbers overflows
)

// A Map is a decoded map, with every reference resolved.
type Map struct {
	TileSize Point
	Layers   []Layer

	// These hold the keys of all properties in the map's files, and of those
	// whose value is a number that stands for a name in the project file.
	PropertyNames, NumberedEnums map[string]bool

	tilesets tilesets
}

// Tile returns the tile in a cell of one of m's layers. The cell must not be empty.
func (m *Map) Tile(c Cell) Tile { return m.tilesets.tile(c) }

// A Label is what a designer attaches to a layer, a tile or an object.
type Label struct {
	Name, Class string
	Properties  Properties
}

// A Layer holds tiles, objects or, if it is a group, other layers.
type Layer struct {
	Label
	Hidden  bool
	Offset  Point // from the enclosing group
	Chunks  []Chunk
	Objects []Object
	Layers  []Layer
}

// A Chunk is a rectangle of cells, row by row. A finite layer is one chunk.
type Chunk struct {
	Column, Row, Width int
	Cells              []Cell
}

// A Cell is a tile's number in the map, with flags in its top four bits.
type Cell uint32

const (
	flipX Cell = 1 << (31 - iota)
	flipY
	flipDiagonal
	turnHexagon // means nothing on an orthogonal map
)

// Empty reports whether the cell holds no tile.
func (c Cell) Empty() bool { return c.Number() == 0 }

// Number returns the cell without its flags.
func (c Cell) Number() int { return int(c &^ (flipX | flipY | flipDiagonal | turnHexagon)) }

// A Kind is the sort of shape that an object has.
type Kind uint8

// The kinds of [Object].
const (
	Rectangle Kind = iota
	Ellipse
	Capsule
	Polygon
	Polyline
	Marker // what the editor calls a point
	Text
)

// An Object is a shape or a tile placed freely, with its template applied.
type Object struct {
	Label
	Template Properties // which the object's own override
	ID       int
	Hidden   bool
	Kind     Kind
	Position Point
	Size     Point
	Rotation float64 // degrees clockwise about Position
	Points   []Point // of a polygon or polyline, from Position
	Tile     *Tile   // of a tile object
}

// A Tile is an image of a tileset, as flipped where it is used.
type Tile struct {
	Label
	Tileset *Tileset
	ID      int      // within the tileset
	Missing bool     // the tileset has no tile of this ID
	Shapes  []Object // for collision, from the image's top left corner

	ShapeProperties Properties // of the group that holds the Shapes

	size  Point
	flips Cell
}

// A Tileset is a set of tiles and the way they are drawn.
type Tileset struct {
	Name      string
	tiles     map[int]Tile // those that the file describes
	count     int          // of a sheet's tiles, or -1 if the file does not say
	tileSize  Point
	offset    Point
	anchor    Point // of tile objects, as a fraction of their size
	fitGrid   bool
	keepRatio bool
}

// tilesets is a map's or a template's tilesets, in order of first number.
type tilesets []numberedTileset

type numberedTileset struct {
	*Tileset
	first int
}

func (sets tilesets) covers(c Cell) bool {
	return c.Empty() || len(sets) > 0 && c.Number() >= sets[0].first
}

func (sets tilesets) tile(c Cell) Tile {
	after, _ := slices.BinarySearchFunc(sets, c.Number()+1, func(s numberedTileset, n int) int {
		return cmp.Compare(s.first, n)
	})
	set := sets[after-1]
	id := c.Number() - set.first
	t, ok := set.tiles[id]
	if !ok {
		t = Tile{Tileset: set.Tileset, ID: id, Missing: set.count >= 0 && id >= set.count, size: set.tileSize}
	}
	t.flips = c & (flipX | flipY | flipDiagonal)
	return t
}
