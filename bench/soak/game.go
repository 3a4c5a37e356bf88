package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/arsenal"
	"github.com/salvo-sim/salvo/internal/tools/scene"
	"github.com/salvo-sim/salvo/layers"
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

	rubble []spatial.Collider // oldest first
	turret turret
	ring   [4]salvo.Checkpoint

	saved       []byte
	savedRubble []spatial.Collider
	savedTurret turret

	tables  string // a folder
	watcher *arsenal.Watcher
}

type counts struct {
	Joins, Syncs, ClientShots, Vetoes, BodiesSeen, Loots       int
	WallEdits, Reloads, Restores, Rollbacks, Barrages, Turrets int
	Enters, Landings, Blasts                                   int
}

func newGame(seed uint64) (*game, error) {
	s, err := scene.New(scene.Config{World: salvo.Config{Rate: rate, Workers: workers}, Shooters: shooters, Seed: seed, Skirmish: true})
	if err != nil {
		return nil, err
	}
	g := &game{scene: s, rng: rand.New(rand.NewPCG(seed, 2))}
	if g.server, err = netcode.NewServer(s.World, netcode.ServerConfig{Seed: seed}); err != nil {
		return nil, err
	}
	g.server.SetShotRule(jam)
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
		{11, g.hide}, {13, g.lookBack}, {53, g.bombard}, {101, g.loot}, {151, g.replaceTurret},
		{503, g.save}, {809, g.rehearse}, {1009, g.restore}, {1201, g.cutLine}, {1511, g.restartWorkers},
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
		if err := p.play(g.ticks); err != nil {
			return fmt.Errorf("client %d: %w", seat+1, err)
		}
		g.counts.BodiesSeen += len(p.client.Bodies())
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
		case n.Refusal == netcode.RefusedVeto:
			g.counts.Vetoes++
		}
	}
	for i := range events {
		switch events[i].Type {
		case salvo.Enter:
			g.counts.Enters++
		case salvo.Land:
			g.counts.Landings++
		case salvo.Blast:
			g.counts.Blasts++
		default:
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
	from := g.anyShooter().Aim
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
	if err != nil || wall.Body || wall.Position != (salvo.Vec{}) { // the scene swings its doors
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

func (g *game) anyShooter() *scene.Shooter { return &g.scene.Shooters[g.rng.IntN(shooters)] }

// bombard sets off a barrel as it was a moment ago, and lobs a sticky round at the ground nearby.
func (g *game) bombard() error {
	w, at := g.scene.World, g.anyShooter().Aim
	delay := -g.rng.Float32() * float32(w.Space().History())
	_, blastErr := w.Explode(salvo.Explosion{Position: at.From, Floor: at.Floor, Height: 1, Radius: 6, Inner: 1, Damage: 50, Delay: delay})
	shot := salvo.Shot{Kind: "limpet", From: at.From, Dir: at.Dir, Floor: at.Floor, Owner: at.Owner, Height: 1, Delay: delay}
	climb, lobErr := w.Lob(shot, 4)
	shot.Climb = climb
	_, fireErr := w.Fire(shot)
	return errors.Join(blastErr, lobErr, fireErr)
}

// lookBack has a shooter look at its own body, in a view of the past.
func (g *game) lookBack() error {
	space, s := g.scene.World.Space(), g.anyShooter()
	then, err := space.At(-g.rng.Float32() * float32(space.History()))
	if err != nil {
		return err
	}
	body, err := then.Collider(s.Owner)
	if err != nil {
		return err
	}
	found, err := then.AppendOverlaps(nil, spatial.Circle(body.Position, 0.5), layers.Shots(s.Floor))
	if err == nil && !slices.Contains(found, s.Owner) {
		return fmt.Errorf("a view of the past does not find %v where it was", s.Owner)
	}
	return err
}

// rehearse plays some ticks of an explosion that never happens, as a game with rollback would, and goes back.
func (g *game) rehearse() error {
	g.counts.Rollbacks++
	w := g.scene.World
	for i := range g.ring {
		if err := errors.Join(w.Save(&g.ring[i]), g.bombard()); err != nil {
			return err
		}
		w.Step()
	}
	return w.Rollback(&g.ring[0])
}

// hide stops or starts the replication of a shooter's body.
func (g *game) hide() error { return g.server.SetReplicated(g.anyShooter().Owner, g.rng.IntN(4) > 0) }

func (g *game) save() (err error) {
	g.savedRubble, g.savedTurret = append(g.savedRubble[:0], g.rubble...), g.turret
	g.saved, err = g.scene.World.AppendSnapshot(g.saved[:0])
	return err
}

func (g *game) restore() error {
	g.counts.Restores++
	g.rubble, g.turret = append(g.rubble[:0], g.savedRubble...), g.savedTurret
	return g.scene.World.Restore(g.saved)
}
