package match

import (
	"errors"
	"math"
	"slices"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/tools/scene"
	"github.com/salvo-sim/salvo/netcode"
	"github.com/salvo-sim/salvo/spatial"
)

// A control is the run with no lag. It is the same scene, kept behind the
// server by the rewind cap, so that it can fire each client's shot at the very
// time the client did. It never rewinds.
type control struct {
	scene  *scene.Scene
	server *netcode.Server // with no peers: it only rounds shots as the real one does
	behind float64         // ticks
	skew   float64         // added to every shot's time, to see the comparison fail

	waiting          []*trial
	lagged, unlagged map[salvo.ID]*outcome

	accepted, late, compared, agreed, onBodies uint64
}

// A trial is one accepted shot, in both runs.
type trial struct {
	shot   salvo.Shot
	time   float64
	runs   [2][]outcome // with lag and without, by pellet
	flying int
	body   bool
}

type outcome struct {
	trial *trial
	hits  []spatial.Handle
}

func newControl(setup scene.Config, c netcode.ServerConfig) (*control, error) {
	s, err := scene.New(setup)
	if err != nil {
		return nil, err
	}
	server, err := netcode.NewServer(s.World, c)
	return &control{
		scene: s, server: server, behind: max(c.MaxRewind, 0).Seconds() * s.World.Rate(),
		lagged: map[salvo.ID]*outcome{}, unlagged: map[salvo.ID]*outcome{},
	}, err
}

// follow takes in the server's last tick, and runs one of its own when it is far enough behind.
func (c *control) follow(m *Match, events []salvo.Event) error {
	tick := float64(m.Scene.World.Tick() - 1)
	for _, n := range m.Server.Notices() {
		if n.Type != netcode.NoticeShot {
			continue
		}
		// The time is the client's own record, not what the server made of it.
		predicted := m.byPeer[n.Peer].predicted
		time, ok := predicted[n.ShotNumber]
		delete(predicted, n.ShotNumber)
		switch {
		case !ok:
			return errors.New("the server has a shot that its client did not fire")
		case n.Refusal != 0:
		case tick-time > c.behind:
			c.accepted, c.late = c.accepted+1, c.late+1
		default:
			pellets := max(n.Shot.Pellets, 1)
			t := &trial{shot: n.Shot, time: time + c.skew, flying: 2 * pellets}
			t.runs[0] = t.enrol(c.lagged, n.ID, pellets)
			c.accepted, c.waiting = c.accepted+1, append(c.waiting, t)
		}
	}
	c.note(c.lagged, events)
	if tick-float64(c.scene.World.Tick()) < math.Ceil(c.behind)+2 {
		return nil
	}
	return c.step()
}

func (t *trial) enrol(run map[salvo.ID]*outcome, first salvo.ID, pellets int) []outcome {
	outcomes := make([]outcome, pellets)
	for i := range outcomes {
		outcomes[i].trial = t
		run[components.NewID(first.Tick(), first.Index()+uint32(i))] = &outcomes[i]
	}
	return outcomes
}

func (c *control) step() error {
	world, err := c.scene.World, c.scene.Walk()
	now := float64(world.Tick())
	c.waiting = slices.DeleteFunc(c.waiting, func(t *trial) bool {
		if t.time >= now+1 {
			return false
		}
		t.shot.Delay = float32(max(t.time-now, 0))
		id, failed := world.Fire(t.shot)
		t.runs[1], err = t.enrol(c.unlagged, id, len(t.runs[0])), errors.Join(err, failed)
		return true
	})
	c.note(c.unlagged, c.server.Step())
	return err
}

func (c *control) note(run map[salvo.ID]*outcome, events []salvo.Event) {
	for _, e := range events {
		o := run[e.ID]
		if o == nil {
			continue
		}
		t := o.trial
		if e.Collider != 0 && e.Type != salvo.Exit {
			collider, _ := c.scene.World.Space().Collider(e.Collider) // the runs have the same handles
			o.hits, t.body = append(o.hits, e.Collider), t.body || collider.Body
		}
		if e.End == 0 {
			continue
		}
		delete(run, e.ID)
		if t.flying--; t.flying == 0 {
			c.judge(t)
		}
	}
}

func (c *control) judge(t *trial) {
	c.compared++
	if t.body {
		c.onBodies++
	}
	if slices.EqualFunc(t.runs[0], t.runs[1], func(a, b outcome) bool { return slices.Equal(a.hits, b.hits) }) {
		c.agreed++
	}
}
