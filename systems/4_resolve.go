package systems

import (
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/collision/kernel"
)

// resolveRows follows each row's first leg. Those that meet something are taken in
// order, so that their events are, and the rest go to the end of the tick together.
func (w *worker) resolveRows() {
	eventful := w.caster.Hit
	eventful.AddAll(&w.planned)
	w.needsFlight.AddAll(&w.planned)
	w.flyingOn = kernel.FirstRows(w.rows.Len())
	w.flyingOn.RemoveAll(&eventful)
	w.ended = eventful // until they are found to go on

	rows := w.set.AppendRows(w.listed[:0], &eventful, 0)
	if !w.steady {
		w.excludeSkewed(rows)
	}
	w.excludePiercing()
	if len(w.memory.touches) > 0 {
		w.excludeRemembering(rows)
	}
	w.simple = w.caster.Lone
	w.simple.RemoveAll(&w.needsFlight)
	w.simple.RemoveAll(&w.motion.Bouncing)
	for len(rows) > 0 {
		if !w.needsFlight.Has(rows[0]) {
			rows = rows[w.decidePlain(rows):]
		}
		switch {
		case w.plain.n > plainBatch/2:
			w.reportPlain()
		case len(rows) > 0:
			w.startFlight(rows[0])
			rows = rows[1:]
		}
	}
	w.reportPlain()
	w.ended.RemoveAll(&w.flyingOn)
	w.set.Land(&w.motion, &w.flyingOn)
	w.order.endEarly(len(w.out.Events))
	w.ask()
}

// startFlight takes a row as far along its first leg as it can go.
func (w *worker) startFlight(i int32) {
	first := len(w.out.Events)
	if w.planned.Has(i) {
		w.follow(w.flightOf[i], i)
	} else {
		f := w.nextFlight(i)
		f.takeMove()
		w.follow(f, i)
		if f.state != done {
			w.keepFlight()
		}
	}
	w.order.early[i] = int32(len(w.out.Events) - first)
}

// resolveFlights follows the legs of the flights that have been cast again.
func (w *worker) resolveFlights() {
	for k, f := range w.active {
		first := len(w.out.Events)
		w.follow(f, int32(k))
		w.order.late(f.row, first, len(w.out.Events))
	}
	w.ask()
}

// follow takes a flight along its leg, which is one of the rays that have been cast.
func (w *worker) follow(f *flight, ray int32) {
	if f.state == sittingOut {
		f.sitOut()
	} else {
		f.look(w.caster.Crossings(ray), w.caster.Complete(ray), w.caster.Clearance(ray))
	}
	w.carryOn(f)
}

// carryOn walks until a flight is done or must wait, and files it.
func (w *worker) carryOn(f *flight) {
	f.follow()
	switch f.state {
	case done:
		f.store()
	case needsCast:
		w.requeued = append(w.requeued, f)
	default:
		w.asking.flights = append(w.asking.flights, f)
	}
}

// asking holds the flights that wait at a contact for the game's word.
type asking struct {
	flights, answered []*flight
	rows              []int
	contacts          []*components.Event
}

// ask puts the waiting contacts to the game, and carries on, until none is left.
func (w *worker) ask() {
	for a := &w.asking; len(a.flights) > 0; {
		a.answered, a.flights = a.flights, a.answered[:0]
		a.rows, a.contacts = a.rows[:0], a.contacts[:0]
		for _, f := range a.answered {
			f.show()
			a.rows, a.contacts = append(a.rows, w.firstRow+int(f.row)), append(a.contacts, &f.question.event)
		}
		w.rules.Decide(a.rows, a.contacts)
		for _, f := range a.answered {
			first := len(w.out.Events)
			f.obey()
			w.carryOn(f)
			w.order.late(f.row, first, len(w.out.Events))
		}
	}
}
