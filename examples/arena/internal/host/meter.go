package host

import (
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/examples/arena/internal/game"
	"github.com/salvo-sim/salvo/netcode"
)

// A meter remembers the last second of ticks.
type meter struct {
	took  [game.Rate]time.Duration
	fired [game.Rate]int
	next  int
}

func (m *meter) count(bots []salvo.Discharge, players []netcode.Notice, took time.Duration) {
	fired := 0
	for _, d := range bots {
		fired += max(d.Pellets, 1)
	}
	for _, n := range players {
		if n.Type == netcode.NoticeShot && n.Refusal == 0 {
			fired += max(n.Shot.Pellets, 1)
		}
	}
	m.took[m.next], m.fired[m.next], m.next = took, fired, (m.next+1)%game.Rate
}

// read returns the mean time of a tick, and the rounds fired.
func (m *meter) read() (tickMs float32, fired uint32) {
	for i := range game.Rate {
		tickMs += float32(m.took[i].Seconds()) * 1000 / game.Rate
		fired += uint32(m.fired[i])
	}
	return tickMs, fired
}
