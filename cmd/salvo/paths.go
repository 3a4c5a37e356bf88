package main

import (
	"maps"
	"slices"
	"strconv"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/tools/picture"
)

// A tracing collects the path of each projectile.
type tracing map[salvo.ID]*picture.Path

// trace returns a tracing that starts a path for each projectile that the world fires.
func trace(world *salvo.World) tracing {
	t := tracing{}
	labelled := map[uint64]bool{}
	world.SetRelay(salvo.Relay{Launch: func(first salvo.ID, s salvo.Shot) salvo.Shot {
		for pellet := range uint32(max(s.Pellets, 1)) {
			t[components.NewID(first.Tick(), first.Index()+pellet)] = &picture.Path{Points: []picture.Point{{At: s.From, Floor: s.Floor}}}
		}
		if !labelled[s.User] { // or else these are its fragments
			labelled[s.User] = true
			t[first].Label, t[first].Points[0].Mark = strconv.FormatUint(s.User, 10), picture.Fired
		}
		return s
	}})
	return t
}

func (t tracing) add(id salvo.ID, p picture.Point) { t[id].Points = append(t[id].Points, p) }

// follow adds a step's events, and where the step has left each projectile.
func (t tracing) follow(world *salvo.World, events []salvo.Event) {
	for i := range events {
		if e := &events[i]; !isVictim(e) {
			t.add(e.ID, picture.Point{At: e.Position, Floor: e.Floor, Mark: markOf(e)})
		}
	}
	rows := world.Projectiles()
	for i, id := range rows.ID {
		t.add(id, picture.Point{At: rows.Position[i], Floor: rows.Floor[i]})
	}
}

func markOf(e *salvo.Event) picture.Mark {
	switch {
	case e.Outcome == salvo.OutcomeStopped, e.End == salvo.EndStopped:
		return picture.Stopped
	case e.End != 0:
		return picture.Ended
	case e.Outcome == salvo.OutcomeBounced:
		return picture.Bounced
	case e.Type == salvo.Land:
		return picture.Landed
	case e.Type == salvo.Hit, e.Type == salvo.Enter:
		return picture.Entered
	case e.Type == salvo.Exit:
		return picture.Exited
	case e.Type == salvo.FloorChange:
		return picture.ChangedFloor
	}
	return picture.Exploded
}

func (t tracing) paths() (paths []picture.Path) {
	for _, id := range slices.SortedFunc(maps.Keys(t), salvo.ID.Compare) {
		paths = append(paths, *t[id])
	}
	return paths
}
