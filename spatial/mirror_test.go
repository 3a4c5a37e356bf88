package spatial_test

import (
	"cmp"
	"maps"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/salvo-sim/salvo/internal/testkit/oracle"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A mirror passes edits on to a space, and keeps its own account of what they do.
type mirror struct {
	space   *spatial.Space
	entries map[spatial.Handle]entry
	past    []oracle.Scene // of each tick that has ended
}

type entry struct {
	spatial.Collider
	whole spatial.Handle
	start vec // of this tick's move
}

func (m *mirror) change(h spatial.Handle, f func(*entry)) {
	e := m.entries[h]
	f(&e)
	m.entries[h] = e
}

func (m *mirror) changeBody(h spatial.Handle, f func(*entry)) {
	for part, e := range m.entries {
		if e.whole == m.entries[h].whole {
			m.change(part, f)
		}
	}
}

func (m *mirror) Add(c spatial.Collider) (spatial.Handle, error) {
	h, err := m.space.Add(c)
	e := entry{c, h, c.Position}
	e.Body = c.Body || c.Velocity != vec{} || c.PartOf != 0
	if whole, ok := m.entries[c.PartOf]; ok {
		e.whole, e.Position, e.start, e.Velocity = whole.whole, whole.Position, whole.start, whole.Velocity
		m.change(e.whole, func(e *entry) { e.Body = true })
	}
	m.entries[h] = e
	return h, err
}

func (m *mirror) Remove(h spatial.Handle) error {
	maps.DeleteFunc(m.entries, func(part spatial.Handle, e entry) bool { return part == h || e.whole == h })
	return m.space.Remove(h)
}

func (m *mirror) Move(h spatial.Handle, to vec) error {
	m.changeBody(h, func(e *entry) { e.Position = to })
	return m.space.Move(h, to)
}

func (m *mirror) Teleport(h spatial.Handle, to vec) error {
	m.changeBody(h, func(e *entry) { e.Position, e.start = to, to })
	return m.space.Teleport(h, to)
}

func (m *mirror) Reshape(h spatial.Handle, shape spatial.Shape) error {
	m.change(h, func(e *entry) { e.Shape = shape })
	return m.space.Reshape(h, shape)
}

func (m *mirror) SetMask(h spatial.Handle, mask layers.Mask) error {
	m.change(h, func(e *entry) { e.Mask = mask })
	return m.space.SetMask(h, mask)
}

func (m *mirror) SetFloor(h spatial.Handle, floor layers.Floor) error {
	m.changeBody(h, func(e *entry) { e.Mask = e.Mask&layers.AllLayers | layers.On(floor) })
	return m.space.SetFloor(h, floor)
}

func (m *mirror) tick() {
	const seconds = 1.0 / 64
	for h := range m.entries {
		m.change(h, func(e *entry) { e.Position = e.Position.Add(e.Velocity.Scale(seconds)) })
	}
	m.past = append(m.past, m.scene())
	for h := range m.entries {
		m.change(h, func(e *entry) { e.start = e.Position })
	}
	m.space.BeginTick(seconds)
	m.space.EndTick()
}

func (m *mirror) scene() (scene oracle.Scene) {
	for h, e := range m.entries {
		scene = append(scene, oracle.Collider{
			Shape: oracle.NewShape(e.Shape, e.Position), Motion: r2.Sub(oracle.Vec(e.Position), oracle.Vec(e.start)),
			Handle: h, Whole: e.whole, Mask: e.Mask, Material: e.Material, User: e.User, ID: e.ID, Body: e.Body, Link: e.Link,
		})
	}
	slices.SortFunc(scene, func(a, b oracle.Collider) int { return cmp.Compare(a.Handle, b.Handle) })
	return scene
}

func handlesOf(scene oracle.Scene) (handles []spatial.Handle) {
	for _, c := range scene {
		handles = append(handles, c.Handle)
	}
	return handles
}
