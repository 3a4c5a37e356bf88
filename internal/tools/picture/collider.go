package picture

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/salvo-sim/salvo/internal/tools/outline"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

type material struct {
	name string
	hue  hue
}

func materialOf(c *spatial.Collider) string {
	return strings.ToLower(cmp.Or(c.Material, spatial.DefaultMaterial))
}

func stopsShots(c *spatial.Collider) bool {
	return c.Mask&layers.Projectile != 0 && !c.Link && !c.Sensor
}

// materialHues gives a colour to each material that stops shots on the floors,
// for as long as there are colours that can be told apart.
func materialHues(colliders []spatial.Collider, floors layers.Mask) (found []material) {
	familiar := map[string]hue{"default": slate, "concrete": ink, "wood": brown, "metal": teal, "glass": sky, "flesh": pink}
	spare := []hue{orange, plum, yellow, green, red}
	for i := range colliders {
		c := &colliders[i]
		name := materialOf(c)
		if !stopsShots(c) || c.Mask&floors == 0 || slices.ContainsFunc(found, func(m material) bool { return m.name == name }) {
			continue
		}
		if h, ok := familiar[name]; ok {
			found = append(found, material{name, h})
		} else if len(spare) > 0 {
			found, spare = append(found, material{name, spare[0]}), spare[1:]
		}
	}
	return found
}

// look returns how a collider is drawn, and what the legend calls that.
func (s *sheet) look(c *spatial.Collider) (name string, h hue, width vg.Length) {
	switch {
	case c.Link:
		return "floor link", violet, 0.8
	case c.Sensor:
		return "sensor", blue, 0.8
	case !stopsShots(c):
		return "lets shots pass", mist, 0.5
	case s.Heat != nil: // colour is for the hits
		return "stops shots", slate, 0.5
	}
	width = 0.8
	if len(s.Paths) > 0 || len(s.Level.Colliders) < 500 {
		width = 1.4
	}
	if i := slices.IndexFunc(s.materials, func(m material) bool { return m.name == materialOf(c) }); i >= 0 {
		return s.materials[i].name, s.materials[i].hue, width
	}
	return "other materials", slate, width
}

func (s *sheet) drawCollider(p pen, c *spatial.Collider) {
	_, h, width := s.look(c)
	edge := outline.Of(c, 24)
	line, opacity := h.line(width), uint8(70)
	switch {
	case c.Sensor:
		line, opacity = h.dots(width), 25
	case c.Top > 0:
		line, opacity = h.dashes(width), 25
	}
	if len(edge) > 2 {
		p.FillPolygon(h.alpha(opacity), p.ClipPolygonXY(p.points(edge)))
	}
	p.stroke(line, edge...)
	if c.Spin != 0 && p.Contains(p.at(c.Position)) {
		p.DrawGlyph(pivotGlyph(), p.at(c.Position))
	}

	lo, hi := outline.Placed(c).Bounds()
	centre := lo.Lerp(hi, 0.5)
	if c.Velocity != (spatial.Vec{}) {
		p.stroke(h.dashes(0.8), centre, centre.Add(c.Velocity.Scale(cmp.Or(s.Seconds, 1))))
	}
	size := p.at(hi).Sub(p.at(lo))
	if text := caption(c); text != "" && size.Dot(size) > 24*24 && p.Contains(p.at(centre)) {
		label := h.text(8)
		label.XAlign = draw.XCenter
		p.FillText(label, p.at(centre), text)
	}
}

// caption returns what is written on a collider that has room for it.
func caption(c *spatial.Collider) string {
	switch {
	case c.Link:
		return fmt.Sprintf("to %d", c.ToFloor)
	case c.Sensor && materialOf(c) != spatial.DefaultMaterial:
		return fmt.Sprintf("%.20s", materialOf(c))
	case c.Top > 0:
		return strings.TrimSuffix(fmt.Sprintf("top %.1f", c.Top), ".0")
	}
	return ""
}

func pivotGlyph() draw.GlyphStyle { return draw.GlyphStyle{Color: ink, Radius: 3, Shape: boldGlyph{}} }
