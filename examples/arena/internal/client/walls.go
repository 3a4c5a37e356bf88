package client

import (
	"strings"

	"github.com/salvo-sim/salvo/examples/arena/internal/game"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// build tells the page of a wall, unless that is gone already.
func (c *Client) build(f *Frame, h spatial.Handle) {
	collider, err := c.world.Space().Collider(h)
	if err != nil || collider.Body {
		return
	}
	shape := game.Placed(&collider)
	wall := Wall{
		ID: h.String(), Points: shape.AppendPoints(nil), Radius: shape.Radius(),
		Material: strings.ToLower(collider.Material), Link: collider.Link, ToFloor: collider.ToFloor,
		Top: collider.Top, Sensor: collider.Sensor,
	}
	wall.Moves = wall.Material == game.Door || collider.Spin != 0
	wall.Lo, wall.Hi = shape.Bounds()
	for floor := range collider.Mask.Floors() {
		wall.Floors = append(wall.Floors, int(floor))
	}
	c.walls[h], f.Built = wall, append(f.Built, wall)
}

// demolish tells the page that a wall has gone, if it knows of that one.
func (c *Client) demolish(f *Frame, h spatial.Handle) {
	wall, known := c.walls[h]
	if !known {
		return
	}
	delete(c.walls, h)
	f.Broken = append(f.Broken, wall.ID)
	if wall.Moves {
		return
	}
	middle := game.Place{At: wall.Lo.Lerp(wall.Hi, 0.5), Floor: layers.Floor(wall.Floors[0])}
	f.Cues = append(f.Cues, Cue{Type: "break", Place: middle, Material: wall.Material})
}
