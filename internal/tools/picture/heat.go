package picture

import (
	"fmt"
	"math"

	"gonum.org/v1/plot/vg/draw"

	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/level"
	"github.com/salvo-sim/salvo/spatial"
)

const heatCells = 192 // along each side

// A Heat counts hits on a grid over each floor of a level.
type Heat struct {
	origin spatial.Vec
	cell   float32
	floors [layers.Floors]*[heatCells * heatCells]heatCell
	most   float64
}

// A heatCell is drawn at the mean of its hits, which keeps it on their wall.
type heatCell struct{ hits, x, y float64 }

// NewHeat returns an empty count for the level.
func NewHeat(l *level.Level) *Heat {
	view := (&Map{Level: l}).bounds(layers.AllFloors)
	return &Heat{origin: view.Lo, cell: view.Longest() / heatCells}
}

// Add counts a hit, unless it is outside the level.
func (h *Heat) Add(floor layers.Floor, at spatial.Vec) {
	p := at.Sub(h.origin).Scale(1 / h.cell)
	if !(min(p.X, p.Y) >= 0 && max(p.X, p.Y) < heatCells) {
		return
	}
	if h.floors[floor] == nil {
		h.floors[floor] = new([heatCells * heatCells]heatCell)
	}
	c := &h.floors[floor][int(p.Y)*heatCells+int(p.X)]
	*c = heatCell{c.hits + 1, c.x + float64(at.X), c.y + float64(at.Y)}
	h.most = max(h.most, c.hits)
}

const heatBands = 4

// least returns the fewest hits in a band. Bands grow by a constant factor.
func (h *Heat) least(band int) float64 {
	return math.Pow(max(math.Ceil(math.Pow(h.most+1, 1.0/heatBands)), 2), float64(band))
}

func heatGlyph(band int) draw.GlyphStyle {
	return [heatBands]draw.GlyphStyle{
		{Color: yellow, Radius: 1.3, Shape: draw.CircleGlyph{}},
		{Color: orange, Radius: 1.7, Shape: draw.CircleGlyph{}},
		{Color: red, Radius: 2.2, Shape: draw.CircleGlyph{}},
		{Color: plum, Radius: 2.8, Shape: draw.CircleGlyph{}},
	}[band]
}

func (h *Heat) keys() (keys []key) {
	for band := 0; band < heatBands && h.least(band) <= h.most; band++ {
		glyph := heatGlyph(band)
		glyph.Radius *= 1.5
		keys = append(keys, key{label: fmt.Sprintf("%.0f+ hits", h.least(band)), glyph: glyph})
	}
	return keys
}

func (h *Heat) draw(p pen, floor layers.Floor) {
	if h.floors[floor] == nil {
		return
	}
	for band := range heatBands {
		least, beyond := h.least(band), h.least(band+1)
		for _, c := range h.floors[floor] {
			if c.hits >= least && c.hits < beyond {
				p.DrawGlyph(heatGlyph(band), p.at(spatial.V(float32(c.x/c.hits), float32(c.y/c.hits))))
			}
		}
	}
}
