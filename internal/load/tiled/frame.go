package tiled

import (
	"math"

	"github.com/salvo-sim/salvo/internal/detmath"
)

// A Point is a position, a displacement or a size.
type Point struct{ X, Y float64 }

// Add returns p + q.
func (p Point) Add(q Point) Point { return Point{p.X + q.X, p.Y + q.Y} }

// Times multiplies p by q, axis by axis.
func (p Point) Times(q Point) Point { return Point{float64(p.X * q.X), float64(p.Y * q.Y)} }

func (p Point) sub(q Point) Point  { return Point{p.X - q.X, p.Y - q.Y} }
func (p Point) over(q Point) Point { return Point{p.X / q.X, p.Y / q.Y} }
func (p Point) abs() Point         { return Point{math.Abs(p.X), math.Abs(p.Y)} }
func (p Point) half() Point        { return p.Times(Point{0.5, 0.5}) }

// A rotation is a sine and a cosine.
type rotation struct{ sin, cos float64 }

func degrees(angle float64) rotation {
	sin, cos := detmath.Sincos(math.Mod(angle, 360) / 360)
	return rotation{sin, cos}
}

func (r rotation) apply(p Point) Point {
	return Point{float64(p.X*r.cos) - float64(p.Y*r.sin), float64(p.X*r.sin) + float64(p.Y*r.cos)}
}

// A Frame says where a tile's image is drawn, from the point it is anchored at.
//
// It is kept as steps, not as a matrix, so that the image's edges land exactly
// on the edges of its box.
type Frame struct {
	tile   *Tile
	box    Point // the size asked for
	drawn  Point // the size of the image, centred in the box
	anchor Point // within the box
	turn   rotation
}

// Frame returns the frame of a tile object, from its Position. If o is nil, it
// returns that of a tile in a layer, from its cell's bottom left corner.
func (m *Map) Frame(t *Tile, o *Object) Frame {
	box, anchor, angle := t.size, Point{0, 1}, 0.0
	switch {
	case o != nil:
		box, anchor, angle = o.Size, t.Tileset.anchor, o.Rotation
	case t.Tileset.fitGrid:
		box = m.TileSize
	}
	f := Frame{tile: t, box: box, drawn: box, anchor: anchor.Times(box), turn: degrees(angle)}
	if t.Tileset.keepRatio {
		if scale := box.over(t.size); scale.X < scale.Y {
			f.drawn.Y = t.size.Y * box.X / t.size.X
		} else {
			f.drawn.X = t.size.X * box.Y / t.size.Y
		}
	}
	return f
}

// Offset returns the tileset's drawing offset, which the frame's figures leave
// out. Added last, it cannot part the edges of neighbouring tiles by rounding.
func (f Frame) Offset() Point { return f.turn.apply(f.resize(f.tile.Tileset.offset)) }

// Image returns the outline of the whole tile.
func (f Frame) Image() Figure { return f.Figure(&Object{Size: f.tile.size}) }

// Figure returns one of the tile's collision shapes.
func (f Frame) Figure(shape *Object) Figure {
	figure := shape.figure(f.resize(Point{1, 1}).abs())
	for i, p := range figure.Points {
		figure.Points[i] = f.place(p.Add(shape.Position))
	}
	return figure
}

func (f Frame) resize(p Point) Point { return p.Times(f.drawn).over(f.tile.size) }

func (f Frame) place(p Point) Point {
	p = f.resize(p).Add(f.box.sub(f.drawn).half())
	box := f.box
	if f.tile.flips&flipDiagonal != 0 {
		p, box = Point{p.Y, p.X}, Point{box.Y, box.X}
	}
	if f.tile.flips&flipX != 0 {
		p.X = box.X - p.X
	}
	if f.tile.flips&flipY != 0 {
		p.Y = box.Y - p.Y
	}
	p.Y += f.box.Y - box.Y // a box whose sides were swapped keeps its bottom left corner
	return f.turn.apply(p.sub(f.anchor))
}
