package netcode

import (
	"github.com/salvo-sim/salvo"
)

// A Notice is something that a client did.
type Notice struct {
	Type    NoticeType
	Peer    *Peer
	Message []byte

	// The rest describe a [NoticeShot].
	ShotNumber uint64  // among the client's shots, from 1
	Seen       float64 // the time that it claims to have seen, in ticks
	Refusal    Refusal
	Shot       salvo.Shot // before rounding; its Delay is minus the rewind granted
	ID         salvo.ID   // of its first projectile, unless it was refused
}

// A NoticeType says what a [Notice] reports.
type NoticeType uint8

// The types of notice.
const (
	// NoticeSynced says that a client has joined, or has started afresh after
	// a stall. It has missed messages, so send it the game's whole state.
	NoticeSynced  NoticeType = iota + 1
	NoticeMessage            // it called [Client.Send]
	NoticeShot               // it fired, or tried to
)

// String returns the type's name in one lower-case word.
func (t NoticeType) String() string { return nameOf(t, "none", "synced", "message", "shot") }

func (p *Peer) notify(n Notice) {
	n.Peer = p
	p.server.notices = append(p.server.notices, n)
}
