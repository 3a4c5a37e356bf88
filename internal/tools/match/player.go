package match

import (
	"math"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/tools/scene"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/netcode"
	"github.com/salvo-sim/salvo/netcode/lag"
)

// A player is a shooter at the far end of a connection. It knows where it is
// itself, as one who predicts their own movement does, and sees the others
// only as its client shows their bodies.
type player struct {
	shooter *scene.Shooter
	world   *salvo.World
	client  *netcode.Client
	peer    *netcode.Peer

	serverEnd, clientEnd lag.Transport
	up, down             *lag.Line
	toServer, toClient   func(packet []byte)

	// For the checks.
	confirmed uint64
	played    map[effect]int
	sounds    uint64
	predicted map[uint64]float64 // by number, when each shot was fired
}

func (p *player) watch(events []netcode.Event) {
	for _, e := range events {
		if e.Type == netcode.Muzzle && e.Role == netcode.Predicted {
			p.predicted[e.ShotNumber] = e.Time
		}
	}
}

// aim points at the nearest shooter in plain sight, or else sweeps as the others do.
func (p *player) aim() error {
	aim, nearest := p.shooter.Aim, float32(math.Inf(1))
	aim.Owner = 0 // it names nothing in the client's world
	for _, body := range p.client.Bodies() {
		target := body.Position
		to := target.Sub(aim.From)
		if visible, _ := p.world.Space().Visible(aim.From, target, layers.Shots(aim.Floor)); visible && to.Len() > 0 && to.Len() < nearest {
			aim.Dir, nearest = to, to.Len()
		}
	}
	if p.shooter.Weapon.Burst > 0 {
		p.client.SetTrigger(false)
	}
	p.client.SetTrigger(true)
	return p.client.Aim(aim)
}
