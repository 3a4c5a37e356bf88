package netcode

import (
	"fmt"
	"slices"
	"time"

	"github.com/salvo-sim/salvo/netcode/internal/bitpack"
	"github.com/salvo-sim/salvo/netcode/internal/reliable"
	"github.com/salvo-sim/salvo/spatial"
)

const (
	// A client stalls once it is this many bytes behind, besides its first
	// frame, or has acknowledged nothing for this long and two round trips.
	maxBacklog = 256 << 10
	maxSilence = 2 * time.Second
	// maxFirstFrame bounds the arsenal, wall edits and rounds that start a client.
	maxFirstFrame = reliable.MaxWindow / 2

	// With this many bytes waiting for their first flush, a client is sent no
	// sounds, and then no new rounds but its own and those that hit it.
	shedSounds = reliable.MaxBurst * reliable.PieceRoom / 2
	shedRounds = reliable.MaxBurst * reliable.PieceRoom

	// joinBudget is how many records of walls a tick writes for clients that
	// join, about two milliseconds of work. Once it is spent, the others wait.
	joinBudget = 4096

	// maxStray is how many steps of the grid a client gets from its origin.
	maxStray = 128
)

// beginTick opens the peer's frame and fires its shots.
func (p *Peer) beginTick(tick uint64) {
	p.arrivals = 0
	p.locate()
	if s := p.server; p.phase == joining && s.joinBudget > 0 {
		s.joinBudget -= s.walls.joinCost(p.channel.Version)
		p.sync(tick)
	}
	p.frame.Reset(p.channel.Version)
	p.frame.begin(tick)
	p.readCommands()
}

// locate follows the peer's body.
func (p *Peer) locate() {
	s := p.server
	if !s.world.Space().Has(p.body) {
		return
	}
	body, _ := s.world.Space().Collider(p.body)
	if !body.Position.InWorld() {
		return
	}
	for floor := range body.Mask.Floors() {
		p.position, p.floor, p.placed = body.Position, floor, true
		break
	}
	if len(p.trail) > int(s.moments(s.config.MaxRewind+s.viewLag())/wholeTick) {
		p.trail = slices.Delete(p.trail, 0, 1)
	}
	p.trail = append(p.trail, footprint{body.Position, body.Mask})
}

// sync starts the client afresh. The rounds that it can see enter as they would for anyone.
func (p *Peer) sync(tick uint64) {
	s := p.server
	p.stall()
	p.phase, p.fresh, p.progress, p.backlog, p.named = synced, true, p.channel.Now, maxFirstFrame, 0
	p.frame = frameCoder{Coder: p.frame.Coder, grid: s.tracker.grid}
	p.stats.Syncs++
	p.reissue()
	p.put(itemSync, p.syncItem(tick))
	p.notify(Notice{Type: NoticeSynced})
}

// syncItem returns an encoded sync, valid until the server's scratch is next used.
func (p *Peer) syncItem(tick uint64) []byte {
	s := p.server
	s.sync.tick = tick
	s.scratch.Reset(p.channel.Version)
	s.sync.code(&s.scratch)
	return s.scratch.Data
}

// stall drops all that is kept for a client that has fallen behind.
func (p *Peer) stall() {
	p.phase = stalled
	p.channel.Out.Abandon()
	p.server.tracker.forget(p)
	p.server.movers.forget(p)
}

func (p *Peer) put(t reliable.ItemType, body []byte) {
	if len(p.channel.Out.Data)+len(body) > p.backlog {
		p.stall()
		return
	}
	p.channel.Out.Put(t, body)
}

// describeWorld writes what has changed of the things that rounds refer to.
func (p *Peer) describeWorld() {
	if p.phase != synced {
		return
	}
	s, space := p.server, p.server.world.Space()
	if p.fresh || s.rearmed {
		if arsenalVersion(s.arsenal) > 1 {
			p.frame.Need("the arsenal's newer columns")
		}
		p.frame.record(&record{typ: recordArsenal, data: s.arsenal})
	}
	if p.guns.changed {
		p.guns.changed = false
		p.describe(recordLoadout, func(c *bitpack.Coder) { p.guns.code(c, &s.registry) })
	}
	for ; p.named < space.NumMaterials(); p.named++ {
		p.frame.record(&record{typ: recordMaterial, data: []byte(space.MaterialName(spatial.MaterialID(p.named)))})
	}
	p.describeWalls()
	if grid := p.frame.grid; p.floor != p.frame.floor || p.position.Sub(p.frame.origin).Len() > maxStray*float32(grid) {
		p.frame.record(&record{typ: recordOrigin, effect: effect{position: grid.snap(p.position), floor: p.floor}})
	}
}

// describe writes a record that has an encoding of its own, in the client's version.
func (p *Peer) describe(typ recordType, code func(*bitpack.Coder)) {
	c := &p.server.scratch
	c.Reset(p.channel.Version)
	code(c)
	if c.Err != nil {
		p.frame.Fail(c.Err)
	}
	p.frame.record(&record{typ: typ, data: c.Data})
}

// waiting returns how many bytes have been written for the peer and never sent.
func (p *Peer) waiting() int { return p.channel.Out.Unsent() + len(p.frame.Data) }

func (p *Peer) endTick() {
	p.channel.Now = p.server.now()
	size := len(p.frame.Data)
	switch {
	case p.phase != synced:
	case p.frame.Err != nil:
		p.fail(p.frame.Err)
	case p.fresh && size > maxFirstFrame:
		p.fail(fmt.Errorf("the arsenal and wall edits take %d bytes, and a client can be sent %d", size, maxFirstFrame))
	case p.channel.Now-p.progress > stretched(maxSilence, p.server.rate)+2*min(p.channel.RTT, maxAge):
		p.stall()
	default:
		if p.fresh {
			p.fresh, p.backlog = false, maxBacklog+size
		}
		p.put(itemFrame, p.frame.Data)
	}
}
