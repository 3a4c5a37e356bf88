// Package cli is what the commands have in common: their flags, the files
// that those name, and their exit statuses.
package cli

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/salvo-sim/salvo/spatial"
)

// ErrFailed marks the error of a check that ran and did not pass.
var ErrFailed = errors.New("check failed")

// A Command is one run of a program or subcommand.
type Command struct {
	*flag.FlagSet
	Stdout, Stderr io.Writer
	help           string
}

// New returns a command whose -h prints help and then its flags.
func New(name, help string, stdout, stderr io.Writer) *Command {
	c := &Command{FlagSet: flag.NewFlagSet(name, flag.ContinueOnError), Stdout: stdout, Stderr: stderr, help: help}
	c.SetOutput(io.Discard)
	return c
}

// Run parses args, calls do, and returns the exit status: 0 if all went well,
// 1 for [ErrFailed], and 2 for any other error.
func (c *Command) Run(args []string, do func() error) int {
	err := c.Parse(args)
	if err == nil && c.NArg() > 0 {
		err = fmt.Errorf("unexpected argument %q", c.Arg(0))
	}
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprintf(c.Stdout, "%s\nFlags:\n", c.help)
		c.SetOutput(c.Stdout)
		c.PrintDefaults()
		return 0
	case err != nil:
		err = fmt.Errorf("%w\nRun '%s -h' for usage", err, c.Name())
	default:
		collectSooner()
		err = do()
	}
	if err == nil {
		return 0
	}
	c.Note(err.Error())
	if errors.Is(err, ErrFailed) {
		return 1
	}
	return 2
}

// Note prints a message on standard error.
func (c *Command) Note(message string) { fmt.Fprintf(c.Stderr, "%s: %s\n", c.Name(), message) }

// Warn prints a warning on standard error.
func (c *Command) Warn(message string) { c.Note("warning: " + message) }

// Given reports whether a flag was on the command line.
func (c *Command) Given(name string) (given bool) {
	c.Visit(func(f *flag.Flag) { given = given || f.Name == name })
	return given
}

// Require returns an error that names the first of the flags that is empty.
func (c *Command) Require(names ...string) error {
	for _, name := range names {
		if c.Lookup(name).Value.String() == "" {
			return fmt.Errorf("-%s is required", name)
		}
	}
	return nil
}

// Within returns an error that names the flag unless its value is from lo to hi.
func Within[N int | float64](name string, value, lo, hi N) error {
	if value >= lo && value <= hi {
		return nil
	}
	return fmt.Errorf("-%s %v is not from %v to %v", name, value, lo, hi)
}

// KernelFlag defines -kernel.
func (c *Command) KernelFlag(k *spatial.Kernel) {
	c.TextVar(k, "kernel", spatial.Auto, "run on this `kernel`: auto, portable, avx2 or avx512")
}

// RateFlag defines -rate. It refuses zero, which a world would take for 60.
func (c *Command) RateFlag(rate *float64) {
	*rate = 60
	c.Func("rate", "ticks a second, in `Hz` (default 60)", func(s string) error { return parsePositive(s, rate) })
}

// ReadTable opens a file and reads it with one of the table readers.
func ReadTable[Row any](c *Command, file string, read func(string, io.Reader, func(string)) ([]Row, error)) ([]Row, error) {
	f, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return read(file, f, c.Warn)
}
