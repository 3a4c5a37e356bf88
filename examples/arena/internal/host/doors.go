package host

import (
	"errors"
	"strings"

	"github.com/salvo-sim/salvo/examples/arena/internal/game"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

const (
	doorReach = 2.5 // metres from its middle, within which a fighter opens it
	doorSwing = 5   // degrees a tick, so that it is open before a walker gets there
)

// A door swings away from whoever comes near, and shuts when all have gone.
type door struct {
	handle       spatial.Handle
	floors       layers.Mask
	middle, leaf spatial.Vec // when it is shut; leaf points away from the hinge
	angle, want  float32
}

// hangDoors makes a door of each collider of that material.
func hangDoors(space *spatial.Space) (doors []door, err error) {
	for h := range space.All() {
		c, err := space.Collider(h)
		if err != nil {
			return nil, err
		}
		if !strings.EqualFold(c.Material, game.Door) || c.Spin != 0 {
			continue
		}
		// A collider turns about its position, so that must be the hinge.
		shape := game.Placed(&c)
		hinge := shape.AppendPoints(nil)[0]
		if err := errors.Join(space.Reshape(h, shape.Translate(hinge.Scale(-1))), space.Teleport(h, hinge)); err != nil {
			return nil, err
		}
		lo, hi := shape.Bounds()
		middle := lo.Lerp(hi, 0.5)
		doors = append(doors, door{handle: h, floors: c.Mask & layers.AllFloors, middle: middle, leaf: middle.Sub(hinge)})
	}
	return doors, nil
}

// swing turns the door for one tick. Netcode sends each turn to the clients that are near.
func (d *door) swing(space *spatial.Space, fighters []game.Fighter) error {
	d.want = d.wantedAngle(fighters)
	if d.angle == d.want {
		return nil
	}
	d.angle += min(max(d.want-d.angle, -doorSwing), doorSwing)
	return space.Turn(d.handle, d.angle)
}

func (d *door) wantedAngle(fighters []game.Fighter) float32 {
	for _, f := range fighters {
		offset := f.At.Sub(d.middle)
		switch {
		case d.floors&layers.On(f.Floor) == 0 || offset.Len() > doorReach:
		case d.want != 0: // it does not swing back at someone who has walked through
			return d.want
		case offset.Dot(d.leaf.Rotate(90)) > 0:
			return -90
		default:
			return 90
		}
	}
	return 0
}
