package salvo

import (
	"errors"
	"fmt"
	"sync"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/ecs"
	"github.com/salvo-sim/salvo/systems"
)

// A Path is the whole flight of a shot.
type Path struct {
	// Points are where it starts, and where it is at each event and each tick's end.
	Points []Vec
	// Times are when it reaches each of Points, in ticks from the shot.
	Times []float32
	// Events have no ID, and their Time counts ticks from the shot.
	Events []Event
}

// Preview fills in the path that a shot would take if no collider moved, reusing
// the path's memory. It follows the middle of the cone, and runs no hooks.
// It changes nothing, so between steps any number of goroutines may call it.
// After 262,144 ticks it gives up, with an error and the path so far.
func (w *World) Preview(path *Path, s Shot) error {
	if path == nil {
		return errors.New("preview: the path is nil")
	}
	var v volley
	s.Spread, s.Delay = 0, 0
	kind, err := w.registry.offer(s.Kind)
	if err == nil {
		err = w.load(&v, &s, kind)
	}
	if err != nil {
		return fmt.Errorf("preview: %w", err)
	}
	v.Velocity = v.velocity(&s, 0)

	p, err := w.previews.take(w)
	if err != nil {
		return err
	}
	defer w.previews.give(p)
	p.row.Set(0, &v.Projectile)
	p.touches = p.touches[:0]
	path.Points, path.Times, path.Events = append(path.Points[:0], v.Position), append(path.Times[:0], 0), path.Events[:0]
	for tick := float32(0); tick < maxPreviewTicks; tick++ {
		p.stepper.Step(&p.rules, p.row, p.touches, &p.result)
		p.touches, p.result.Touches = p.result.Touches, p.touches
		for _, e := range p.result.Events {
			e.Time += tick
			if path.Events = append(path.Events, e); e.Type != Blast {
				path.extend(e.Position, e.Time)
			}
		}
		if len(p.result.Survivors) == 0 {
			return nil
		}
		path.extend(p.row.Position[0], tick+1)
	}
	return fmt.Errorf("preview: the flight is longer than %d ticks", maxPreviewTicks)
}

const maxPreviewTicks = 1 << 18

func (p *Path) extend(to Vec, time float32) {
	if to != p.Points[len(p.Points)-1] {
		p.Points, p.Times = append(p.Points, to), append(p.Times, time)
	}
}

// A previewer is the working memory of one preview.
type previewer struct {
	stepper *systems.Stepper
	rules   systems.Rules
	row     components.Columns
	touches []systems.Touch
	result  systems.Result
}

type previewers struct {
	mu   sync.Mutex
	idle []*previewer
}

func (ps *previewers) take(w *World) (*previewer, error) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	rules := w.currentRules() // which may write, so under the lock
	rules.Frozen = true
	if n := len(ps.idle) - 1; n >= 0 {
		p := ps.idle[n]
		ps.idle, p.rules = ps.idle[:n], rules
		return p, nil
	}
	store := ecs.NewStore()
	store.Extend(1)
	stepper, err := systems.NewStepper(systems.Options{Kernel: w.config.Kernel})
	return &previewer{stepper: stepper, rules: rules, row: store.Columns()}, err
}

func (ps *previewers) give(p *previewer) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	ps.idle = append(ps.idle, p)
}
