package dice

import (
	"slices"

	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// An Editor is a [spatial.Space], or something that passes edits on to one.
type Editor interface {
	Add(spatial.Collider) (spatial.Handle, error)
	Remove(spatial.Handle) error
	Move(spatial.Handle, spatial.Vec) error
	Teleport(spatial.Handle, spatial.Vec) error
	Reshape(spatial.Handle, spatial.Shape) error
	SetMask(spatial.Handle, layers.Mask) error
	SetFloor(spatial.Handle, layers.Floor) error
	MoveAll([]spatial.Handle, []spatial.Vec) error
	Turn(spatial.Handle, float32) error
	SetSpin(spatial.Handle, float32) error
	SetTop(spatial.Handle, float32) error
}

// Edit makes one valid edit to s, through e.
func (d *Dice) Edit(s *spatial.Space, e Editor) error {
	handles := slices.Collect(s.All())
	if len(handles) == 0 || d.OneIn(5) {
		_, err := e.Add(d.Collider())
		return err
	}
	h := Pick(d, handles...)
	c, err := s.Collider(h)
	if err != nil {
		return err
	}
	if d.strayed(&c) {
		return e.Teleport(h, d.home())
	}
	if d.Extras && d.OneIn(2) {
		return d.editExtras(s, e, h, &c)
	}
	somewhere := d.Shape(d.Point().Sub(c.Position))
	if d.Extras {
		somewhere = d.hinged()
	}
	switch d.IntN(10) {
	case 0:
		if !c.Link {
			part := spatial.Collider{Shape: somewhere, Mask: d.Mask(), Material: c.Material, ID: d.Uint32N(1000), PartOf: h}
			if d.Extras {
				part.Top, part.Sensor = d.Top(), d.OneIn(3)
			}
			_, err = e.Add(part)
		}
		return err
	case 1, 2:
		return e.Remove(h)
	case 3:
		return e.Teleport(h, d.step(&c))
	case 4:
		return e.Reshape(h, somewhere)
	case 5:
		return e.SetMask(h, d.Mask())
	case 6:
		return e.SetFloor(h, d.Floor())
	}
	return e.Move(h, d.step(&c))
}

func (d *Dice) editExtras(s *spatial.Space, e Editor, h spatial.Handle, c *spatial.Collider) error {
	switch d.IntN(6) {
	case 0:
		return e.SetTop(h, d.Top())
	case 1:
		return e.SetSpin(h, d.Sometimes(2, d.Spin()))
	case 2:
		var handles []spatial.Handle
		var positions []spatial.Vec
		for other := range s.All() {
			if c, err := s.Collider(other); err == nil && !d.strayed(&c) && d.OneIn(8) {
				handles, positions = append(handles, other), append(positions, d.step(&c))
			}
		}
		return e.MoveAll(handles, positions)
	}
	// Half a turn has no shorter way.
	return e.Turn(h, c.Angle+d.Angle()/Pick[float32](d, 3, 7, 61))
}

// home returns a Position at which any collider of the dice's is in the square.
func (d *Dice) home() spatial.Vec {
	if d.Extras {
		return d.Centre
	}
	return spatial.Vec{}
}

// strayed reports whether a collider has drifted so far that it may be at the edge of the world.
func (d *Dice) strayed(c *spatial.Collider) bool {
	off := c.Position.Sub(d.home())
	if d.Extras {
		return max(off.X, -off.X, off.Y, -off.Y) > d.Size
	}
	return off.Len() > d.Size/2
}

// step returns a new Position for a collider.
func (d *Dice) step(c *spatial.Collider) spatial.Vec {
	if d.Extras {
		return c.Position.Add(d.Offset(0.25))
	}
	return d.Offset(0.25)
}
