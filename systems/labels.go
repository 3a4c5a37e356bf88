package systems

import (
	"context"
	"runtime/pprof"
)

type system int

const (
	outside system = iota
	spawning
	planning
	moving
	casting
	resolving
	blasting
	joining
)

// labels holds a context for each system. A nil *labels does nothing.
type labels [joining + 1]context.Context

func newLabels(base context.Context) *labels {
	if base == nil {
		return nil
	}
	l := &labels{outside: base}
	for i, name := range []string{"spawn", "plan", "move", "cast", "resolve", "blast", "join"} {
		l[i+1] = pprof.WithLabels(base, pprof.Labels("system", name))
	}
	return l
}

func (l *labels) enter(s system) {
	if l != nil {
		pprof.SetGoroutineLabels(l[s])
	}
}
