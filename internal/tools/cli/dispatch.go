package cli

import (
	"fmt"
	"io"
	"slices"
)

// Subcommands are a program's commands by name. Each returns its exit status.
type Subcommands map[string]func(args []string, stdout, stderr io.Writer) int

// Dispatch runs the subcommand that the first argument names, or prints help.
func (s Subcommands) Dispatch(program, help string, args []string, stdout, stderr io.Writer) int {
	switch {
	case len(args) == 0:
		fmt.Fprint(stderr, help)
	case s[args[0]] != nil:
		return s[args[0]](args[1:], stdout, stderr)
	case slices.Contains([]string{"help", "-h", "-help", "--help"}, args[0]):
		fmt.Fprint(stdout, help)
		return 0
	default:
		fmt.Fprintf(stderr, "%s: unknown command %q\n\n%s", program, args[0], help)
	}
	return 2
}
