// Soak runs the checks that are too long for CI. See docs/limits.md.
package main

import (
	"io"
	"os"

	"github.com/salvo-sim/salvo/internal/tools/cli"
)

const help = `Usage: soak COMMAND [flags]

Commands:
  hour    play a long match, and check that the heap and the goroutines stay flat
  rooms   fire shots inside closed rooms, and check that none gets out
  limits  go past each limit of a world, and check that it is refused

Run 'soak COMMAND -h' for a command's flags.
Exit status: 0 done, 1 a check failed, 2 bad usage.
`

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

func run(args []string, stdout, stderr io.Writer) int {
	return cli.Subcommands{"hour": runHour, "rooms": runRooms, "limits": runLimits}.Dispatch("soak", help, args, stdout, stderr)
}
