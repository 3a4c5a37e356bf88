package salvo

import (
	"cmp"
	"slices"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/spatial"
)

// The types of other packages that a game meets on every tick.
type (
	// A Vec is a point or a displacement.
	Vec = spatial.Vec
	// An ID names a projectile, for good.
	ID = components.ID
	// A KindID stands for the name of a [Kind] in columns and events.
	KindID = components.KindID
	// An Event is something that happened to a projectile during a step.
	// See [components.Event] for its fields.
	Event = components.Event
	// An EventType says what an [Event] reports.
	EventType = components.EventType
	// An Outcome says how a [Hit] went.
	Outcome = components.Outcome
	// A Reason says why a projectile ended.
	Reason = components.Reason
)

// SortByTime puts a step's events in the order in which they happened, so that
// the first hit on a body is the one that came first. Those of one instant keep their order.
func SortByTime(events []Event) {
	slices.SortStableFunc(events, func(a, b Event) int { return cmp.Compare(a.Time, b.Time) })
}

// V returns Vec{x, y}.
func V(x, y float32) Vec { return Vec{X: x, Y: y} }

// The types of an [Event].
const (
	Hit         = components.Hit
	Exit        = components.Exit
	FloorChange = components.FloorChange
	Blast       = components.Blast
	End         = components.End
	Enter       = components.Enter
	Land        = components.Land
)

// The outcomes of a [Hit].
const (
	OutcomeStopped = components.OutcomeStopped
	OutcomePierced = components.OutcomePierced
	OutcomeBounced = components.OutcomeBounced
	OutcomePassed  = components.OutcomePassed // only for [Factory.Contact] to choose
)

// The reasons for which a projectile ends.
const (
	EndStopped = components.EndStopped
	EndExpired = components.EndExpired
	EndRange   = components.EndRange
	EndCapped  = components.EndCapped
	EndLeft    = components.EndLeft
	EndRemoved = components.EndRemoved
)
