package main

import (
	"maps"
	"slices"
	"strconv"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/tools/picture"
)

// A tracing collects the path of each shot, by its row.
type tracing map[uint64]*picture.Path

func (t tracing) add(shot uint64, p picture.Point) {
	if t[shot] == nil {
		t[shot] = &picture.Path{Label: strconv.FormatUint(shot, 10)}
	}
	t[shot].Points = append(t[shot].Points, p)
}

// follow adds a step's events, and where the step has left each projectile.
func (t tracing) follow(world *salvo.World, events []salvo.Event) {
	for i := range events {
		if e := &events[i]; !isVictim(e) {
			t.add(e.User, picture.Point{At: e.Position, Floor: e.Floor, Mark: markOf(e)})
		}
	}
	rows := world.Projectiles()
	for i, shot := range rows.User {
		t.add(shot, picture.Point{At: rows.Position[i], Floor: rows.Floor[i]})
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
	case e.Type == salvo.Hit:
		return picture.Entered
	case e.Type == salvo.Exit:
		return picture.Exited
	case e.Type == salvo.FloorChange:
		return picture.ChangedFloor
	}
	return picture.Exploded
}

func (t tracing) paths() (paths []picture.Path) {
	for _, shot := range slices.Sorted(maps.Keys(t)) {
		paths = append(paths, *t[shot])
	}
	return paths
}
