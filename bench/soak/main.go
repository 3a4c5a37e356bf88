// Soak runs the checks that are too long for CI. See docs/limits.md.
package main

import (
	"fmt"
	"io"
	"os"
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
	if len(args) == 0 {
		fmt.Fprint(stderr, help)
		return 2
	}
	switch args[0] {
	case "hour":
		return runHour(args[1:], stdout, stderr)
	case "rooms":
		return runRooms(args[1:], stdout, stderr)
	case "limits":
		return runLimits(args[1:], stdout, stderr)
	case "help", "-h", "-help", "--help":
		fmt.Fprint(stdout, help)
		return 0
	}
	fmt.Fprintf(stderr, "soak: unknown command %q\n\n%s", args[0], help)
	return 2
}
