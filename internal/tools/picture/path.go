package picture

import (
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A Path is the flight of one shot. It has at least one point.
type Path struct {
	Label  string // may be empty
	Points []Point
}

// A Point is a place on a path, and the floor on which the path goes on from it.
type Point struct {
	At    spatial.Vec
	Floor layers.Floor
	Mark  Mark
}

// A Mark says what happened at a point.
type Mark int

// The marks, with the later drawn over the earlier.
const (
	Unmarked Mark = iota
	Exploded
	Fired
	Exited
	Entered
	Bounced
	ChangedFloor
	Landed
	Stopped
	Ended
	marks
)

func (m Mark) key() key {
	glyph := func(label string, h hue, radius vg.Length, shape draw.GlyphDrawer) key {
		return key{label: label, glyph: draw.GlyphStyle{Color: h, Radius: radius, Shape: shape}}
	}
	return [marks]key{
		Exploded:     glyph("blast", yellow, 6, draw.CircleGlyph{}),
		Fired:        glyph("fired", blue, 3, draw.CircleGlyph{}),
		Exited:       glyph("exit", green, 3.2, boldGlyph{}),
		Entered:      glyph("entry", orange, 2.6, draw.CircleGlyph{}),
		Bounced:      glyph("bounce", teal, 4, draw.PyramidGlyph{}),
		ChangedFloor: glyph("change of floor", violet, 3.2, draw.BoxGlyph{}),
		Landed:       glyph("landing", brown, 3.2, draw.BoxGlyph{}),
		Stopped:      glyph("stopped", red, 3.2, boldGlyph{cross: true}),
		Ended:        glyph("ended in flight", slate, 3.2, boldGlyph{cross: true}),
	}[m]
}

// A boldGlyph is a ring or a cross. Those of package draw are hairlines.
type boldGlyph struct{ cross bool }

// DrawGlyph makes a boldGlyph a [draw.GlyphDrawer].
func (g boldGlyph) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	line, r := draw.LineStyle{Color: style.Color, Width: 1.5}, style.Radius
	if g.cross {
		c.StrokeLine2(line, at.X-r, at.Y-r, at.X+r, at.Y+r)
		c.StrokeLine2(line, at.X-r, at.Y+r, at.X+r, at.Y-r)
		return
	}
	var ring vg.Path
	ring.Move(vg.Point{X: at.X + r, Y: at.Y})
	ring.Arc(at, r, 0, 2*math.Pi)
	c.SetLineStyle(line)
	c.Stroke(ring)
}

func pathKeys(paths []Path) []key {
	keys := []key{{label: "path", line: blue.line(1)}}
	for mark := Unmarked + 1; mark < marks; mark++ {
		has := func(path Path) bool {
			return slices.ContainsFunc(path.Points, func(p Point) bool { return p.Mark == mark })
		}
		if slices.ContainsFunc(paths, has) {
			keys = append(keys, mark.key())
		}
	}
	return keys
}

// mostLabels is the number of paths beyond which labels would hide them.
const mostLabels = 40

func drawPaths(p pen, paths []Path, floor layers.Floor) {
	var marked [marks][]vg.Point
	for _, path := range paths {
		var line []spatial.Vec
		for _, point := range path.Points {
			if line == nil && point.Floor != floor {
				continue
			}
			line, marked[point.Mark] = append(line, point.At), append(marked[point.Mark], p.at(point.At))
			if point.Floor != floor {
				p.stroke(blue.line(1), line...)
				line = nil
			}
		}
		p.stroke(blue.line(1), line...)
	}
	for mark := Unmarked + 1; mark < marks; mark++ {
		for _, at := range marked[mark] {
			p.DrawGlyph(mark.key().glyph, at)
		}
	}
	labelled := slices.DeleteFunc(slices.Clone(paths), func(path Path) bool { return path.Label == "" })
	if len(labelled) <= mostLabels {
		drawLabels(p, labelled, floor)
	}
}

// drawLabels names each path a little way along it, so that shots fired from
// one place can be told apart.
func drawLabels(p pen, paths []Path, floor layers.Floor) {
	style := blue.text(9)
	style.XAlign = draw.XCenter
	for _, path := range paths {
		if path.Points[0].Floor != floor {
			continue
		}
		at := p.at(path.Points[0].At)
		if len(path.Points) > 1 {
			along := p.at(path.Points[1].At).Sub(at)
			if length := vg.Length(math.Sqrt(float64(along.Dot(along)))); length > 0 {
				at = at.Add(along.Scale(20 / length))
			}
		}
		if half := style.Width(path.Label)/2 + 2; p.Contains(at) {
			p.SetColor(white.alpha(230))
			p.Fill(vg.Rectangle{Min: at.Sub(vg.Point{X: half, Y: 6}), Max: at.Add(vg.Point{X: half, Y: 5})}.Path())
			p.FillText(style, at, path.Label)
		}
	}
}
