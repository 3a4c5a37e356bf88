package systems

import (
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/collision"
	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/internal/geom"
	"github.com/salvo-sim/salvo/spatial"
)

// A flight exists to carry a row's state from one contact to the next. A plain
// contact leaves none: it stands alone, on a leg that move has given, and either
// ends the row or is with a wall of no thickness. A row that has no others stays
// in the columns, and the same rules are applied to it there.

// plainHits holds the plain contacts that have been decided, until their events are written.
// Each step of that takes them all in a loop of its own, which keeps its few columns in registers.
type plainHits struct {
	n                int
	row, find, event [plainBatch]int32
	damage           [plainBatch]float32
	outcome          [plainBatch]components.Outcome

	points, to, normal [plainBatch]geom.Vec // the first holds the legs' starts, until the kernel has lifted them
	enter              [plainBatch]float32
}

// plainBatch is as many events as stay in the first-level cache.
const plainBatch = 256

func (p *plainHits) set(hit int, row, find int32, outcome components.Outcome, damage float32) {
	h := uint(hit) % plainBatch
	p.row[h], p.find[h] = row, find
	p.outcome[h], p.damage[h] = outcome, damage
}

// excludeSkewed leaves to flights the rows that slow down and cross a mover, since their leg may be too long for it.
func (w *worker) excludeSkewed(rows []int32) {
	for _, i := range rows {
		if w.motion.Keep[kernel.Row(i)] != 1 && w.caster.CrossesMover(i) {
			w.needsFlight.Add(i)
		}
	}
}

// excludePiercing leaves to flights the rows that may pierce and cross more than still segments. Few of them would prove plain.
func (w *worker) excludePiercing() {
	piercing := w.caster.Detailed
	piercing.KeepAll(&w.rays.deep)
	w.needsFlight.AddAll(&piercing)
}

// excludeRemembering leaves to flights the rows whose touches bear on a still segment: one that was
// passed through while it moved is not hit again, and a memory that is full must make room.
func (w *worker) excludeRemembering(rows []int32) {
	for _, i := range rows {
		if w.rows.Flight[i].Status&hasTouches == 0 || w.needsFlight.Has(i) {
			continue
		}
		touches := w.memory.of(i)
		if len(touches) >= maxTouches || remembersAny(touches, w.caster.Finds(i)) {
			w.needsFlight.Add(i)
		}
	}
}

func remembersAny(touches []Touch, finds []collision.Find) bool {
	for k := range finds {
		for t := range touches {
			if touches[t].Whole == spatial.Handle(finds[k].Handle) {
				return true
			}
		}
	}
	return false
}

// decidePlain decides the contacts of the first rows, for as long as they have only
// plain ones and there is room for those. It returns how many rows that is.
func (w *worker) decidePlain(rows []int32) (decided int) {
	hits, before := &w.plain, w.plain.n
	for decided < len(rows) {
		decided += w.decideStops(rows[decided:])
		if decided == len(rows) || !w.decideAll(rows[decided]) {
			break
		}
		decided++
	}
	first := len(w.out.Events)
	events := w.out.extend(hits.n - before)
	kernel.Prefetch(events)
	for k := range events {
		hits.event[uint(before+k)%plainBatch] = int32(first + k)
	}
	return decided
}

// decideStops takes the commonest of those rows: each is stopped by the one thing that it meets, a still segment.
func (w *worker) decideStops(rows []int32) (decided int) {
	hits, caster, surfaces := &w.plain, w.caster, w.rules.Surfaces
	finds, penetrations := caster.AllFinds(), w.rows.Penetration
	damages := w.rows.Damage[:len(penetrations)]
	rows = rows[:min(len(rows), plainBatch-hits.n)]
	for ; decided < len(rows); decided++ {
		i := kernel.Row(rows[decided])
		if !w.simple.Has(i) {
			break
		}
		k := caster.Place(i)
		find := &finds[k]
		if !caster.Clearance(i).Holds(find.Enter()) || !surfaces[find.Material].stops(penetrations[i]) {
			break
		}
		hits.set(hits.n+decided, i, k, components.OutcomeStopped, damages[i])
		w.order.early[i] = 1
	}
	hits.n += decided
	return decided
}

// decideAll takes any one row. If that has a contact that is not plain, it reports false and has changed nothing.
func (w *worker) decideAll(i int32) bool {
	hits, finds := &w.plain, w.caster.Finds(i)
	if w.needsFlight.Has(i) || hits.n+len(finds) > plainBatch {
		return false
	}
	tuning, hasBounce := w.tuningOf(i), w.rows.Flight[i].Bounces > 0
	mayPierce := tuning.speedDecay == 0 && w.rays.deep.Has(i)
	penetration, damage := w.rows.Penetration[i], w.rows.Damage[i]
	first := w.caster.Place(i)
	met, stopped := 0, false
	for ; met < len(finds) && !stopped; met++ {
		find := &finds[met]
		surface := &w.rules.Surfaces[find.Material]
		outcome, cost := surface.decide(penetration, false, surface.mayBounce(hasBounce))
		hits.set(hits.n+met, i, first+int32(met), outcome, damage)
		switch {
		case !w.standsAlone(i, find):
			return false
		case outcome == components.OutcomePierced && mayPierce && find.Brief():
			penetration, damage = penetration-cost, w.weaken(damage, tuning, cost)
		case outcome == components.OutcomeStopped && (find.Brief() || w.stopsPlainly(i, w.caster.Detail(find))):
			stopped = true
		default:
			return false
		}
	}
	hits.n += met
	w.order.early[i] = int32(met)
	w.rows.Penetration[i], w.rows.Damage[i] = penetration, damage
	w.flyingOn.AddIf(i, int32(kernel.OneIf(!stopped)))
	return true
}

