package salvo

import (
	"math"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/ecs"
	"github.com/salvo-sim/salvo/systems"
)

// catchUp is the working memory for shots that were fired in the past.
type catchUp struct {
	due     bool // such a shot has been fired since the last step
	store   *ecs.Store
	origins []int32 // by row of store: the row in the world
	touches []systems.Touch
	result  systems.Result
	events  []Event
}

// catchUp flies the late shots through the ticks that they missed, all
// together, with the systems of a normal tick and the space as it was.
func (w *World) catchUp() {
	p := &w.past
	if p.events = p.events[:0]; !p.due {
		return
	}
	rows := w.Projectiles()
	oldest := p.collect(&rows, w.tick, w.space.History())
	for ago := range w.space.Past(oldest) {
		w.stepper.Step(&w.rules, p.store.Columns(), p.touches, &p.result)
		p.touches, p.result.Touches = p.result.Touches, p.touches
		for _, e := range p.result.Events {
			e.Time -= float32(ago)
			p.events = append(p.events, e)
		}
		p.retire(&rows)
	}
	late := p.store.Columns()
	for i := range late.Len() {
		survivor := late.Get(i)
		rows.Set(int(p.origins[i]), &survivor)
	}
	w.touches = append(w.touches, p.touches...) // theirs are the newest IDs
}

// retire drops the late rows that have ended, leaving their last state in the world's rows for hooks.
func (p *catchUp) retire(rows *components.Columns) {
	late, kept := p.store.Columns(), 0
	for i, origin := range p.origins {
		if late.Flight[i].Status&components.Ended != 0 {
			ended := late.Get(i)
			rows.Set(int(origin), &ended)
		} else {
			p.origins[kept] = origin
			kept++
		}
	}
	p.origins = p.origins[:kept]
	p.store.Keep(p.result.Survivors)
}

// collect copies the late rows out, leaving them marked as ended, and returns
// how many ticks ago the first was fired.
func (p *catchUp) collect(rows *components.Columns, tick uint64, history int) (oldest int) {
	if p.store == nil {
		p.store = ecs.NewStore()
	}
	p.store.Truncate(0)
	p.due, p.origins, p.touches = false, p.origins[:0], p.touches[:0]
	first, _ := rows.Find(components.NewID(tick, 0))
	for row := first; row < rows.Len(); row++ {
		if life := &rows.Life[row]; life.Wait < 0 && rows.Flight[row].Status&components.Gone == 0 {
			life.Wait = max(life.Wait, -float32(history)) // in case the history was cut since
			oldest = max(oldest, int(math.Ceil(float64(-life.Wait))))
			p.origins = append(p.origins, int32(row))
		}
	}
	for _, row := range p.origins {
		late := rows.Get(int(row))
		late.Life.Wait += float32(oldest)
		i, columns := p.store.Extend(1)
		columns.Set(i, &late)
		rows.Flight[row].Status |= components.Ended
	}
	return oldest
}

// before returns the events of catching up followed by those of the tick.
func (p *catchUp) before(events []Event) []Event {
	if len(p.events) == 0 {
		return events
	}
	p.events = append(p.events, events...)
	return p.events
}
