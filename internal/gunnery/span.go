package gunnery

import "math"

// A Span is a length of time. It is an integer, so that a rate of fire does not
// drift however long the trigger is held.
type Span uint64

// One tick, and the longest span that a weapon's values can give. A timer holds
// at most twice that, so adding two never overflows.
const (
	Tick    Span = 1 << 32
	MaxSpan Span = 1 << 62

	never Span = math.MaxUint64
)

// Ticks returns a span of less than a tick as a fraction. It drops the bits that
// a float32 cannot hold, which could otherwise round it up to 1.
func (s Span) Ticks() float32 { return float32(float32(s>>8) / float32(Tick>>8)) }

// less returns what is left of a timer once some time has passed.
func (s Span) less(passed Span) Span { return s - min(s, passed) }

// span converts seconds, rounding up so that no rate of fire is exceeded.
func (l *Loadout) span(seconds float64) Span {
	return Span(min(math.Ceil(seconds*l.Rate*float64(Tick)), float64(MaxSpan)))
}

func (l *Loadout) seconds(s Span) float64 { return float64(s) / float64(Tick) / l.Rate }
