// Stress has hundreds of moving shooters empty their magazines across the
// floors of a level, and reports what each tick cost. See docs/commands.md.
package main

import (
	"context"
	"errors"
	"io"
	"math"
	"os"
	"os/signal"
	"syscall"

	"github.com/salvo-sim/salvo/internal/tools/cli"
	"github.com/salvo-sim/salvo/internal/tools/scene"
)

const help = `Usage: stress [flags]

Stress has moving shooters empty their magazines on every floor of a level, and
reports what each tick cost. With no flags it generates a building and hands
out every built-in weapon. Ctrl-C ends a run early, with its report.

Examples:
  stress -weapon rifle -live 100000 -workers 1    the cost of a step
  stress -level map.tmx -solid name:wall -verify  check flights on your own map
  stress -arsenal tables -watch                   edit tables while it runs
  stress -live 100000 -cpuprofile cpu.prof        then: go tool pprof -tags cpu.prof

Exit status: 0 done, 1 a check failed, 2 bad input or usage.
`

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // so that a second Ctrl-C kills
	os.Exit(run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// options holds the command line.
type options struct {
	*cli.Command
	scene    scene.Config
	stage    *cli.Stage
	arsenal  string
	ticks    int
	watch    bool
	verify   bool
	json     bool
	page     string
	profiles profiles
	net      netOptions
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	o := &options{Command: cli.New("stress", help, stdout, stderr)}
	o.stage = o.StageFlags()
	o.ArsenalFlag(&o.arsenal)
	o.KernelFlag(&o.scene.World.Kernel)
	o.RateFlag(&o.scene.World.Rate)
	o.StringVar(&o.scene.Weapon, "weapon", "", "give every shooter the weapon of this `name` (default all weapons, in turn)")
	o.IntVar(&o.scene.Shooters, "shooters", 256, "the `number` of shooters")
	o.IntVar(&o.scene.Live, "live", 0, "ignore the rate of fire, and top up to this `number` of projectiles before each tick")
	o.IntVar(&o.ticks, "ticks", 600, "the `number` of ticks to run")
	o.Uint64Var(&o.scene.Seed, "seed", 1, "the `number` that decides the building, the shooters and their shots")
	o.IntVar(&o.scene.World.Workers, "workers", 0, "the greatest `number` of goroutines in a step (default one for each CPU)")
	o.BoolVar(&o.scene.Skirmish, "skirmish", false, "add teams, crouching and lobbed grenades; and to the building low cover, sensors and swinging doors")
	o.BoolVar(&o.watch, "watch", false, "reload -arsenal when it is saved; runs in real time, until Ctrl-C or -ticks")
	o.BoolVar(&o.verify, "verify", false, "check a sample of every tick's flights against a brute-force oracle")
	o.BoolVar(&o.json, "json", false, "print the report as one JSON object")
	o.StringVar(&o.page, "report", "", "write a page of charts and maps to this HTML `file`")
	o.profiles.flags(o.Command)
	o.net.flags(o.Command)
	return o.Run(args, func() error { return stress(ctx, o) })
}

// settle checks the flags against their limits and each other.
func (o *options) settle() error {
	if o.watch && o.arsenal == "" {
		return errors.New("-watch needs an -arsenal")
	}
	o.profiles.keepCPU = o.page != ""
	if o.watch && !o.Given("ticks") {
		o.ticks = math.MaxInt32
	}
	return errors.Join(
		o.net.settle(o.Command),
		cli.Within("shooters", o.scene.Shooters, 1, 1<<17),
		cli.Within("live", o.scene.Live, 0, 1<<26),
		cli.Within("ticks", o.ticks, 1, math.MaxInt32),
	)
}
