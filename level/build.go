package level

import (
	"fmt"
	"slices"

	"github.com/salvo-sim/salvo/internal/load/tiled"
	"github.com/salvo-sim/salvo/spatial"
)

// A builder is the second pass over a map. It presses the survey's stamps into a level.
type builder struct {
	Level
	scale      float64
	points     []spatial.Vec // scratch
	firstTaken int           // of the current layer
}

func (s *survey) build(scale float32) (*Level, error) {
	b := builder{scale: float64(scale)}
	b.Layers = s.names
	b.Skipped = s.skipped
	b.Colliders = make([]spatial.Collider, 0, s.total.colliders)
	b.Origins = make([]Origin, 0, s.total.colliders)
	for _, p := range s.plans {
		b.firstTaken = len(b.Taken)
		for at, cell := range cells(p.layer) {
			bottomLeft := tiled.Point{X: float64(at.column), Y: float64(at.row + 1)}.Times(s.m.TileSize)
			from := Origin{Layer: p.path, Column: at.column, Row: at.row}
			if err := b.press(p.tiles[cell], bottomLeft, from); err != nil {
				return nil, p.errorAt(nil, at, err)
			}
		}
		for _, st := range p.objects {
			if err := b.press(st, st.object.Position, Origin{Layer: p.path, Object: st.object.ID}); err != nil {
				return nil, p.errorAt(st.object, square{}, err)
			}
		}
	}
	return new(b.Level), nil
}

func (b *builder) press(st *stamp, anchor tiled.Point, from Origin) error {
	// The first sum is exact at a tile's edges, so neighbours go through the
	// rest with the same number, and come out with the same bits.
	place := func(p tiled.Point) spatial.Vec {
		p = anchor.Add(p).Add(st.offset)
		return spatial.V(float32(p.X*b.scale), float32(p.Y*b.scale))
	}
	for floor := range st.spawnFloors.Floors() {
		at := place(st.spawn)
		if err := at.Validate(); err != nil {
			return fmt.Errorf("at scale %g, spawn point %w", float32(b.scale), err)
		}
		b.Spawns = append(b.Spawns, Spawn{at, floor})
	}
	for i := range st.pieces {
		p := &st.pieces[i]
		b.points = b.points[:0]
		for _, point := range p.Points {
			b.points = append(b.points, place(point))
		}
		from.Name, from.Class = p.name, p.class
		for n := range p.colliders() {
			if err := b.add(b.shape(p, n), place(tiled.Point{}), &p.Verdict, from); err != nil {
				return err
			}
		}
		b.credit(Taken{p.reason, from.Layer, p.colliders()})
	}
	return nil
}

// shape returns the nth shape of a piece whose points have been placed.
func (b *builder) shape(p *piece, n int) spatial.Shape {
	switch radius := float32(p.Radius * b.scale); p.Kind {
	case tiled.Polyline:
		return spatial.Segment(b.points[n], b.points[n+1])
	case tiled.Ellipse:
		return spatial.Circle(b.points[0], radius)
	case tiled.Capsule:
		return spatial.Capsule(b.points[0], b.points[1], radius)
	default:
		return spatial.Polygon(b.points...)
	}
}

func (b *builder) add(shape spatial.Shape, pivot spatial.Vec, v *Verdict, from Origin) error {
	c := spatial.Collider{
		Shape:    shape,
		Mask:     v.Mask,
		Material: v.Material,
		ID:       uint32(len(b.Colliders) + 1),
		Link:     v.Link,
		ToFloor:  v.ToFloor,
		Sensor:   v.Sensor,
		Top:      v.Top,
	}
	if v.Spin != 0 {
		spinAbout(&c, pivot, v.Spin)
	}
	if err := c.Validate(); err != nil {
		return fmt.Errorf("at scale %g, %w", float32(b.scale), err)
	}
	b.Colliders, b.Origins = append(b.Colliders, c), append(b.Origins, from)
	return nil
}

func (b *builder) credit(t Taken) {
	ofLayer := b.Taken[b.firstTaken:]
	if i := slices.IndexFunc(ofLayer, func(u Taken) bool { return u.Rule == t.Rule }); i >= 0 {
		ofLayer[i].Count += t.Count
	} else {
		b.Taken = append(b.Taken, t)
	}
}
