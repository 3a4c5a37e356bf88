package systems

import (
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// reserve gives the tracer's lists room for all but a rare leg or blast. They
// would grow by themselves, but then each new record is an allocation in some
// otherwise steady tick.
func (t *tracer) reserve() {
	const crossings, touches = 512, maxContacts
	t.touches, t.savedTouches = make([]Touch, 0, touches), make([]Touch, 0, touches)
	t.contacts = make([]contact, 0, touches)
	t.crossings = make([]spatial.Crossing, 0, crossings)
	t.victims, t.bodies = make([]victim, 0, crossings), make([]reported, 0, crossings)
	t.blocks = make([]spatial.RayHit, 0, crossings)
	t.sights = spatial.Rays{
		From: make([]spatial.Vec, 0, crossings), To: make([]spatial.Vec, 0, crossings), Floor: make([]layers.Floor, 0, crossings),
		Ignore: make([]spatial.Handle, 0, crossings), During: make([]spatial.Window, 0, crossings),
	}
}
