package salvo

import (
	"slices"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/ecs"
	"github.com/salvo-sim/salvo/systems"
)

// catchUp is the working memory for shots that were fired in the past. They fly
// in a store of their own, so that a past tick costs only what it has in the air.
type catchUp struct {
	due     bool // such a shot has been fired, and has yet to catch up
	store   *ecs.Store
	late    []lateRow // by row of store
	touches []systems.Touch
	result  systems.Result
	bursts  []systems.Explosion // with their times counted from the present

	events   []Event
	reported bool // a step has returned those
}

type lateRow struct {
	origin int     // its row in the world
	ago    int     // the tick in which it starts
	time   float32 // and when in that
}

// begin drops the events of the last step, unless a hook's panic cut that short.
func (p *catchUp) begin() {
	if p.reported {
		p.events = p.events[:0]
	}
	p.reported = false
}

// catchUp flies the late shots through the ticks that they missed, all
// together, with the systems of a normal tick and a view of the space as it was.
func (w *World) catchUp() {
	p := &w.past
	for ago := p.collect(w); ago > 0 && len(p.late) > 0; ago-- {
		w.hooks.ago = ago
		p.release(ago)
		w.steerLate(ago)
		w.setRules(ago, 0)
		w.stepper.Step(&w.rules, p.store.Columns(), p.touches, &p.result)
		p.keepResult(w, ago)
	}
	w.hooks.ago = 0
	for i := range p.late {
		p.show(w, i)
	}
	w.touches = append(w.touches, p.touches...)
	if len(p.touches) > 0 { // an earlier call in this step may have left later IDs
		slices.SortStableFunc(w.touches[w.firstTouchOfTick():], func(a, b systems.Touch) int { return a.ID.Compare(b.ID) })
	}
	w.flushQueue()
	w.fireFragments(p.bursts)
}

func (w *World) firstTouchOfTick() int {
	first := len(w.touches)
	for first > 0 && w.touches[first-1].ID.Tick() == w.tick {
		first--
	}
	return first
}

// collect copies the late rows out, and returns how many ticks ago the first was fired.
func (p *catchUp) collect(w *World) (oldest int) {
	if p.store == nil {
		p.store = ecs.NewStore()
	}
	rows := w.Projectiles()
	if rows.Height != nil {
		p.store.Widen()
	}
	p.store.Truncate(0)
	p.due = false
	p.late, p.touches, p.bursts = p.late[:0], p.touches[:0], p.bursts[:0]
	first, _ := rows.Find(components.NewID(w.tick, 0))
	for row := first; row < rows.Len(); row++ {
		life := &rows.Life[row]
		if !(life.Wait < 0) || rows.Flight[row].Status&components.Gone != 0 {
			continue
		}
		life.Wait = max(life.Wait, -float32(w.space.History())) // in case the history was cut since
		ago, time := splitDelay(life.Wait)
		p.late, oldest = append(p.late, lateRow{row, ago, time}), max(oldest, ago)
		copied := rows.Get(row)
		i, columns := p.store.Extend(1)
		columns.Set(i, &copied)
	}
	return oldest
}

// release starts the rows that were fired in a tick, and has those of later ones wait.
func (p *catchUp) release(ago int) {
	lives := p.store.Columns().Life
	for i, late := range p.late {
		if late.ago == ago {
			lives[i].Wait = late.time
		} else if late.ago < ago {
			lives[i].Wait = 1
		}
	}
}

// show copies a late row to the world's, for a hook or for good, and returns that.
func (p *catchUp) show(w *World, i int) (row int) {
	late, rows := p.store.Columns(), w.Projectiles()
	copied := late.Get(i)
	copied.Flight.Status |= rows.Flight[p.late[i].origin].Status & components.Removed // by a hook
	rows.Set(p.late[i].origin, &copied)
	return p.late[i].origin
}

// steerLate runs the Steer hooks that ask for it, on the late rows that have started.
func (w *World) steerLate(ago int) {
	p, h := &w.past, &w.hooks
	if !slices.ContainsFunc(h.kinds, func(k kindHooks) bool { return k.SteerLate }) {
		return
	}
	h.clearRows()
	late, rows := p.store.Columns(), w.Projectiles()
	for i, kind := range late.Kind {
		row := p.show(w, i)
		if k := h.byKind[kind]; k != nil && k.SteerLate && p.late[i].ago >= ago {
			k.rows = append(k.rows, row)
		}
	}
	w.callReading(func(f *Factory) func(Batch) { return f.Steer })
	for i := range p.late {
		steered := rows.Get(p.late[i].origin)
		late.Set(i, &steered)
	}
}

// keepResult takes what a past tick has left, and drops the rows that have ended.
// Their last state stays in the world's rows, for hooks.
func (p *catchUp) keepResult(w *World, ago int) {
	p.touches, p.result.Touches = p.result.Touches, p.touches
	for _, e := range p.result.Events {
		e.Time -= float32(ago)
		p.events = append(p.events, e)
	}
	for _, x := range p.result.Bursts {
		x.Event.Time -= float32(ago)
		p.bursts = append(p.bursts, x)
	}
	kept := 0
	for i, flight := range p.store.Columns().Flight {
		if flight.Status&components.Ended == 0 {
			p.late[kept] = p.late[i]
			kept++
			continue
		}
		p.show(w, i)
		if flight.Status&components.Removed == 0 { // or it has been counted
			w.live--
		}
	}
	p.late = p.late[:kept]
	p.store.Keep(p.result.Survivors)
}

// before returns the events of catching up followed by those of the tick.
func (p *catchUp) before(events []Event) []Event {
	p.reported = true
	if len(p.events) == 0 {
		return events
	}
	p.events = append(p.events, events...)
	return p.events
}
