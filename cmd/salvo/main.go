// Salvo casts rays and fires shots in a level, and checks levels and arsenals,
// without a game around them. See docs/commands.md.
package main

import (
	"errors"
	"io"
	"os"

	"github.com/salvo-sim/salvo/internal/tools/cli"
	"github.com/salvo-sim/salvo/internal/tools/picture"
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
	os.Exit(run(os.Args[1:], os.Stdout, os.Stderr))
}

func run(args []string, stdout, stderr io.Writer) int {
	return cli.Subcommands{"cast": runCast, "shoot": runShoot, "check": runCheck}.Dispatch("salvo", help, args, stdout, stderr)
}

func save(path string, m *picture.Map) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(m.WritePNG(f), f.Close())
}
