package main

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/tools/cli"
)

const limitsHelp = `Usage: soak limits [flags]

Goes up to each limit of a world and past it, and prints the time, the memory
held and the refusal. Fails if a limit gives way.
`

func runLimits(args []string, stdout, stderr io.Writer) int {
	c := cli.New("soak limits", limitsHelp, stdout, stderr)
	only := c.String("only", "", "try just the limit of this `name`")
	capacity := c.Int("capacity", 0, "the world's capacity, in `projectiles` (default that of a world)")
	return c.Run(args, func() error {
		chosen := slices.DeleteFunc(probes(), func(p probe) bool { return *only != "" && p.name != *only })
		if len(chosen) == 0 {
			return fmt.Errorf("-only %q names no limit", *only)
		}
		var errs []error
		for _, p := range chosen {
			errs = append(errs, p.try(stdout, salvo.Config{Workers: 1, Capacity: *capacity}))
			debug.FreeOSMemory()
		}
		return errors.Join(errs...)
	})
}

// A probe pushes a new world until it is refused.
type probe struct {
	name    string
	refusal string // what the error must say
	push    func(*salvo.World) error
}

func (p probe) try(out io.Writer, c salvo.Config) error {
	w, err := salvo.New(c)
	if err != nil {
		return err
	}
	start := time.Now()
	refusal := p.push(w)
	took := time.Since(start)
	fmt.Fprintf(out, "%-16s %7.3f s %6d MiB  %v\n", p.name, took.Seconds(), liveHeap()>>20, refusal)
	runtime.KeepAlive(w)
	if refusal == nil || !strings.Contains(refusal.Error(), p.refusal) {
		return fmt.Errorf("%w: the limit on %s was not refused with %q", cli.ErrFailed, p.name, p.refusal)
	}
	return nil
}
