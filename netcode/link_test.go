package netcode

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/salvo-sim/salvo/netcode/lag"
)

func TestStreamSurvivesAnyLine(t *testing.T) {
	for seed := range uint64(10) {
		rng := rand.New(rand.NewPCG(seed, 0))
		c := lag.Conditions{Latency: 200 * time.Millisecond, Jitter: 200 * time.Millisecond, Loss: 0.06 * float64(seed), Duplicate: 0.3, Reorder: 0.3}
		ends := [2]link{{in: inbox{window: commandWindow}}, {in: inbox{window: commandWindow}}}
		lines := [2]*lag.Line{must(lag.NewLine(c, seed)), must(lag.NewLine(c, ^seed))}
		var sent, got [][]byte
		for tick := 0; tick < 3000 && (tick < 100 || len(got) < len(sent)); tick++ {
			if tick < 100 {
				sent = append(sent, bytes.Repeat([]byte{byte(tick)}, rng.IntN(2<<rng.IntN(14))))
				ends[0].out.put(itemMessage, sent[tick])
			}
			for i := range ends {
				ends[i].now += tickTime
				ends[i].flush(lines[i].Send)
				lines[i].Advance(tickTime, func(packet []byte) {
					_, c, err := unseal(packet)
					check(err)
					check(ends[1-i].receive(&c, false))
				})
			}
			for _, body, ok, _ := ends[1].in.take(); ok; _, body, ok, _ = ends[1].in.take() {
				got = append(got, slices.Clone(body))
			}
		}
		if !slices.EqualFunc(got, sent, bytes.Equal) {
			t.Errorf("seed %d: %d of %d items arrived, or not as sent", seed, len(got), len(sent))
		}
	}
}

func TestLongestHeaderLeavesRoomForItsPieces(t *testing.T) {
	p := dataPacket{stamp: maxOffset, echo: maxOffset, acked: maxOffset - 32*maxWindow, sent: maxOffset, restart: maxOffset - maxWindow, nGaps: maxGaps, nPieces: maxPieces}
	for i := range p.gaps {
		from := p.acked + uint64(i+1)*2*maxWindow/maxGaps
		p.gaps[i] = span{from, from + maxWindow/maxGaps}
		p.pieces[i] = piece{p.sent - maxWindow, make([]byte, (pieceRoom-(maxPieces-1)*pieceHeader)/maxPieces+1)}
	}
	var c coder
	c.bits(tagData, 8)
	if p.code(&c); len(seal(&c)) > MaxPacket {
		t.Errorf("it takes %d bytes", len(c.data))
	}
}
