package systems

import (
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/collision"
	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/spatial"
)

// resolveRows follows each row's first leg. Whether a row meets anything is a
// toss of a coin, so those that do and those that do not have a loop each.
func (w *worker) resolveRows() {
	n, enters := min(w.rows.Len(), kernel.Batch), &w.caster.Enter
	front, back := 0, kernel.Batch-1
	for i := range n {
		eventful := kernel.OneIf(enters[i] < collision.Clear) | kernel.OneIf(w.planned[i])
		w.listed[kernel.Row(int32(back))] = int32(i)
		w.listed[kernel.Row(int32(front))] = int32(i)
		front, back = front+eventful, back-1+eventful
	}
	w.flyOn(w.listed[back+1:])

	for rows := w.listed[:front]; len(rows) > 0; { // in order, so that their events are
		if stopped := w.countStops(rows); stopped > 0 {
			w.stop(rows[:stopped])
			rows = rows[stopped:]
		}
		if len(rows) > 0 {
			w.startFlight(rows[0])
			rows = rows[1:]
		}
	}
	w.order.endEarly(len(w.out.Events))
	w.ask()
}

// startFlight takes a row as far along its first leg as it can go.
func (w *worker) startFlight(i int32) {
	first := len(w.out.Events)
	if w.planned[i] {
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

// flyOn moves rows that have met nothing to the end of the tick.
func (w *worker) flyOn(rows []int32) {
	n, m := min(w.rows.Len(), kernel.Batch), &w.motion
	positions, velocities, lives, flights := w.rows.Position[:n], w.rows.Velocity[:n], w.rows.Life[:n], w.rows.Flight[:n]
	to, arrivals, carries := points(&m.To)[:n], points(&m.Velocity)[:n], points(&m.Carry)[:n]
	for _, i := range rows {
		positions[i], velocities[i] = spatial.Vec(to[i]), spatial.Vec(arrivals[i])
		flights[i].Carry = spatial.Vec(carries[i])
		life := &lives[i]
		life.Left -= 1 - life.Wait
		life.Wait = 0
		life.Flown += m.Distance[i]
	}
}

// follow takes a flight along its leg, which is one of the rays that have been cast.
func (w *worker) follow(f *flight, ray int32) {
	if f.state == sittingOut {
		f.sitOut()
	} else {
		f.look(w.caster.Crossings(ray), w.caster.Complete(ray), w.caster.Graze(ray))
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