// standsAlone reports whether a find is of a wall or a body, and its row has come near nothing else on the way.
func (w *worker) standsAlone(i int32, find *collision.Find) bool {
	return !find.Crowded && w.caster.Clearance(i).Holds(find.Enter()) && find.Class <= collision.Body
}

// stopsPlainly reports whether [flight.approach] would simply lift a row off a
// crossing, and the row cannot have passed through that before.
func (w *worker) stopsPlainly(i int32, c *collision.Crossing) bool {
	hasSkin := c.Moved && c.Seals()
	return !c.Intricate && c.Enter > 0 && !hasSkin && w.rows.Flight[i].Status&hasTouches == 0
}

// reportPlain writes the events of the contacts that wait.
func (w *worker) reportPlain() {
	hits, events, finds := &w.plain, w.out.Events, w.caster.AllFinds()
	n := min(hits.n, plainBatch)
	for h := range n {
		i, find := kernel.Row(hits.row[h]), &finds[hits.find[h]]
		hits.points[h], hits.to[h] = w.rays.from[i], w.rays.to[i]
		hits.normal[h], hits.enter[h] = w.caster.Normal(find), find.Enter()
	}
	w.set.Lifts(kernel.Pairs(hits.points[:n]), kernel.Pairs(hits.to[:]), hits.enter[:], kernel.Pairs(hits.normal[:]))
	w.describePlain()
	for h := 0; h < n && !w.steady; h++ {
		w.adjust(&events[hits.event[h]], hits.row[h])
	}
	for h := 0; h < n && w.keepsEnded; h++ {
		if hits.outcome[h] == components.OutcomeStopped {
			w.showStop(&events[hits.event[h]], hits.row[h], hits.enter[h])
		}
	}
	hits.n = 0
}

// describePlain gives the events what their rows say, as [flight.describe] does.
func (w *worker) describePlain() {
	hits, events, ids := &w.plain, w.out.Events, w.rows.ID
	finds := w.caster.AllFinds()
	n := len(ids)
	kinds, owners, users, velocities := w.rows.Kind[:n], w.rows.Owner[:n], w.rows.User[:n], w.rows.Velocity[:n]
	for h := range min(hits.n, plainBatch) {
		i, e := kernel.Row(hits.row[h]), &events[hits.event[h]]
		e.ID, e.Time = ids[i], hits.enter[h]
		e.Position, e.Velocity = spatial.Vec(hits.points[h]), velocities[i]
		involve(e, finds[hits.find[h]].Fixture, hits.normal[h])
		e.Owner, e.User = owners[i], users[i]
		e.Height, e.Damage = 0, hits.damage[h]
		e.Kind, e.Floor = kinds[i], w.rays.floor[i]
		e.Type, e.Outcome = components.Hit, hits.outcome[h]
		e.End = components.EndStopped * components.Reason(kernel.OneIf(e.Outcome == components.OutcomeStopped))
	}
}

// adjust corrects the event of a plain contact for falloff, the surface, a late start, drag and height.
func (w *worker) adjust(e *components.Event, i int32) {
	tuning, life := w.tuningOf(i), &w.rows.Life[i]
	flown := life.Flown + float32(w.motion.Distance[i]*e.Time)
	e.Damage = w.rules.Surfaces[e.Material].scale(e.Damage * tuning.damageAt(flown))
	g := glide{travel: w.motion.Travel[i], keep: w.motion.Keep[i]}
	after, keep := tuning.air().reach(e.Velocity.Len(), 1-life.Wait, g, e.Time)
	e.Time, e.Velocity = min(life.Wait+after, 1), e.Velocity.Scale(keep)
	if w.rows.Height != nil {
		e.Height = w.rows.Height[i]
	}
}

// showStop leaves a row as a flight would that has been stopped at a fraction of its leg.
func (w *worker) showStop(e *components.Event, i int32, fraction float32) {
	r := &w.rows
	life, flight := &r.Life[i], &r.Flight[i]
	r.Position[i], r.Velocity[i] = e.Position, e.Velocity
	spendTick(life)
	life.Flown += float32(w.motion.Distance[i] * fraction)
	flight.Carry = spatial.Vec{}
	flight.Status |= components.Ended
}
