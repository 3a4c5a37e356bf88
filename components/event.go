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
	Time float32
	// Position is that of the projectile's centre, a few float32 steps off a
	// surface and on the projectile's side of it. For a blast's victim it is the nearest point.
	Position spatial.Vec
	Velocity spatial.Vec // on arrival
	Normal   spatial.Vec // of the surface, outwards; zero if there is none

	Collider     spatial.Handle // zero if none is involved
	ColliderUser uint64         // that collider's User
	Owner        spatial.Handle
	User         uint64 // the projectile's

	Height   float32 // above the floor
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
	Exit                             // it came out of a solid or a sensor
	FloorChange                      // it entered a floor link
	Blast                            // it exploded; then once more for each collider reached
	End                              // it ended, and not by a hit alone
	Enter                            // it went into a sensor
	Land                             // it came down on the ground, or on the top of its Collider
)

// An Outcome says how a hit went.
type Outcome uint8

// The outcomes of a hit.
const (
	OutcomeStopped Outcome = iota + 1
	OutcomePierced
	OutcomeBounced
	// OutcomePassed is for a contact hook to choose. The projectile flies on as
	// if the collider were not there, and there is no event.
	OutcomePassed
)

// A Reason says why a projectile ended.
type Reason uint8

// The reasons for an end.
const (
	EndStopped Reason = iota + 1 // its penetration was spent
	EndExpired                   // its lifetime or fuse ran out
	EndRange                     // it flew its range
	EndCapped                    // it bounced or changed floor 64 times in one tick, was in too many colliders at once, or walls left it no room
	EndLeft                      // it left the world
	EndRemoved                   // the game removed it
)

// String returns the type's name in lower case.
func (t EventType) String() string {
	return name(uint8(t), "hit", "exit", "floor", "blast", "end", "enter", "land")
}

// String returns the outcome's name in lower case.
func (o Outcome) String() string { return name(uint8(o), "stopped", "pierced", "bounced", "passed") }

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
