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

Fires shots at the corners and walls of closed rooms, and fails if one gets out.
`

func runRooms(args []string, stdout, stderr io.Writer) int {
	c := cli.New("soak rooms", roomsHelp, stdout, stderr)
	shots := c.Int("shots", 100_000_000, "fire this `many` shots")
	seed := c.Uint64("seed", 1, "the `seed` of the rooms and shots")
	first := c.Uint64("first", 0, "start at this `room`, to repeat a leak")
	return c.Run(args, func() error {
		if err := cli.Within("shots", *shots, 1, math.MaxInt); err != nil {
			return err
		}
		return besiegeRooms(c, siege.Sorts(), *seed, *first, *shots)
	})
}

// A tally counts what was fired in the rooms of one sort.
type tally struct{ rooms, shots, bouncing, dragged, wide, events, leaks int }

func besiegeRooms(c *cli.Command, sorts []siege.Sort, seed, room uint64, shots int) error {
	const maxLeaks = 10
	tallies, fired, leaks := make([]tally, len(sorts)), 0, 0
	for ; fired < shots && leaks < maxLeaks; room++ {
		d, sort := dice.New(seed, room, siege.Sizes()), room%uint64(len(sorts))
		setting := dice.Pick(d, siege.Settings()...)
		s, err := siege.New(d, sorts[sort].Build(d), setting)
		if err != nil {
			return err
		}
		n, err := exhaust(s, shots-fired)
		if tallies[sort].add(s, n); err != nil {
			c.Note(fmt.Sprintf("room %d (%s, %s): %v", room, sorts[sort].Name, setting, err))
			tallies[sort].leaks++
			leaks++
		}
		if fired += n; fired/10_000_000 > (fired-n)/10_000_000 {
			c.Note(fmt.Sprintf("%d shots", fired))
		}
	}

	fmt.Fprintf(c.Stdout, "%-9s %7s %11s %11s %11s %11s %11s %6s\n", "sort", "rooms", "shots", "bouncing", "dragged", "wide", "events", "leaks")
	for i, t := range tallies {
		fmt.Fprintf(c.Stdout, "%-9s %7d %11d %11d %11d %11d %11d %6d\n", sorts[i].Name, t.rooms, t.shots, t.bouncing, t.dragged, t.wide, t.events, t.leaks)
	}
	if leaks > 0 {
		return fmt.Errorf("%w: %d rooms leaked in %d shots", cli.ErrFailed, leaks, fired)
	}
	fmt.Fprintf(c.Stdout, "none of %d shots leaked\n", fired)
	return nil
}

// exhaust fires volleys in a room until it has had its share of the work.
// The costlier kinds get less, or they would take hours.
func exhaust(s *siege.Siege, most int) (fired int, err error) {
	share := 400_000 // steps and events
	switch k := &s.Kind; {
	case k.Bounces > 0:
		share = 6000
	case k.Radius > 0 || k.Acceleration != salvo.Vec{} || k.Fuse > 0 || k.BlastRadius > 0:
		share = 20_000
	}
	for volley := 16; fired < most && s.Steps+s.Events < share && err == nil; volley = min(volley+volley/2, 2000) {
		n := min(volley, most-fired)
		fired, err = fired+n, s.Volley(n)
	}
	return fired, err
}

func (t *tally) add(s *siege.Siege, shots int) {
	t.rooms, t.shots, t.events = t.rooms+1, t.shots+shots, t.events+s.Events
	if s.Kind.Bounces > 0 {
		t.bouncing += shots
	}
	if s.Kind.Drag > 0 || len(s.Kind.DragCurve) > 0 {
		t.dragged += shots
	}
	if s.Kind.Radius > 0 {
		t.wide += shots
	}
}
