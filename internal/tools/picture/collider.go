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

func stopsShots(c *spatial.Collider) bool { return c.Mask&layers.Projectile != 0 && !c.Link }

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
	if len(edge) > 2 {
		p.FillPolygon(h.alpha(70), p.ClipPolygonXY(p.points(edge)))
	}
	p.stroke(h.line(width), edge...)

	lo, hi := c.Shape.Bounds()
	centre := lo.Lerp(hi, 0.5).Add(c.Position)
	if c.Velocity != (spatial.Vec{}) {
		p.stroke(h.dashes(0.8), centre, centre.Add(c.Velocity.Scale(cmp.Or(s.Seconds, 1))))
	}
	if size := p.at(hi).Sub(p.at(lo)); c.Link && size.Dot(size) > 24*24 && p.Contains(p.at(centre)) {
		label := violet.text(8)
		label.XAlign = draw.XCenter
		p.FillText(label, p.at(centre), fmt.Sprintf("to %d", c.ToFloor))
	}
}
