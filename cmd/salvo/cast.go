package main

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/salvo-sim/salvo/internal/load/label"
	"github.com/salvo-sim/salvo/internal/tools/cli"
	"github.com/salvo-sim/salvo/internal/tools/script"
	"github.com/salvo-sim/salvo/spatial"
)

const castHelp = `Usage: salvo cast -level FILE -rays FILE [flags]

Cast finds the first hit of each ray among the colliders on the ray's floor that
have all of the -layers. It prints CSV: id,t,nx,ny, with empty cells for a miss.
`

type castCommand struct {
	*cli.Command
	level        *cli.LevelFile
	rays, layers string
	kernel       spatial.Kernel
	time         bool
}

func runCast(args []string, stdout, stderr io.Writer) int {
	c := &castCommand{Command: cli.New("salvo cast", castHelp, stdout, stderr)}
	c.level = c.LevelFlags()
	c.KernelFlag(&c.kernel)
	c.StringVar(&c.rays, "rays", "", "the table of rays, in this `file`: x, y, dx, dy, floor, radius")
	c.StringVar(&c.layers, "layers", "projectile", "the `layers` that a collider must all have, as in movement|projectile")
	c.BoolVar(&c.time, "time", false, "print the time for each ray on one thread, as JSON, in place of the hits")
	return c.Run(args, c.cast)
}

func (c *castCommand) cast() error {
	if err := c.Require("level", "rays"); err != nil {
		return err
	}
	caster, err := spatial.NewCaster(c.kernel)
	if err != nil {
		return err
	}
	l, err := c.level.Load()
	if err != nil {
		return err
	}
	mask, err := l.Layers.Lookup(label.Compose(c.layers))
	if err != nil {
		return fmt.Errorf("-layers: %w", err)
	}
	rows, err := cli.ReadTable(c.Command, c.rays, script.ReadRays)
	if err != nil {
		return err
	}
	if err := cli.Afford(l, cli.Need{What: "rays", Count: len(rows), Bytes: 150}); err != nil {
		return err
	}
	var space spatial.Space
	if _, err := space.AddAll(l.Colliders); err != nil {
		return err
	}
	rays := script.Batch(rows, mask)
	hits, err := caster.AppendFirstHits(nil, &space, rays)
	switch {
	case err != nil:
		return err
	case !c.time:
		return printHits(c.Stdout, &space, hits, len(rows))
	case len(rows) == 0:
		return fmt.Errorf("%s has no rays to time", c.rays)
	}

	const leastPasses, leastTime = 15, 100 * time.Millisecond
	var passes []float64
	for began := time.Now(); len(passes) < leastPasses || time.Since(began) < leastTime; {
		start := time.Now()
		if hits, err = caster.AppendFirstHits(hits[:0], &space, rays); err != nil {
			return err
		}
		passes = append(passes, float64(time.Since(start))/float64(len(rows)))
	}
	slices.Sort(passes)
	_, err = fmt.Fprintf(c.Stdout, "{\"ns_per_ray\": %.2f}\n", stat.Quantile(0.5, stat.Empirical, passes, nil))
	return err
}

func printHits(w io.Writer, space *spatial.Space, hits []spatial.RayHit, rays int) error {
	out := bufio.NewWriter(w)
	fmt.Fprintln(out, "id,t,nx,ny")
	for ray := range rays {
		if len(hits) == 0 || hits[0].Ray != ray {
			fmt.Fprintln(out, ",,,")
			continue
		}
		hit := hits[0]
		collider, err := space.Collider(hit.Collider)
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "%d,%v,%v,%v\n", collider.ID, plain(hit.T), plain(hit.Normal.X), plain(hit.Normal.Y))
		hits = hits[1:]
	}
	return out.Flush()
}

// plain turns -0 into 0, for printing.
func plain(x float32) float32 {
	if x == 0 {
		return 0
	}
	return x
}
