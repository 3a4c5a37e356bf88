package client

import (
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/examples/arena/internal/game"
	"github.com/salvo-sim/salvo/netcode"
	"github.com/salvo-sim/salvo/spatial"
)

// A self is the player's own fighter, which walks ahead of the server's word.
type self struct {
	clock     salvo.Clock
	confirmed game.Fighter
	predicted game.Place
	stride    spatial.Vec  // the last step, which is shown part by part
	pending   []game.Input // that have not gone into confirmed
	sent      uint32
	salvo     bool // asked for, in a frame that may have had no tick
}

// walk sends an input for each tick that has passed, and takes its step at once.
func (s *self) walk(net *netcode.Client, space *spatial.Space, elapsed time.Duration, c Controls) {
	s.salvo = s.salvo || c.Salvo
	for range s.clock.Advance(elapsed) {
		in := game.Input{
			Right: c.Right, Down: c.Down, Heading: s.shown(c).Heading, Crouch: c.Crouch,
			Compensate: c.Compensation, ShowRewound: c.Rewound, Salvo: s.salvo,
		}
		s.stride = spatial.Vec{}
		if message, err := in.MarshalBinary(); err != nil || net.Send(message) != nil {
			return // the server is far behind: stand still until it catches up
		}
		s.pending, s.sent, s.salvo = append(s.pending, in), s.sent+1, false
		before := s.predicted.At
		s.step(space, in)
		s.stride = s.predicted.At.Sub(before)
	}
}

func (s *self) step(space *spatial.Space, in game.Input) {
	if s.confirmed.Health > 0 {
		s.predicted = s.predicted.Walk(space, in.Walk(), in.Crouch)
	}
}

// correct starts again from the server's word, and retakes the steps that it has yet to see.
func (s *self) correct(space *spatial.Space, status game.Status) {
	unseen := int(min(s.sent-status.Inputs, uint32(len(s.pending))))
	s.confirmed, s.predicted, s.pending = status.You, status.You.Place, s.pending[len(s.pending)-unseen:]
	for _, in := range s.pending {
		s.step(space, in)
	}
}

func (s *self) shown(c Controls) game.Fighter {
	me := s.confirmed
	if c.Prediction {
		me.Floor, me.At = s.predicted.Floor, s.predicted.At.Sub(s.stride.Scale(1-s.clock.Fraction()))
		me.Crouching = c.Crouch
	}
	me.Heading = game.HeadingOf(c.Target.Sub(me.At))
	return me
}
