package spatial

import (
	"fmt"
	"iter"
	"math"

	"github.com/salvo-sim/salvo/internal/collision"
)

// MaxHistory is the most ticks that a space remembers.
const MaxHistory = collision.MaxHistory

// KeepHistory makes the space remember its last ticks, up to [MaxHistory],
// starting with the current one. It costs memory for each collider that
// changes in a tick, and none for the others.
func (s *Space) KeepHistory(ticks int) { s.core().KeepHistory(ticks) }

// History returns how many ticks [Space.At] and [Space.Past] can go back just now.
func (s *Space) History() int { return s.core().History() }

// At returns a view of the space at a time, for a laser or a melee swing that is
// to hit what its player saw. Time is in ticks from the start of the current one,
// like a shot's Delay: -2.5 is two and a half ticks ago, and 1 is where every
// collider was last put. It may go back as far as [Space.History].
func (s *Space) At(ticks float32) (View, error) {
	if !(ticks >= -float32(s.History()) && ticks <= 1) {
		return View{}, fmt.Errorf("time %g is not from -%d, which is all the history that the space has, to 1", ticks, s.History())
	}
	ago := max(-math.Floor(float64(ticks)), 0)
	return View{view: s.core().Ago(int(ago)), time: ticks + float32(ago)}, nil
}

// Past replays the given number of ticks before the current one, or as many
// as [Space.History] allows. It yields how many ticks ago each was, oldest
// first. Meanwhile the space's own queries see it as that tick's projectiles did:
// every wall and body where it was, and moving as it moved.
//
// That changes what every goroutine sees, so no other may use the space until the
// loop ends, and edits are refused. [Space.At] reads the past with neither limit.
func (s *Space) Past(ticks int) iter.Seq[int] {
	return func(yield func(ago int) bool) {
		core := s.core()
		core.BeginRead()
		defer core.EndRead() // even if the loop breaks or panics
		defer core.Look(core.Look(0))
		for ago := min(ticks, core.History()); ago > 0; ago-- {
			core.Look(ago)
			if !yield(ago) {
				return
			}
		}
	}
}

// AppendEdits appends the handle of each collider that was added, changed or
// moved in the tick that ended last, and the now stale handle of each that
// was removed. It needs [Space.KeepHistory] to know the latter.
func (s *Space) AppendEdits(dst []Handle) []Handle {
	s.core().EachEdit(func(h collision.Handle) { dst = append(dst, Handle(h)) })
	return dst
}
