// Peers races Salvo against other ray casters on the same level and rays,
// checks everyone's answers, and prints the ratios beside Salvo's targets.
// See docs/commands.md.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/salvo-sim/salvo/internal/tools/cli"
)

const help = `Usage: peers [flags]

Peers races Salvo's kernels against Embree 4, Box2D 2.4, jakecoffman/cp, Godot 3
and a plain Go grid: for the first hit of a ray, for all its hits, and among
moving bodies. It checks every answer, and then times Salvo's whole ticks.
Everything runs once in each round, and a ratio is the median of those within a
round, so that the machine's drift cancels. A peer that is not installed is
skipped. With no flags it uses a generated building and generated rays.

Exit status: 0 done, 1 wrong answers, 2 bad input or usage.
`

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

// options holds the command line.
type options struct {
	*cli.Command
	stage               *cli.Stage
	rifleRays, slowRays string
	embree              string
	skip                []string
	seed                uint64
	rounds, rays, live  int
	bodies              int
	turn                time.Duration
}

func run(args []string, stdout, stderr io.Writer) int {
	o := &options{Command: cli.New("peers", help, stdout, stderr)}
	o.stage = o.StageFlags()
	o.StringVar(&o.rifleRays, "rifle", "", "a `file` of rays as long as a tick of a rifle round (default generated)")
	o.StringVar(&o.slowRays, "slow", "", "a `file` of short rays (default generated)")
	o.StringVar(&o.embree, "embree", cmp.Or(os.Getenv("EMBREE_ROOT"), os.Getenv("CONDA_PREFIX")),
		"the `folder` that holds Embree's include and lib (default $EMBREE_ROOT, or $CONDA_PREFIX)")
	o.Uint64Var(&o.seed, "seed", 1, "the `number` that decides whatever is generated")
	o.IntVar(&o.rounds, "rounds", 5, "the `number` of rounds")
	o.IntVar(&o.rays, "rays", 50_000, "the `number` of rays to generate of each length")
	o.IntVar(&o.bodies, "bodies", 10_000, "the `number` of moving bodies")
	o.IntVar(&o.live, "live", 100_000, "the `number` of projectiles in a whole tick; a hundredth and ten times as many run too")
	o.DurationVar(&o.turn, "turn", 100*time.Millisecond, "the least `time` that each contestant runs in a round")
	o.Func("skip", "a `list` of parts to leave out, from: "+strings.Join(parts(), ","), func(list string) error {
		for part := range strings.SplitSeq(list, ",") {
			if o.skip = append(o.skip, part); !slices.Contains(parts(), part) {
				return fmt.Errorf("there is no part %q", part)
			}
		}
		return nil
	})
	return o.Run(args, o.race)
}

func parts() []string {
	return []string{"embree", "box2d", "cp", "godot", "plain", "piercing", "moving", "build", "ticks"}
}

func (o *options) wants(part string) bool { return !slices.Contains(o.skip, part) }

func (o *options) race() error {
	err := errors.Join(
		cli.Within("rounds", o.rounds, 1, 1000),
		cli.Within("rays", o.rays, 1, 10_000_000),
		cli.Within("bodies", o.bodies, 1, 100_000),
		cli.Within("live", o.live, 100, 1_000_000),
		cli.Within("turn", o.turn.Seconds(), 0, 60),
	)
	if err != nil {
		return err
	}
	c, err := o.loadCourse()
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "salvo-peers")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	r := &results{course: c}
	if o.wants("ticks") { // first, while the process has used little memory for anything else
		if r.ticks, err = newTickTrials(c.scene, o.live); err != nil {
			return err
		}
	}
	if r.contestants, err = o.enter(c, dir); err != nil {
		return err
	}
	for round := range o.rounds {
		o.Note(fmt.Sprintf("round %d of %d", round+1, o.rounds))
		if err := o.playRound(r); err != nil {
			return err
		}
	}
	return errors.Join(r.print(o.Stdout), r.verdict())
}

func (o *options) playRound(r *results) error {
	for contest := range contests {
		for _, c := range r.contestants {
			if err := c.run(r.course, contest, o.turn); err != nil {
				return fmt.Errorf("%s: %w", c.name, err)
			}
		}
	}
	if o.wants("build") {
		if err := r.builds.run(r.course.walls); err != nil {
			return err
		}
	}
	if r.ticks != nil {
		return r.ticks.run(o.turn, o.rounds)
	}
	return nil
}
