package spatial_test

import (
	"cmp"
	"maps"
	"math"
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
	whole      spatial.Handle
	start      vec // of this tick's move
	startAngle float32
	turn       float64 // since then, in degrees
}

// halt starts a new sweep from where the collider is.
func (e *entry) halt() {
	e.start, e.startAngle = e.Position, e.Angle
	e.turn = 0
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
	e := entry{Collider: c, whole: h, start: c.Position, startAngle: c.Angle}
	e.Body = c.Body || c.Velocity != vec{} || c.PartOf != 0
	if whole, ok := m.entries[c.PartOf]; ok {
		e.whole, e.Position, e.start, e.Velocity = whole.whole, whole.Position, whole.start, whole.Velocity
		e.Angle, e.startAngle, e.turn, e.Spin = whole.Angle, whole.startAngle, whole.turn, whole.Spin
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
	m.changeBody(h, func(e *entry) {
		e.Position = to
		e.halt()
	})
	return m.space.Teleport(h, to)
}

func (m *mirror) MoveAll(handles []spatial.Handle, positions []vec) error {
	for i, h := range handles {
		m.changeBody(h, func(e *entry) { e.Position = positions[i] })
	}
	return m.space.MoveAll(handles, positions)
}

func (m *mirror) Turn(h spatial.Handle, degrees float32) error {
	m.changeBody(h, func(e *entry) { e.Angle, e.turn = degrees, math.Remainder(float64(degrees)-float64(e.startAngle), 360) })
	return m.space.Turn(h, degrees)
}

func (m *mirror) SetSpin(h spatial.Handle, spin float32) error {
	m.changeBody(h, func(e *entry) { e.Spin = spin })
	return m.space.SetSpin(h, spin)
}

func (m *mirror) SetTop(h spatial.Handle, top float32) error {
	m.change(h, func(e *entry) { e.Top = top })
	return m.space.SetTop(h, top)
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
		m.change(h, func(e *entry) {
			e.Position = e.Position.Add(e.Velocity.Scale(seconds))
			if turn := float64(e.Spin) * seconds; turn != 0 {
				e.Angle, e.turn = float32(math.Remainder(float64(e.Angle)+turn, 360)), e.turn+turn
			}
		})
	}
	m.past = append(m.past, m.scene())
	for h := range m.entries {
		m.change(h, (*entry).halt)
	}
	m.space.BeginTick(seconds)
	m.space.EndTick()
}

func (m *mirror) scene() (scene oracle.Scene) {
	for h, e := range m.entries {
		c := oracle.NewCollider(h, &e.Collider)
		c.Whole = e.whole
		c.Motion, c.Turn = r2.Sub(oracle.Vec(e.Position), oracle.Vec(e.start)), oracle.Radians(float32(e.turn))
		scene = append(scene, c)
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
