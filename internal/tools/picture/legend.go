package picture

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A key is one entry of a legend: a line or a glyph, and what it means.
type key struct {
	label string
	line  draw.LineStyle
	glyph draw.GlyphStyle
}

const (
	keyHeight vg.Length = 16
	keySwatch vg.Length = 14
)

func (k key) width() vg.Length { return keySwatch + 5 + slate.text(9).Width(k.label) + 14 }

// keys returns the legend of what is on the floors.
func (s *sheet) keys(floors layers.Mask) (keys []key) {
	add := func(k key) {
		if !slices.ContainsFunc(keys, func(other key) bool { return other.label == k.label }) {
			keys = append(keys, k)
		}
	}
	for i := range s.Level.Colliders {
		if c := &s.Level.Colliders[i]; c.Mask&floors != 0 {
			name, h, _ := s.look(c)
			line := h.line(2.5)
			if c.Sensor {
				line = h.dots(2.5)
			}
			add(key{label: fmt.Sprintf("%.40s", name), line: line})
			if c.Top > 0 && !c.Sensor {
				add(key{label: "low cover", line: slate.dashes(2.5)})
			}
			if c.Spin != 0 {
				add(key{label: "spins about this point", glyph: pivotGlyph()})
			}
			if c.Velocity != (spatial.Vec{}) {
				add(key{label: "track of a moving body", line: slate.dashes(1)})
			}
		}
	}
	switch {
	case s.Heat != nil:
		return append(keys, s.Heat.keys()...)
	case len(s.Paths) > 0:
		return append(keys, pathKeys(s.Paths)...)
	case len(s.Level.Spawns) > 0:
		add(key{label: "spawn point", glyph: spawnGlyph(1)})
	}
	return keys
}

// flow breaks keys into rows that fit the page.
func flow(keys []key) (rows [][]key) {
	used := pageWidth
	for _, k := range keys {
		if used += k.width(); used > pageWidth-2*margin {
			rows, used = append(rows, nil), k.width()
		}
		rows[len(rows)-1] = append(rows[len(rows)-1], k)
	}
	return rows
}

func drawKeys(c draw.Canvas, top vg.Length, keys []key) {
	for i, row := range flow(keys) {
		x, y := margin, top-keyHeight*vg.Length(i)-5
		for _, k := range row {
			if k.glyph.Shape != nil {
				c.DrawGlyph(k.glyph, vg.Point{X: x + keySwatch/2, Y: y})
			} else {
				c.StrokeLine2(k.line, x, y, x+keySwatch, y)
			}
			c.FillText(slate.text(9), vg.Point{X: x + keySwatch + 5, Y: y}, k.label)
			x += k.width()
		}
	}
}
