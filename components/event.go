package components

import (
	"fmt"

	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// An Event is something that happened to a projectile during a step.
//
// Exactly one event of each projectile, its last, has an End. When a hit simply
// stops it, that is the hit itself: to see every end, test End and not Type.
type Event struct {
	ID ID
	// Time is in ticks from the start of the step: from 0 to 1, or below 0
	// for a shot fired in the past.
	Time     float32
	Position spatial.Vec // of the projectile's centre; for a blast's victim, the point reached
	Velocity spatial.Vec // on arrival
	Normal   spatial.Vec // of the surface, outwards; zero if there is none

	Collider     spatial.Handle // zero if none is involved
	ColliderUser uint64         // that collider's User
	Owner        spatial.Handle
	User         uint64 // the projectile's

	Damage   float32
	Material spatial.MaterialID // [spatial.Space.MaterialName] gives its name
	Kind     KindID             // salvo.World.KindName gives its name
	Floor    layers.Floor       // after the event
	Type     EventType
	Outcome  Outcome // of a Hit
	End      Reason  // zero if the projectile lives on
}

// An EventType says what an [Event] reports.
type EventType uint8

// The types of event.
const (
	Hit         EventType = iota + 1 // it met a collider
	Exit                             // it came out of a solid
	FloorChange                      // it entered a floor link
	Blast                            // it exploded; then once more for each collider reached
	End                              // it ended, and not by a hit alone
)

// An Outcome says how a hit went.
type Outcome uint8

// The outcomes of a hit.
const (
	OutcomeStopped Outcome = iota + 1
	OutcomePierced
	OutcomeBounced
)

// A Reason says why a projectile ended.
type Reason uint8

// The reasons for an end.
const (
	EndStopped Reason = iota + 1 // its penetration was spent
	EndExpired                   // its lifetime or fuse ran out
	EndRange                     // it flew its range
	EndCapped                    // it made 64 contacts in one tick
	EndLeft                      // it left the world
	EndRemoved                   // the game removed it
)

// String returns the type's name in lower case.
func (t EventType) String() string { return name(uint8(t), "hit", "exit", "floor", "blast", "end") }

// String returns the outcome's name in lower case.
func (o Outcome) String() string { return name(uint8(o), "stopped", "pierced", "bounced") }

// String returns the reason's name in lower case.
func (r Reason) String() string {
	return name(uint8(r), "stopped", "expired", "range", "capped", "left", "removed")
}

func name(value uint8, fromOne ...string) string {
	switch {
	case value == 0:
		return "none"
	case int(value) > len(fromOne):
		return fmt.Sprintf("unknown (%d)", value)
	}
	return fromOne[value-1]
}
