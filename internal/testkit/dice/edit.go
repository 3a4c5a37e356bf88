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
	if c.Position.Len() > d.Size/2 { // it has drifted, perhaps to the edge of the world
		return e.Teleport(h, spatial.Vec{})
	}
	somewhere := d.Shape(d.Point().Sub(c.Position))
	switch d.IntN(10) {
	case 0:
		if !c.Link {
			_, err = e.Add(spatial.Collider{Shape: somewhere, Mask: d.Mask(), Material: c.Material, ID: d.Uint32N(1000), PartOf: h})
		}
		return err
	case 1, 2:
		return e.Remove(h)
	case 3:
		return e.Teleport(h, d.Offset(0.25))
	case 4:
		return e.Reshape(h, somewhere)
	case 5:
		return e.SetMask(h, d.Mask())
	case 6:
		return e.SetFloor(h, d.Floor())
	}
	return e.Move(h, d.Offset(0.25))
}
