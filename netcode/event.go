package netcode

import (
	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// An Event is something for a client's game to show or play. Each comes once,
// when [Client.Time] reaches it. Messages come as soon as they arrive, and
// walls and refusals at the start of their tick.
type Event struct {
	Type EventType
	Time float64 // in the server's ticks

	// The round that it concerns. Of one that is only heard, just Kind is known.
	// The Blast of a [salvo.Explosion] has no Kind.
	Role       Role
	ID         salvo.ID
	ShotNumber uint64 // its number, if it is the client's own and was predicted
	Kind       string
	User       uint64

	Position salvo.Vec // to the server's Precision
	Floor    layers.Floor
	Height   float32
	Normal   salvo.Vec // of the surface; for a Muzzle, the direction of fire
	Material string
	Outcome  salvo.Outcome // of a Hit
	End      salvo.Reason  // zero if the round lives on

	// If a Hit, a Blast or the like reached a body: its collider's User, and the damage.
	Body         bool
	ColliderUser uint64
	Damage       float32

	Radius  float32        // of a Blast
	Wall    spatial.Handle // in the client's world; stale if it has been removed
	Refusal Refusal
	Message []byte
}

// An EventType says what an [Event] reports.
type EventType uint8

// The types of event that are also those of a [salvo.Event].
const (
	Hit         = EventType(salvo.Hit)
	Exit        = EventType(salvo.Exit)
	FloorChange = EventType(salvo.FloorChange)
	Blast       = EventType(salvo.Blast) // once for the blast, and then for each body reached
	End         = EventType(salvo.End)
	Enter       = EventType(salvo.Enter)
	Land        = EventType(salvo.Land)
)

// The types of event that only a client has. Their numbers leave room for more of the world's.
const (
	Muzzle      EventType = iota + 32 // a shot was fired
	Whizz                             // a round passed close by, and was nearest here
	Refused                           // the server did not fire the client's shot
	Message                           // the server called [Peer.Send], when its world's Tick was Time
	WallAdded                         // to the client's world. A wall that moves or changes is removed and added, with a new handle
	WallRemoved                       // from it
	// Synced says that the client has joined or started afresh. It may have missed
	// messages, and the rounds that it showed are gone with no last showing.
	Synced
)

// String returns the type's name in lower case.
func (t EventType) String() string {
	if t < Muzzle || t > Synced {
		return salvo.EventType(t).String()
	}
	return nameOf(t-Muzzle, "muzzle", "whizz", "refused", "message", "wall added", "wall removed", "synced")
}

// A Role says what a round is to a client. The authority for all is the
// server. An event that concerns no round has the zero Role.
type Role uint8

// The roles of a round.
const (
	Heard     Role = iota + 1 // out of sight: there is only its sound
	Proxy                     // someone else's
	Own                       // the client's own, as the server has it
	Predicted                 // a stand-in for that, which has no ID
)

// String returns the role's name in lower case.
func (r Role) String() string { return nameOf(r, "none", "heard", "proxy", "own", "predicted") }
