package client

import (
	"strings"

	"github.com/salvo-sim/salvo/examples/arena/game"
	"github.com/salvo-sim/salvo/layers"
)

// survey tells the page of the walls that netcode has added and removed.
func (c *Client) survey(f *Frame) {
	space := c.world.Space()
	for h, wall := range c.walls {
		if space.Has(h) {
			continue
		}
		delete(c.walls, h)
		middle := game.Place{At: wall.Lo.Lerp(wall.Hi, 0.5), Floor: layers.Floor(wall.Floors[0])}
		f.Broken, f.Cues = append(f.Broken, wall.ID), append(f.Cues, Cue{Type: "break", Place: middle, Material: wall.Material})
	}
	for h := range space.All() {
		if _, known := c.walls[h]; known {
			continue
		}
		collider, err := space.Collider(h)
		if err != nil || collider.Body {
			continue
		}
		shape := collider.Shape.Translate(collider.Position)
		wall := Wall{
			ID: h.String(), Points: shape.AppendPoints(nil), Radius: shape.Radius(),
			Material: strings.ToLower(collider.Material), Link: collider.Link, ToFloor: collider.ToFloor,
		}
		wall.Lo, wall.Hi = shape.Bounds()
		for floor := range collider.Mask.Floors() {
			wall.Floors = append(wall.Floors, int(floor))
		}
		c.walls[h], f.Built = wall, append(f.Built, wall)
	}
}
