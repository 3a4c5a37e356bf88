package main

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"time"

	"github.com/salvo-sim/salvo/internal/tools/cli"
)

const hourHelp = `Usage: soak hour [flags]

Plays a team match on the generated building, with clients that come and go over
a bad network, looted guns, explosions, wall edits, arsenal reloads, rollbacks
and restores. Fails unless the live heap is flat and every goroutine ends.
`

func runHour(args []string, stdout, stderr io.Writer) int {
	c := cli.New("soak hour", hourHelp, stdout, stderr)
	length := c.Duration("length", time.Hour, "the simulated `time` to play")
	seed := c.Uint64("seed", 1, "the `seed` of the building and the match")
	return c.Run(args, func() error {
		if *length < time.Minute {
			return fmt.Errorf("-length %v is under a minute", *length)
		}
		return soak(c.Stdout, *seed, int(length.Seconds()*rate))
	})
}

func soak(out io.Writer, seed uint64, ticks int) error {
	idle := runtime.NumGoroutine()
	g, err := newGame(seed)
	if err != nil {
		return err
	}
	readings, err := watch(out, ticks, g.tick, g.replaceGuests)
	fmt.Fprintf(out, "%d shots; %+v\n", g.scene.Shots, g.counts)
	if err = errors.Join(err, g.close()); err == nil {
		err = errors.Join(readings.checkHeap(out), readings.checkGoroutines(), awaitGoroutines(idle, 5*time.Second))
	}
	if err != nil {
		return fmt.Errorf("%w: %w", cli.ErrFailed, err)
	}
	fmt.Fprintln(out, "the heap is flat, and no goroutine leaked")
	return nil
}
