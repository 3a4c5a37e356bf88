package client

import (
	"fmt"
	"slices"
	"strings"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/examples/arena/internal/game"
	"github.com/salvo-sim/salvo/netcode"
)

// appendCues appends the effects to play for an event.
func (c *Client) appendCues(cues []Cue, e *netcode.Event) []Cue {
	cue := Cue{Place: game.Place{At: e.Position, Floor: e.Floor}, Dir: e.Normal, Kind: e.Kind, Material: strings.ToLower(e.Material)}
	switch {
	case e.Role == netcode.Heard && (e.Type == netcode.Muzzle || e.Type == netcode.Blast):
		cue.Type = "sound"
	case e.Type == netcode.Muzzle:
		cue.Type = "muzzle"
	case e.Type == netcode.Whizz:
		cue.Type = "whizz"
	case e.Type == netcode.Hit, e.Type == netcode.Exit, e.Type == netcode.Blast && e.Body:
		cue.Type = "impact"
	case e.Type == netcode.Blast:
		cue.Type, cue.Radius = "blast", e.Radius
	case e.Type == netcode.Refused:
		cue = Cue{Type: "text", Place: c.self.predicted, Text: "shot refused"}
	default:
		return cues
	}
	if e.Role == netcode.Own && e.Body && e.Type != netcode.Exit {
		cues = append(cues, Cue{Type: "text", Place: cue.Place, Text: fmt.Sprintf("%.0f", e.Damage)})
	}
	return append(cues, cue)
}

// stretches returns the straight lines that the rounds flew in this frame.
func stretches(rounds []netcode.Round) (all []Round) {
	for _, r := range rounds {
		from := r.Tail
		for _, to := range slices.Concat(r.Bounces, []salvo.Vec{r.Position}) {
			all = append(all, Round{From: from, To: to, Floor: r.Floor, Height: r.Height, Kind: r.Kind, Role: r.Role.String()})
			from = to
		}
	}
	return all
}
