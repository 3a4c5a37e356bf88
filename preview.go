package salvo

import (
	"errors"
	"fmt"
	"sync"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/ecs"
	"github.com/salvo-sim/salvo/spatial"
	"github.com/salvo-sim/salvo/systems"
)

// A Path is the whole flight of a shot.
type Path struct {
	// Points are where it starts, and where it is at each event and each tick's end.
	Points []Vec
	// Times are when it reaches each of Points, in ticks from the shot.
	Times []float32
	// Heights are how high it is at each of Points.
	Heights []float32
	// Events have no ID, and their Time counts ticks from the shot.
	Events []Event
}

// Preview fills in the path that a shot would take if no collider moved, reusing
// the path's memory. It follows the middle of the cone, and runs no hooks and fires no fragments.
// It changes nothing, so between steps any number of goroutines may call it.
// After 262,144 ticks it gives up, with an error and the path so far.
func (w *World) Preview(path *Path, s Shot) error {
	if path == nil {
		return errors.New("preview: the path is nil")
	}
	p, err := w.previews.take(w, &s)
	if err != nil {
		return fmt.Errorf("preview: %w", err)
	}
	defer w.previews.give(p)
	path.Points, path.Times = append(path.Points[:0], p.row.Position[0]), append(path.Times[:0], 0)
	path.Heights = append(path.Heights[:0], p.row.Height[0])
	path.Events = path.Events[:0]
	for tick := float32(0); tick < maxPreviewTicks; tick++ {
		p.step(p.row)
		for _, e := range p.result.Events {
			e.Time += tick
			if path.Events = append(path.Events, e); e.Type != Blast {
				path.extend(e.Position, e.Height, e.Time)
			}
		}
		if len(p.result.Survivors) == 0 {
			return nil
		}
		path.extend(p.row.Position[0], p.row.Height[0], tick+1)
	}
	return fmt.Errorf("preview: the flight is longer than %d ticks", maxPreviewTicks)
}

// Lob returns the Climb with which a shot comes down on the ground at a distance
// from its From, if nothing is in the way. The shot's own Climb makes no difference.
// It reports an error if the projectile does not fly that far.
func (w *World) Lob(s Shot, distance float32) (climb float32, err error) {
	p, err := w.previews.take(w, &s)
	if err != nil {
		return 0, fmt.Errorf("lob: %w", err)
	}
	defer w.previews.give(p)
	row, life := p.row, &p.row.Life[0]
	row.Height, p.rules.Space = nil, &p.empty // so that it flies level, and meets nothing
	left := distance - row.Position[0].Sub(s.From).Dot(row.Velocity[0].Unit())
	if !(left > 0) {
		return 0, fmt.Errorf("lob: distance %g is not beyond the muzzle", distance)
	}
	inRange := left <= life.Range
	life.Range = left
	for tick := 0; tick < maxPreviewTicks && inRange; tick++ {
		if p.step(row); len(p.result.Survivors) > 0 {
			continue
		}
		if end := p.result.Events[len(p.result.Events)-1]; end.End == EndRange {
			// It lands when height + climb*t - gravity*t*t/2 is zero.
			t := (float64(tick) + float64(end.Time)) / w.config.Rate
			gravity := float64(w.registry.versions[row.Flight[0].Tuning].Gravity)
			return float32(float64(gravity*t/2) - float64(s.Height)/t), nil
		}
		break
	}
	return 0, fmt.Errorf("lob: kind %q does not fly %g", s.Kind, distance)
}

const maxPreviewTicks = 1 << 18

func (p *Path) extend(to Vec, height, time float32) {
	if last := len(p.Points) - 1; to != p.Points[last] || height != p.Heights[last] {
		p.Heights = append(p.Heights, height)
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
	empty   spatial.Space
}

func (p *previewer) step(row components.Columns) {
	p.stepper.Step(&p.rules, row, p.touches, &p.result)
	p.touches, p.result.Touches = p.result.Touches, p.touches
}

type previewers struct {
	mu   sync.Mutex
	idle []*previewer
}

// take returns a previewer whose row is the middle of a shot's cone.
func (ps *previewers) take(w *World, s *Shot) (*previewer, error) {
	var v volley
	s.Spread, s.Delay = 0, 0
	kind, err := w.registry.offer(s.Kind)
	if err == nil {
		err = w.load(&v, s, kind)
	}
	if err != nil {
		return nil, err
	}
	v.Velocity = v.velocity(s, 0)
	p, err := ps.takeIdle(w)
	if err != nil {
		return nil, err
	}
	p.row.Set(0, &v.Projectile)
	p.touches = p.touches[:0]
	return p, nil
}

func (ps *previewers) takeIdle(w *World) (*previewer, error) {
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
	store.Widen()
	store.Extend(1)
	stepper, err := systems.NewStepper(systems.Options{Kernel: w.config.Kernel})
	return &previewer{stepper: stepper, rules: rules, row: store.Columns()}, err
}

func (ps *previewers) give(p *previewer) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	ps.idle = append(ps.idle, p)
}
