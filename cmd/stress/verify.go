package main

import (
	"fmt"
	"strings"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/testkit/oracle"
	"github.com/salvo-sim/salvo/internal/tools/cli"
)

const flightsVerifiedATick = 32

// A verifier has the oracle check a sample of every tick's flights.
type verifier struct{ checker *oracle.Checker }

func newVerifier(s *session) verifier {
	// The checker takes its sample within the step, in a system of its own.
	world := s.scene.World
	world.AddSystem(func(salvo.Batch) { s.stepAside() })
	checker := oracle.NewChecker(world, flightsVerifiedATick, s.options.scene.Seed)
	checker.Relayed = s.net.Clients > 0
	world.AddSystem(func(salvo.Batch) { s.meter.resume() })
	return verifier{checker}
}

func (v verifier) observe(events []salvo.Event) error {
	v.checker.Check(events)
	return nil
}

func (v verifier) finish(r *report) error {
	verified, mismatches := v.checker.Counts()
	r.Verified, r.Mismatches = &verified, &mismatches
	r.extra = append(r.extra, line{"Verified", fmt.Sprintf("%d flights, mismatches: %d", verified, mismatches)})
	if mismatches > 0 {
		return fmt.Errorf("%w: the oracle disagrees on %d of %d flights:\n%s", cli.ErrFailed, mismatches, verified, strings.Join(v.checker.Problems(), "\n"))
	}
	return nil
}
