package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/tools/cli"
	"github.com/salvo-sim/salvo/internal/tools/picture"
	"github.com/salvo-sim/salvo/internal/tools/script"
)

const shootHelp = `Usage: salvo shoot -level FILE -shots FILE [flags]

Shoot fires a table of shots and runs until they have all ended. It prints each
hit, entry into a sensor, exit, landing, change of floor, blast and end as a
line of JSON, in order of time.
`

type shootCommand struct {
	*cli.Command
	level               *cli.LevelFile
	shots, arsenal, png string
	config              salvo.Config
	ticks               uint64
}

func runShoot(args []string, stdout, stderr io.Writer) int {
	c := &shootCommand{Command: cli.New("salvo shoot", shootHelp, stdout, stderr)}
	c.level = c.LevelFlags()
	c.ArsenalFlag(&c.arsenal)
	c.KernelFlag(&c.config.Kernel)
	c.RateFlag(&c.config.Rate)
	c.StringVar(&c.shots, "shots", "", "the table of shots, in this `file`: tick, kind, x, y, dx, dy, floor, owner, ignore, height, climb")
	c.Uint64Var(&c.ticks, "ticks", 0, "stop after this `number` of ticks, and remove what still flies (default no limit)")
	c.StringVar(&c.png, "png", "", "draw each path, with its entries, exits and bounces, in this `file`")
	return c.Run(args, c.shoot)
}

func (c *shootCommand) shoot() error {
	if err := c.Require("level", "shots"); err != nil {
		return err
	}
	c.ticks = cmp.Or(c.ticks, math.MaxUint64)
	l, levelErr := c.level.Load()
	rows, shotsErr := cli.ReadTable(c.Command, c.shots, script.ReadShots)
	var err error
	c.config.Arsenal, err = c.LoadArsenal(c.arsenal)
	if err := errors.Join(levelErr, shotsErr, err); err != nil {
		return err
	}
	if err := cli.Afford(l, cli.Need{What: "shots", Count: len(rows), Bytes: 1500}); err != nil {
		return err
	}
	c.WarnOfMaterials(l, c.config.Arsenal)
	r, err := newRange(c.config, l)
	if err != nil {
		return err
	}
	defer r.world.Close()
	if err := r.schedule(c.shots, rows, c.ticks); err != nil {
		return err
	}
	if c.png == "" {
		return c.play(r)
	}
	r.tracing = trace(r.world)
	if err := c.play(r); err != nil {
		return err
	}
	return save(c.png, &picture.Map{
		Title: fmt.Sprintf("%s in %s", filepath.Base(c.shots), filepath.Base(c.level.Path)),
		Level: l, Paths: r.tracing.paths(), Seconds: float32(float64(r.tick) / c.config.Rate),
	})
}

// play prints what happens, until every shot has ended.
func (c *shootCommand) play(r *firingRange) error {
	out := bufio.NewWriter(c.Stdout)
	encoder := json.NewEncoder(out)
	for r.world.Len() > 0 || len(r.pending) > 0 {
		records, err := r.step(c.ticks)
		if err != nil {
			return err
		}
		for i := range records {
			if err := encoder.Encode(&records[i]); err != nil {
				return err
			}
		}
	}
	if r.unfired > 0 {
		c.Warn(fmt.Sprintf("-ticks %d ends the run before %d of the shots", c.ticks, r.unfired))
	}
	return out.Flush()
}
