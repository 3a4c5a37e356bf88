package match

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/tools/scene"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/netcode"
	"github.com/salvo-sim/salvo/netcode/lag"
)

// A player is a shooter at the far end of a connection. It knows where it is
// itself, as one who predicts their own movement does, and sees the others
// only as the server's messages and the client's time place them.
type player struct {
	shooter *scene.Shooter
	world   *salvo.World
	client  *netcode.Client
	peer    *netcode.Peer

	serverEnd, clientEnd lag.Transport
	up, down             *lag.Line
	toServer, toClient   func(packet []byte)

	views []view // in order of time

	// For the checks.
	confirmed uint64
	played    map[effect]int
	sounds    uint64
	predicted map[uint64]float64 // by number, when each shot was fired
}

// A view is the other shooters at one time.
type view struct {
	time      float64
	sightings []sighting
}

type sighting struct {
	user     uint32
	position salvo.Vec
}

const (
	sightingSize = 12
	maxSightings = 8
)

func (p *player) watch(events []netcode.Event) {
	for _, e := range events {
		switch {
		case e.Type == netcode.Synced:
			p.views = nil
		case e.Type == netcode.Muzzle && e.Role == netcode.Predicted:
			p.predicted[e.ShotNumber] = e.Time
		case e.Type == netcode.Message:
			v := view{time: e.Time}
			for b := range slices.Chunk(e.Message, sightingSize) {
				word := func(i int) uint32 { return binary.LittleEndian.Uint32(b[4*i:]) }
				v.sightings = append(v.sightings, sighting{word(0), salvo.V(math.Float32frombits(word(1)), math.Float32frombits(word(2)))})
			}
			p.views = append(p.views, v)
		}
	}
	for len(p.views) > 2 && p.views[1].time <= p.client.Time() {
		p.views = p.views[1:]
	}
}

// aim points at the nearest shooter in plain sight, or else sweeps as the others do.
func (p *player) aim() error {
	aim, nearest := p.shooter.Aim, float32(math.Inf(1))
	aim.Owner = 0 // it names nothing in the client's world
	for _, target := range p.targets() {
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

// targets returns where the others are at the client's time.
func (p *player) targets() (positions []salvo.Vec) {
	if len(p.views) < 2 {
		return nil
	}
	before, after := &p.views[0], &p.views[1]
	fraction := float32((p.client.Time() - before.time) / (after.time - before.time))
	for _, s := range before.sightings {
		if i := slices.IndexFunc(after.sightings, func(t sighting) bool { return t.user == s.user }); i >= 0 {
			positions = append(positions, s.position.Lerp(after.sightings[i].position, fraction))
		}
	}
	return positions
}
