package main

import (
	"cmp"
	"slices"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/layers"
)

// A record is one line that shoot prints. Scripts depend on its JSON keys.
type record struct {
	Shot   uint64       `json:"shot"`
	Event  string       `json:"event"`
	Time   float64      `json:"time"`
	X      float32      `json:"x"`
	Y      float32      `json:"y"`
	Floor  layers.Floor `json:"floor"`
	Speed  float32      `json:"speed"`
	Height float32      `json:"height"`
	Kind   string       `json:"kind"`

	Collider *uint32  `json:"collider,omitempty"`
	Material string   `json:"material,omitempty"`
	NX       *float32 `json:"nx,omitempty"`
	NY       *float32 `json:"ny,omitempty"`
	Damage   *float32 `json:"damage,omitempty"`
	Outcome  string   `json:"outcome,omitempty"`
	Reason   string   `json:"reason,omitempty"`
}

// records returns the lines for the events of the tick just stepped, in order
// of time. An event that both hits and ends gives two.
func (r *firingRange) records(events []salvo.Event) []record {
	var records []record
	var centre *salvo.Event
	for i := range events {
		e := &events[i]
		if !isVictim(e) {
			centre = e
		}
		common := record{
			Shot: e.User, Time: (float64(r.tick) + float64(e.Time)) / r.world.Rate(),
			X: plain(centre.Position.X), Y: plain(centre.Position.Y), Floor: e.Floor, Speed: e.Velocity.Len(),
			Height: plain(centre.Height), Kind: r.world.KindName(e.Kind),
		}
		if e.Type != salvo.End {
			records = append(records, r.describe(common, e))
		}
		if e.End != 0 {
			common.Event, common.Reason = "end", e.End.String()
			records = append(records, common)
		}
	}
	slices.SortStableFunc(records, func(a, b record) int { return cmp.Compare(a.Time, b.Time) })
	return records
}

// isVictim reports whether e is one of those that follow a blast. Its position
// is the point reached, and not the projectile's.
func isVictim(e *salvo.Event) bool { return e.Type == salvo.Blast && e.Collider != 0 }

func (r *firingRange) describe(line record, e *salvo.Event) record {
	line.Event = e.Type.String()
	if e.Collider == 0 {
		return line
	}
	line.Collider = new(r.ids[e.Collider])
	if e.Type == salvo.FloorChange {
		return line
	}
	line.Material = r.world.Space().MaterialName(e.Material)
	line.NX, line.NY = new(plain(e.Normal.X)), new(plain(e.Normal.Y))
	if e.Type != salvo.Exit && e.Type != salvo.Enter {
		line.Damage = new(e.Damage)
	}
	if e.Type == salvo.Hit {
		line.Outcome = e.Outcome.String()
	}
	return line
}
