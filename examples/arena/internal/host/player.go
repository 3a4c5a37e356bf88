package host

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/salvo-sim/salvo/examples/arena/internal/game"
	"github.com/salvo-sim/salvo/netcode"
)

// maxCredit is how many steps a player may save up, as over a gap in the network.
const maxCredit = game.Rate

// A Player is a fighter with a connection.
type Player struct {
	*fighter
	peer   *netcode.Peer
	send   func(packet []byte)
	input  game.Input // the latest
	inputs uint32
	credit int   // steps that it may take: one for each tick that has passed
	err    error // why it must leave
}

// fail keeps the first error. A player's errors end its own connection, and never the match.
func (p *Player) fail(err error) { p.err = cmp.Or(p.err, err) }

// Join adds a player. The match calls send with the level, and from then on
// with netcode's packets. A packet is valid only during that call.
func (m *Match) Join(send func(packet []byte)) (*Player, error) {
	if len(m.players) == MaxPlayers {
		return nil, fmt.Errorf("the arena is full, with %d players", MaxPlayers)
	}
	peer, err := m.server.Accept()
	if err != nil {
		return nil, err
	}
	p := &Player{peer: peer, send: send}
	p.fighter, m.players[peer] = m.enlist(p), p
	p.fail(peer.SetIgnore(p.Team.Layer()))
	send(m.level)
	return p, nil
}

// Receive takes a packet from a player. After an error the player must leave.
func (m *Match) Receive(p *Player, packet []byte) error {
	// A WebSocket damages nothing, so a malformed packet was sent that way.
	if err := p.peer.Receive(packet); !errors.Is(err, netcode.ErrFlood) {
		p.fail(err)
	}
	if p.peer.Stats().Malformed > 0 {
		p.fail(errors.New("malformed command"))
	}
	return cmp.Or(p.err, p.peer.Err())
}

// Leave removes a player.
func (m *Match) Leave(p *Player) error {
	p.peer.Close()
	delete(m.players, p.peer)
	delete(m.fighters, p.ID)
	if p.body == 0 {
		return nil
	}
	return m.world.Space().Remove(p.body)
}

// attend acts on what a player did in the last step.
func (m *Match) attend(p *Player, n *netcode.Notice) error {
	switch {
	case n.Type == netcode.NoticeSynced:
		m.report(p, game.Crowd, game.Report{Fighters: m.crowd.fighters})
	case n.Type == netcode.NoticeMessage:
		p.fail(p.input.UnmarshalBinary(n.Message))
		return m.obey(p)
	case n.Type == netcode.NoticeShot && n.Refusal == 0 && p.input.ShowRewound:
		m.reportRewound(p)
	}
	return nil
}

func (m *Match) obey(p *Player) (err error) {
	if p.err != nil {
		return nil
	}
	p.inputs, p.Heading = p.inputs+1, p.input.Heading
	p.Crouching = p.input.Crouch
	if p.peer.SetMaxRewind(0); p.input.Compensate {
		p.peer.SetMaxRewind(maxRewind)
	}
	if p.input.Salvo {
		err = m.musterCrowd()
	}
	if p.body != 0 && p.credit > 0 {
		p.credit--
		err = errors.Join(err, m.walk(p.fighter, p.input.Walk()), m.pose(p.fighter))
	}
	return err
}

func (m *Match) reportRoster() {
	var r game.Report
	for _, f := range m.fighters {
		r.Roster = append(r.Roster, f.Vitals)
	}
	for _, p := range m.players {
		m.report(p, game.Roster, r)
	}
}

func (m *Match) reportRewound(p *Player) {
	var r game.Report
	for _, hitbox := range p.peer.AppendRewound(nil) {
		if then := game.FighterOf(&hitbox); then.ID != p.ID {
			r.Fighters = append(r.Fighters, then)
		}
	}
	m.report(p, game.Rewound, r)
}

// report sends a player a report's list, with how things stand.
func (m *Match) report(p *Player, topic game.Topic, r game.Report) {
	r.Status = game.Status{Topic: topic, You: p.Fighter, Inputs: p.inputs, Kills: p.kills, Score: m.score}
	r.TickMs, r.Fired = m.meter.read()
	message, err := r.MarshalBinary()
	if err == nil {
		err = p.peer.Send(message)
	}
	p.fail(err)
}
