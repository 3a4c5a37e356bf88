package reliable

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/salvo-sim/salvo/netcode/internal/bitpack"
	"github.com/salvo-sim/salvo/netcode/lag"
)

const tickTime = time.Second / 60

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func TestStreamSurvivesAnyLine(t *testing.T) {
	for seed := range uint64(10) {
		rng := rand.New(rand.NewPCG(seed, 0))
		c := lag.Conditions{Latency: 200 * time.Millisecond, Jitter: 200 * time.Millisecond, Loss: 0.06 * float64(seed), Duplicate: 0.3, Reorder: 0.3}
		ends := [2]Channel{{In: Inbox{Window: 32 << 10}}, {In: Inbox{Window: 32 << 10}}}
		ends[0].Version = bitpack.Version1 + bitpack.Version(seed%2)
		ends[1].Version = ends[0].Version
		lines := [2]*lag.Line{must(lag.NewLine(c, seed)), must(lag.NewLine(c, ^seed))}
		var sent, got [][]byte
		for tick := 0; tick < 3000 && (tick < 100 || len(got) < len(sent)); tick++ {
			if tick < 100 {
				sent = append(sent, bytes.Repeat([]byte{byte(tick)}, rng.IntN(2<<rng.IntN(14))))
				ends[0].Out.Put(0, sent[tick])
			}
			for i := range ends {
				ends[i].Now += tickTime
				ends[i].Flush(lines[i].Send)
				lines[i].Advance(tickTime, func(packet []byte) {
					_, c, err := Unseal(packet)
					check(err)
					check(ends[1-i].Receive(&c, false))
				})
			}
			for _, body, ok, _ := ends[1].In.Take(); ok; _, body, ok, _ = ends[1].In.Take() {
				got = append(got, slices.Clone(body))
			}
		}
		if !slices.EqualFunc(got, sent, bytes.Equal) {
			t.Errorf("seed %d: %d of %d items arrived, or not as sent", seed, len(got), len(sent))
		}
	}
}

func TestLongestHeaderLeavesRoomForItsPieces(t *testing.T) {
	p := DataPacket{Repeats: maxCopies - 1, Stamp: MaxOffset, Echo: MaxOffset, Acked: MaxOffset - 32*MaxWindow, Sent: MaxOffset, Restart: MaxOffset - MaxWindow, NumGaps: maxGaps, NumPieces: MaxPieces}
	for i := range p.Gaps {
		from := p.Acked + uint64(i+1)*2*MaxWindow/maxGaps
		p.Gaps[i] = Span{from, from + MaxWindow/maxGaps}
		p.Pieces[i] = Piece{p.Sent - MaxWindow, make([]byte, (PieceRoom-(MaxPieces-1)*pieceHeader)/MaxPieces+1)}
	}
	c := bitpack.Coder{Version: bitpack.Newest}
	c.Bits(tagData2, 8)
	if p.Code(&c); len(Seal(&c)) > MaxPacket {
		t.Errorf("it takes %d bytes", len(c.Data))
	}
}

func TestCopiesFollowTheMeasuredLoss(t *testing.T) {
	sender, receiver := &Channel{Version: bitpack.Version2}, &Channel{Version: bitpack.Version2}
	deliver := func(to *Channel) func([]byte) {
		return func(packet []byte) {
			_, c, err := Unseal(packet)
			check(err)
			check(to.Receive(&c, false))
		}
	}
	for _, c := range []struct {
		line lag.Conditions
		want int
	}{
		{lag.Conditions{}, 1},
		{lag.Conditions{Loss: 0.01}, 2},
		{lag.Conditions{Loss: 0.06, Duplicate: 0.5}, 3},
		{lag.Conditions{Loss: 0.5}, maxCopies},
		{lag.Conditions{Duplicate: 0.5}, 1},
	} {
		line := must(lag.NewLine(c.line, 1))
		for range lossWindow + 10 {
			sender.Now += tickTime
			receiver.Now += tickTime
			sender.Flush(line.Send)
			line.Advance(tickTime, deliver(receiver))
			receiver.Flush(deliver(sender))
		}
		if got := sender.copies(); got != c.want {
			t.Errorf("%+v: %d copies, want %d", c.line, got, c.want)
		}
	}
}
