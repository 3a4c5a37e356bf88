package netcode

import (
	"errors"
	"fmt"

	"github.com/salvo-sim/salvo/netcode/internal/bitpack"
	"github.com/salvo-sim/salvo/netcode/internal/reliable"
)

// receiveHello lets a client join, or refuses it. Hellos are repeated, so most change nothing.
func (p *Peer) receiveHello(c *bitpack.Coder) error {
	theirs, err := readTerms(c)
	if err != nil {
		return err
	}
	ours := p.server.terms
	version, err := agree(ours, theirs)
	switch {
	case p.phase == failed:
		p.owed = true
	case p.phase == greeting && version == bitpack.Version1 && p.server.walls.feature != "":
		p.fail(&bitpack.VersionError{Feature: p.server.walls.feature}) // which is why the levels differ
	case p.phase == greeting && err != nil:
		p.fail(err)
		p.refusal = ours
		p.refusal.newest = version // so that an older client can read the rest
	case p.phase == greeting:
		p.channel.Version = version
		p.phase = joining
	case p.phase == stalled && err == nil:
		p.phase = joining
	}
	return nil
}

// fail ends the connection. The client is told why at the next flush, and again whenever it is heard from.
func (p *Peer) fail(err error) {
	if p.err != nil {
		return
	}
	if lacking, ok := errors.AsType[*bitpack.VersionError](err); ok {
		err = fmt.Errorf("%w: the client has 1, and %w", ErrProtocol, lacking)
		p.refusal = p.server.terms
		p.refusal.oldest = bitpack.Version2
	}
	p.stall()
	p.phase, p.err = failed, err
	p.owed = true
	p.channel.In = reliable.Inbox{Window: commandWindow}
}

// explainFailure sends a refusal if there is one. A client heeds that only until it has had
// data, so one that has been let in also gets a stream of a single frame that holds the reason.
func (p *Peer) explainFailure(send func(packet []byte)) {
	ch := &p.channel
	if p.refusal != (terms{}) {
		ch.Emit(p.refusal.packet(&ch.Packet, tagRefusal), send)
	}
	if ch.Version == 0 || errors.Is(p.err, errClosed) {
		return
	}
	reason := p.err.Error()
	reason = reason[:min(len(reason), bitpack.MaxName)]
	p.frame.Reset(ch.Version)
	if p.frame.Extended() {
		p.frame.record(&record{typ: recordDismissal, data: []byte(reason)})
	} else {
		p.describe(recordLoadout, func(c *bitpack.Coder) { writeGunNamed(c, reason) })
	}
	ch.Out.Abandon()
	ch.Out.Put(itemSync, p.syncItem(p.server.world.Tick()))
	ch.Out.Put(itemFrame, p.frame.Data)
	ch.Flush(send)
}

// writeGunNamed writes the start of a version 1 loadout with one gun. That
// version has no record for an error, but its client quotes an unknown weapon in one.
func writeGunNamed(c *bitpack.Coder, name string) {
	c.Golomb(0, 2, 0)  // edition
	c.Bits(0, 64)      // salt
	c.Golomb(0, 16, 0) // moment
	c.Golomb(0, 32, 0) // cooldown
	c.Golomb(1, 2, 1)  // guns
	c.Golomb(0, 2, 0)  // drawn
	c.Name(&name)
}
