package client

import (
	"fmt"
	"strings"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/examples/arena/game"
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
		cue.Type, cue.Radius = "blast", c.blastRadius(e.Kind)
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

func (c *Client) blastRadius(kind string) float32 {
	for _, k := range c.world.Arsenal().Kinds {
		if k.Name == kind && k.BlastRadius > 0 {
			return k.BlastRadius
		}
	}
	return 1 // the kind was changed while this round flew
}

// stretches returns what the rounds flew in this frame. Those of other fighters
// bend at each bounce; the player's own run ahead of their events, so they cannot.
func stretches(rounds []netcode.Round, events []netcode.Event) (all []Round) {
	bends := map[salvo.ID][]salvo.Vec{}
	for _, e := range events {
		if e.Role == netcode.Proxy && e.Outcome == salvo.OutcomeBounced {
			bends[e.ID] = append(bends[e.ID], e.Position)
		}
	}
	for _, r := range rounds {
		from := r.Tail
		for _, to := range append(bends[r.ID], r.Position) {
			all = append(all, Round{From: from, To: to, Floor: r.Floor, Kind: r.Kind, Role: r.Role.String()})
			from = to
		}
	}
	return all
}
