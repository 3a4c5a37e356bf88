package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/arsenal"
	"github.com/salvo-sim/salvo/internal/tools/scene"
	"github.com/salvo-sim/salvo/netcode"
	"github.com/salvo-sim/salvo/spatial"
)

const (
	rate     = 60
	shooters = 48
	seats    = 6 // the first shooters are clients
	workers  = 4
	// barrageRounds is enough to wake the workers, and maxRubble the most walls that are down at once.
	barrageRounds, maxRubble = 5000, 50
)

// A game is a server with everything going on that a long match can bring.
type game struct {
	scene   *scene.Scene
	server  *netcode.Server
	players [seats]*player
	rng     *rand.Rand
	ticks   int // unlike the world's, these never go back
	counts  counts

	rubble      []spatial.Collider // oldest first
	saved       []byte
	savedRubble []spatial.Collider

	tables  string // a folder
	watcher *arsenal.Watcher
}

type counts struct{ Joins, Syncs, ClientShots, WallEdits, Reloads, Restores, Barrages int }

func newGame(seed uint64) (*game, error) {
	s, err := scene.New(scene.Config{World: salvo.Config{Rate: rate, Workers: workers}, Shooters: shooters, Seed: seed})
	if err != nil {
		return nil, err
	}
	g := &game{scene: s, rng: rand.New(rand.NewPCG(seed, 2))}
	if g.server, err = netcode.NewServer(s.World, netcode.ServerConfig{Seed: seed}); err != nil {
		return nil, err
	}
	s.Remote, s.Stepper = seats, g.step
	for seat := range seats {
		if err := g.join(seat); err != nil {
			return nil, err
		}
	}
	g.tables, err = os.MkdirTemp("", "salvo-soak")
	return g, err
}

func (g *game) close() error {
	g.scene.Close()
	if g.watcher != nil {
		g.watcher.Close()
	}
	return os.RemoveAll(g.tables)
}

func (g *game) tick() error {
	// The periods are primes, so that each chore comes to fall on every other.
	for _, chore := range [...]struct {
		period int
		do     func() error
	}{
		{7, g.editWalls}, {211, g.barrage}, {307, g.replaceGuest}, {401, g.reload},
		{503, g.save}, {1009, g.restore}, {1201, g.cutLine}, {1511, g.restartWorkers},
	} {
		if g.ticks%chore.period == 0 {
			if err := chore.do(); err != nil {
				return err
			}
		}
	}
	g.ticks++
	if _, err := g.scene.Tick(); err != nil {
		return err
	}
	for seat, p := range g.players {
		if err := p.play(); err != nil {
			return fmt.Errorf("client %d: %w", seat+1, err)
		}
	}
	return nil
}

// step is the server's part of a tick. It also returns how many projectiles clients fired.
func (g *game) step() (events []salvo.Event, fired int) {
	events = g.server.Step()
	for _, n := range g.server.Notices() {
		switch {
		case n.Type == netcode.NoticeSynced:
			g.counts.Syncs++
		case n.Type == netcode.NoticeShot && n.Refusal == 0:
			g.counts.ClientShots++
			fired += max(n.Shot.Pellets, 1)
		}
	}
	return events, fired
}

func (g *game) join(seat int) (err error) {
	if leaving := g.players[seat]; leaving != nil {
		leaving.peer.Close()
	}
	g.counts.Joins++
	g.players[seat], err = newPlayer(g.server, g.scene, seat, g.rng.Uint64())
	return err
}

// replaceGuest spares the first seat, so that one client lasts the whole match.
func (g *game) replaceGuest() error { return g.join(1 + g.rng.IntN(seats-1)) }

// replaceGuests makes readings comparable: what a client holds depends on what it has seen.
func (g *game) replaceGuests() (err error) {
	for seat := 1; seat < seats; seat++ {
		err = errors.Join(err, g.join(seat))
	}
	return err
}

// cutLine is sometimes long enough to stall a client.
func (g *game) cutLine() error {
	g.players[g.rng.IntN(seats)].blackout(g.rng.IntN(5 * rate))
	return nil
}

func (g *game) restartWorkers() error {
	g.scene.Close()
	return g.barrage()
}

func (g *game) barrage() error {
	g.counts.Barrages++
	from := g.scene.Shooters[g.rng.IntN(shooters)].Aim
	if g.counts.Barrages%3 == 0 { // so that the lasting client's buffers reach their size early
		from = g.scene.Shooters[0].Aim
	}
	dirs := make([]salvo.Vec, barrageRounds)
	for i := range dirs {
		dirs[i] = scene.Direction(g.rng.Uint64())
	}
	g.scene.Shots += barrageRounds
	_, err := g.scene.World.FireEach(salvo.Shot{Kind: "rifle", From: from.From, Floor: from.Floor, Owner: from.Owner}, dirs)
	return err
}

// editWalls knocks down a wall, and builds again the one that has been down longest.
func (g *game) editWalls() error {
	space := g.scene.World.Space()
	handles := slices.Collect(space.All())
	h := handles[g.rng.IntN(len(handles))]
	wall, err := space.Collider(h)
	if err != nil || wall.Body {
		return err
	}
	g.counts.WallEdits++
	if g.rubble = append(g.rubble, wall); len(g.rubble) > maxRubble {
		g.counts.WallEdits++
		_, err = space.Add(g.rubble[0])
		g.rubble = slices.Delete(g.rubble, 0, 1)
	}
	return errors.Join(err, space.Remove(h))
}

// reload retunes two kinds in a table. It reads that with a new watcher, since
// an old one would notice only in real time.
func (g *game) reload() (err error) {
	g.counts.Reloads++
	table := fmt.Sprintf("name,speed,lifetime,drag,bounces\n9mm,%d,2,0.4,0\nricochet,%d,2,0,3\n", 300+g.rng.IntN(100), 30+g.rng.IntN(300))
	if err := os.WriteFile(filepath.Join(g.tables, "projectiles.csv"), []byte(table), 0o600); err != nil {
		return err
	}
	if g.watcher != nil {
		g.watcher.Close()
	}
	if g.watcher, err = arsenal.Watch(g.tables, arsenal.Options{}); err != nil {
		return err
	}
	return g.scene.SetArsenal(g.watcher.Arsenal())
}

func (g *game) save() (err error) {
	g.savedRubble = append(g.savedRubble[:0], g.rubble...)
	g.saved, err = g.scene.World.AppendSnapshot(g.saved[:0])
	return err
}

func (g *game) restore() error {
	g.counts.Restores++
	g.rubble = append(g.rubble[:0], g.savedRubble...)
	return g.scene.World.Restore(g.saved)
}
