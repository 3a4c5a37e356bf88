// Salvo casts rays and fires shots in a level, and checks levels and arsenals,
// without a game around them. See docs/commands.md.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/salvo-sim/salvo/internal/cli"
	"github.com/salvo-sim/salvo/internal/picture"
)

const help = `Usage: salvo COMMAND [flags]

Commands:
  cast   find the first hit of each ray in a table
  shoot  fire a table of shots, and print what happens to each
  check  validate a level and an arsenal, and say what was read

Run 'salvo COMMAND -h' for a command's flags.
Exit status: 0 done, 1 a check failed, 2 bad input or usage.
`

func main() {
	cli.SpareAddressSpace()
	os.Exit(run(os.Args[1:], os.Stdout, os.Stderr))
}

func run(args []string, stdout, stderr io.Writer) int {
	if len(args) == 0 {
		fmt.Fprint(stderr, help)
		return 2
	}
	switch args[0] {
	case "cast":
		return runCast(args[1:], stdout, stderr)
	case "shoot":
		return runShoot(args[1:], stdout, stderr)
	case "check":
		return runCheck(args[1:], stdout, stderr)
	case "help", "-h", "-help", "--help":
		fmt.Fprint(stdout, help)
		return 0
	}
	fmt.Fprintf(stderr, "salvo: unknown command %q\n\n%s", args[0], help)
	return 2
}

func save(path string, m *picture.Map) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(m.WritePNG(f), f.Close())
}
