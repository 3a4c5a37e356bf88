package netcode

import "github.com/salvo-sim/salvo"

// maxGuesses bounds the search for a steered velocity. Each guess leaves of the
// error only the share that a tick's drag takes, so a few reach the last bit.
const maxGuesses = 6

// A guess is a trial flight of a round that may have been steered.
type guess struct {
	flight
	track *track
	tried salvo.Vec // the velocity that it set out with
}

// findSteering looks among the bent rounds for those that flew freely, but from
// another velocity. A client can fly those itself, for a sixth of a correction's bytes.
func (t *tracker) findSteering(flown []track) {
	t.guesses = t.guesses[:0]
	for i := range flown {
		if r := &flown[i]; r.bent && r.first == none && r.start.wait >= 0 {
			t.guesses = append(t.guesses, guess{flight: r.flight, track: r, tried: r.velocity})
		}
	}
	for range maxGuesses {
		t.flights = t.flights[:0]
		for i := range t.guesses {
			g := &t.guesses[i]
			g.state = g.track.start
			g.velocity = g.tried
			t.flights = append(t.flights, &g.flight)
		}
		t.integrator.step(t.flights, 1)
		open := t.guesses[:0]
		for i := range t.guesses {
			if g := &t.guesses[i]; g.refine() {
				open = append(open, *g)
			}
		}
		t.guesses = open
	}
}

// refine takes a guess that was right for the round's steering, and otherwise reports whether it has a better one.
func (g *guess) refine() bool {
	r := g.track
	if g.state == r.state {
		r.state = g.state // as clients will have it, down to the sign of a zero
		r.steered = true
		r.steering = steeringOf(r.start.velocity, g.tried, r.lastTurn)
		r.turn = turnBetween(r.start.velocity, g.tried)
		return false
	}
	miss := r.velocity.Sub(g.velocity)
	g.tried = g.tried.Add(miss)
	return miss != salvo.Vec{} && finite(g.tried.Len())
}
