package main

import (
	"fmt"
	"io"
	"math"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/testkit/dice"
	"github.com/salvo-sim/salvo/internal/testkit/siege"
	"github.com/salvo-sim/salvo/internal/tools/cli"
)

const roomsHelp = `Usage: soak rooms [flags]

Fires shots at the corners and walls of closed rooms, and more from each of their
events, and fails if one gets out. The rooms stand still, move or turn, and have
links and other materials flush with their walls.
`

func runRooms(args []string, stdout, stderr io.Writer) int {
	c := cli.New("soak rooms", roomsHelp, stdout, stderr)
	shots := c.Int("shots", 100_000_000, "fire at least this `many` shots")
	seed := c.Uint64("seed", 1, "the `seed` of the rooms and shots")
	first := c.Uint64("first", 0, "start at this `room`, to repeat a leak")
	return c.Run(args, func() error {
		if err := cli.Within("shots", *shots, 1, math.MaxInt); err != nil {
			return err
		}
		return besiegeRooms(c, siege.Sorts(), *seed, *first, *shots)
	})
}

// A tally counts what was fired in the rooms of one motion.
type tally struct{ rooms, shots, bouncing, dragged, wide, fused, events, leaks int }

func besiegeRooms(c *cli.Command, sorts []siege.Sort, seed, room uint64, shots int) error {
	const maxLeaks, progress = 10, 10_000_000
	tallies, fired, leaks := map[siege.Motion]tally{}, 0, 0
	for ; fired < shots && leaks < maxLeaks; room++ {
		d, sort := dice.New(seed, room, siege.Sizes()), sorts[room%uint64(len(sorts))]
		motion, lining := dice.Pick(d, siege.Motions()...), dice.Pick(d, siege.Linings()...)
		s, err := siege.New(d, sort.Build(d), motion, lining)
		if err != nil {
			return err
		}
		t := tallies[motion]
		if err := exhaust(s, shareOf(sort, motion, lining, &s.Kind), shots-fired); err != nil {
			c.Note(fmt.Sprintf("room %d (%s, %s, %s): %v", room, sort.Name, motion, lining, err))
			t.leaks++
			leaks++
		}
		t.add(s)
		tallies[motion] = t
		fired += s.Shots
		if fired/progress > (fired-s.Shots)/progress {
			c.Note(fmt.Sprintf("%d shots", fired))
		}
	}

	const row = "%-9v %7v %11v %11v %11v %11v %11v %11v %6v\n"
	fmt.Fprintf(c.Stdout, row, "motion", "rooms", "shots", "bouncing", "dragged", "wide", "fused", "events", "leaks")
	for _, motion := range siege.Motions() {
		t := tallies[motion]
		fmt.Fprintf(c.Stdout, row, motion, t.rooms, t.shots, t.bouncing, t.dragged, t.wide, t.fused, t.events, t.leaks)
	}
	if leaks > 0 {
		return fmt.Errorf("%w: %d rooms leaked in %d shots", cli.ErrFailed, leaks, fired)
	}
	fmt.Fprintf(c.Stdout, "none of %d shots leaked\n", fired)
	return nil
}

// shareOf returns how many steps and events a room gets. A shot in one that turns
// costs a hundred times what the cheapest does, so equal shares would take hours.
func shareOf(sort siege.Sort, motion siege.Motion, lining siege.Lining, k *salvo.Kind) int {
	const least = 1000
	plain := k.Bounces <= 1 && k.Fuse == 0 && k.Fragments == 0 && k.Acceleration == salvo.Vec{}
	primitive := sort.Name != "polygons" && sort.Name != "concave"
	switch {
	case motion != siege.Still && motion != siege.Moved:
		return least
	case !plain || !primitive:
		return 3 * least
	case motion == siege.Moved || lining != siege.Bare:
		return 50 * least
	}
	return 5000 * least
}

// exhaust fires volleys in a room until it has had its share of the work, or enough shots.
func exhaust(s *siege.Siege, share, enough int) error {
	for volley := 8; s.Shots < enough && s.Steps+s.Events < share; volley = min(volley+volley/2, 2000) {
		if err := s.Volley(min(volley, enough-s.Shots)); err != nil {
			return err
		}
	}
	return nil
}

// add counts a room. The columns for features hold the shots in rooms whose kind has each.
func (t *tally) add(s *siege.Siege) {
	t.rooms++
	t.shots += s.Shots
	t.events += s.Events
	if s.Kind.Bounces > 0 {
		t.bouncing += s.Shots
	}
	if s.Kind.Drag > 0 || len(s.Kind.DragCurve) > 0 {
		t.dragged += s.Shots
	}
	if s.Kind.Radius > 0 {
		t.wide += s.Shots
	}
	if s.Kind.Fuse > 0 {
		t.fused += s.Shots
	}
}
