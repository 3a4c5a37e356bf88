package picture

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/salvo-sim/salvo/internal/tools/outline"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/level"
	"github.com/salvo-sim/salvo/spatial"
)

// A Map is a level seen from above, a floor to a panel. With neither Paths nor
// Heat it shows the spawn points.
type Map struct {
	Title string
	Level *level.Level
	Paths []Path // if there are any, the map shows only where they go
	Heat  *Heat
	// Seconds is how far to draw the track of a moving collider. Zero means 1.
	Seconds float32
}

const (
	margin    vg.Length = 14
	panelTrim vg.Length = 32 // about what a panel's title and axes take, each way
)

// WritePNG draws the map.
func (m *Map) WritePNG(w io.Writer) error {
	floors, view := m.extent()
	s := sheet{Map: m, materials: materialHues(m.Level.Colliders, floors)}
	keys := s.keys(floors)
	header := margin + 8 + keyHeight*vg.Length(len(flow(keys)))
	if m.Title != "" {
		header += 24
	}

	panels := slices.Collect(floors.Floors())
	tiles := draw.Tiles{Cols: 1, PadX: margin, PadY: margin, PadLeft: margin, PadRight: margin, PadTop: header, PadBottom: margin}
	for tiles.Cols*tiles.Cols < len(panels) {
		tiles.Cols++
	}
	aspect := min(max(view.Size().Y/view.Size().X, 0.3), 1.2)
	if aspect < 0.8 && tiles.Cols > 2 {
		tiles.Cols--
	}
	tiles.Rows = (len(panels) + tiles.Cols - 1) / tiles.Cols
	width := (pageWidth-margin)/vg.Length(tiles.Cols) - margin
	height := min((width-panelTrim)*vg.Length(aspect), 700) + panelTrim

	return writePNG(w, header+(height+margin)*vg.Length(tiles.Rows), func(c draw.Canvas) {
		top := c.Max.Y - margin
		if m.Title != "" {
			c.FillText(ink.text(15), vg.Point{X: margin, Y: top - 7}, m.Title)
			top -= 24
		}
		drawKeys(c, top, keys)
		for i, floor := range panels {
			if len(m.Paths) == 0 {
				view = m.bounds(layers.On(floor))
			}
			s.drawPanel(tiles.At(c, i%tiles.Cols, i/tiles.Cols), floor, view)
		}
	})
}

// bounds returns the box around what is on the given floors, with a margin.
func (m *Map) bounds(floors layers.Mask) outline.Box {
	box := outline.Bounds(m.Level.Colliders, floors)
	for _, s := range m.Level.Spawns {
		if layers.On(s.Floor)&floors != 0 {
			box = box.With(s.Position)
		}
	}
	return box.Grow(max(box.Longest()/40, 0.5))
}

// extent returns the floors to draw, and the part of them.
func (m *Map) extent() (floors layers.Mask, view outline.Box) {
	view = m.bounds(layers.AllFloors)
	if len(m.Paths) == 0 {
		floors = outline.Floors(m.Level.Colliders)
		for _, s := range m.Level.Spawns {
			floors |= layers.On(s.Floor)
		}
		return cmp.Or(floors, layers.On(0)), view
	}
	// A miss may fly on for kilometres, so paths count only near the level.
	for _, p := range m.Paths {
		view = view.With(p.Points[0].At)
	}
	near := view.Grow(max(view.Longest()/8, 2))
	view = outline.Box{}
	for _, path := range m.Paths {
		for i, p := range path.Points {
			floors |= layers.On(p.Floor)
			if i == 0 || near.Clamp(p.At) == p.At {
				view = view.With(p.At)
			} else if from := path.Points[i-1].At; near.Clamp(from) == from {
				view = view.With(leaving(near, from, p.At))
			}
		}
	}
	return floors, view.Grow(max(view.Longest()/8, 1))
}

// leaving returns where the line from inside a box to outside it crosses the edge.
func leaving(b outline.Box, inside, outside spatial.Vec) spatial.Vec {
	t, whole, allowed := float32(1), outside.Sub(inside), b.Clamp(outside).Sub(inside)
	if whole.X != 0 {
		t = min(t, allowed.X/whole.X)
	}
	if whole.Y != 0 {
		t = min(t, allowed.Y/whole.Y)
	}
	return inside.Lerp(outside, t)
}

// A sheet is a map being drawn.
type sheet struct {
	*Map
	materials []material
}

func (s *sheet) drawPanel(c draw.Canvas, floor layers.Floor, view outline.Box) {
	p := newPlot(fmt.Sprintf("Floor %d", floor))
	if tiled := s.Level.Origins != nil; tiled {
		p.Y.Scale = plot.InvertedScale{Normalizer: plot.LinearScale{}}
	}
	// Both axes get one scale. The room for the data depends on the axes'
	// labels, which depend on the scale, so it takes a few goes to settle.
	centre, size := view.Lo.Lerp(view.Hi, 0.5), view.Size()
	halfX, halfY := float64(size.X/2), float64(size.Y/2)
	for range 3 {
		p.X.Min, p.X.Max = float64(centre.X)-halfX, float64(centre.X)+halfX
		p.Y.Min, p.Y.Max = float64(centre.Y)-halfY, float64(centre.Y)+halfY
		room := p.DataCanvas(c).Size()
		scale := max(float64(size.X)/float64(room.X), float64(size.Y)/float64(room.Y))
		halfX, halfY = scale*float64(room.X)/2, scale*float64(room.Y)/2
	}
	p.Add(floorPlan{s, floor})
	p.Draw(c)
}

// A floorPlan is the content of one panel.
type floorPlan struct {
	*sheet
	floor layers.Floor
}

// Plot makes a floorPlan a [plot.Plotter].
func (f floorPlan) Plot(c draw.Canvas, p *plot.Plot) {
	c.SetColor(paper)
	c.Fill(c.Path())
	x, y := p.Transforms(&c)
	pen := pen{c, func(v spatial.Vec) vg.Point { return vg.Point{X: x(float64(v.X)), Y: y(float64(v.Y))} }}
	// What lets shots pass goes underneath.
	for _, solid := range []bool{false, true} {
		for i := range f.Level.Colliders {
			if c := &f.Level.Colliders[i]; c.Mask&layers.On(f.floor) != 0 && stopsShots(c) == solid {
				f.drawCollider(pen, c)
			}
		}
	}
	switch {
	case f.Heat != nil:
		f.Heat.draw(pen, f.floor)
	case len(f.Paths) > 0:
		drawPaths(pen, f.Paths, f.floor)
	default:
		for _, s := range f.Level.Spawns {
			if s.Floor == f.floor {
				pen.DrawGlyph(spawnGlyph(len(f.Level.Spawns)), pen.at(s.Position))
			}
		}
	}
}

func spawnGlyph(spawns int) draw.GlyphStyle {
	g := draw.GlyphStyle{Color: green, Radius: 3, Shape: draw.CircleGlyph{}}
	if spawns > 100 {
		g.Radius = 0.8
	}
	return g
}

// A pen draws within a panel, in the level's coordinates.
type pen struct {
	draw.Canvas
	at func(spatial.Vec) vg.Point
}

func (p pen) points(line []spatial.Vec) []vg.Point {
	points := make([]vg.Point, len(line))
	for i, v := range line {
		points[i] = p.at(v)
	}
	return points
}

func (p pen) stroke(style draw.LineStyle, line ...spatial.Vec) {
	p.StrokeLines(style, p.ClipLinesXY(p.points(line))...)
}
