package systems

import (
	"slices"

	"github.com/salvo-sim/salvo/internal/collision"
	"github.com/salvo-sim/salvo/spatial"
)

// A passage is the memory of a body or a moving collider that a projectile has come out of.
// A flight keeps these apart from its stays, oldest first, since they bear on no leg that misses that whole.
type passage struct {
	whole spatial.Handle
	rehit float32 // as in a Touch
}

func (f *flight) addPassage(whole spatial.Handle, rehit float32) {
	f.w.passages.makeRoom(&f.passages)
	f.passages = append(f.passages, passage{whole, rehit})
}

// hasBeenThrough reports whether the projectile remembers a whole at all.
func (f *flight) hasBeenThrough(whole collision.Handle) bool {
	return slices.ContainsFunc(f.passages, func(p passage) bool { return p.whole == spatial.Handle(whole) })
}

// spares reports whether it remembers one that it may not yet hit again.
func (f *flight) spares(whole collision.Handle) bool {
	return slices.ContainsFunc(f.passages, func(p passage) bool {
		return p.whole == spatial.Handle(whole) && (p.rehit == 0 || f.now < p.rehit)
	})
}

// reenter turns the memory of a body into a stay in it that costs and reports nothing.
func (f *flight) reenter(c *collision.Crossing) {
	whole, rehit := spatial.Handle(c.Whole), float32(0)
	f.passages = slices.DeleteFunc(f.passages, func(p passage) bool {
		if p.whole == whole {
			rehit = max(rehit, p.rehit)
		}
		return p.whole == whole
	})
	s := f.addStay(c)
	s.Flags, s.Rehit = free, rehit
	s.Whole, s.Solid = whole, false
}

// forgetLapsed drops the passages whose re-hit time ends within this tick.
func (f *flight) forgetLapsed() {
	f.passages = slices.DeleteFunc(f.passages, func(p passage) bool { return p.rehit > 0 && p.rehit <= 1 })
}
