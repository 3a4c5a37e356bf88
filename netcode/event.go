package netcode

import (
	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/layers"
)

// An Event is something for a client's game to show or play. Each comes once,
// when [Client.Time] reaches it; messages come as soon as they arrive.
type Event struct {
	Type EventType
	Time float64 // in the server's ticks

	// The round that it concerns. Of one that is only heard, just Kind is known.
	Role Role
	ID   salvo.ID
	Shot uint64 // its number, if it is the client's own and was predicted
	Kind string
	User uint64

	Position salvo.Vec // to the server's Precision
	Floor    layers.Floor
	Normal   salvo.Vec // of the surface; for a Muzzle, the direction of fire
	Material string
	Outcome  components.Outcome // of a Hit
	End      components.Reason  // zero if the round lives on

	// If a Hit or a Blast reached a body: its collider's User, and the damage.
	Body   bool
	Target uint64
	Damage float32

	Refusal Refusal
	Message []byte
}

// An EventType says what an [Event] reports.
type EventType uint8

// The types of event. The first five are those of a [salvo.Event].
const (
	Hit         = EventType(salvo.Hit)
	Exit        = EventType(salvo.Exit)
	FloorChange = EventType(salvo.FloorChange)
	Blast       = EventType(salvo.Blast) // once for the blast, and then for each body reached
	End         = EventType(salvo.End)

	Muzzle  EventType = iota + 1 // a shot was fired
	Whizz                        // a round passed close by, and was nearest here
	Refused                      // the server did not fire the client's shot
	Message                      // the server called [Peer.Send], when its world's Tick was Time
	Walls                        // the walls of the client's world have been edited
	Synced                       // the client has joined or started afresh, and may have missed messages
)

// String returns the type's name in one lower-case word.
func (t EventType) String() string {
	return nameOf(t, "none", "hit", "exit", "floor", "blast", "end", "muzzle", "whizz", "refused", "message", "walls", "synced")
}

// A Role says what a round is to a client. The authority for all is the server.
type Role uint8

// The roles of a round.
const (
	Heard     Role = iota // out of sight: there is only its sound
	Proxy                 // someone else's
	Own                   // the client's own, as the server has it
	Predicted             // a stand-in for that, which has no ID
)

// String returns the role's name in lower case.
func (r Role) String() string { return nameOf(r, "heard", "proxy", "own", "predicted") }

// A Round is a projectile as a client shows it.
type Round struct {
	Role Role
	ID   salvo.ID
	// Shot and Pellet are the same in a stand-in and the round that takes over from it.
	Shot   uint64
	Pellet int
	Kind   string
	User   uint64

	Position, Velocity salvo.Vec
	Floor              layers.Floor
	// Tail is where it was last shown, or where it began. A tracer runs from there.
	Tail salvo.Vec
	// Last says that it has ended at Position. Even a round that lives for less
	// than a frame is shown once.
	Last bool
}
