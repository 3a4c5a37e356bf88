package netcode

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/netcode/internal/bitpack"
)

// A replica is what a client knows of the server's world.
type replica struct {
	confirmed  uint64
	coder      frameCoder
	registry   registry
	materials  []string
	walls      *clientWalls
	integrator *integrator
	movers     clientMovers
	rounds     []round    // in order of ID
	waypoints  []waypoint // of all the rounds, in the last tick
	bounces    []bounce   // in order of ID and time

	// Working memory for one frame.
	updates   []record
	steerings []record
	answers   []answer
	flights   []*flight
}

type round struct {
	flight
	role  Role
	shot  uint64
	index int // of its pellet
	ended bool
	path  [2]int // its stretch of waypoints
	look
}

// An answer says which of the server's rounds a predicted shot has become.
type answer struct {
	id salvo.ID
	prediction
}

// maxHeld is more rounds than a server ever sends.
const maxHeld = 2*maxRounds + maxPellets

// apply takes the replica through the tick of a frame.
func (c *Client) apply(frame []byte) error {
	w := &c.replica
	w.coder.Coder = c.reader(frame)
	w.coder.begin(w.confirmed)
	w.updates, w.answers = w.updates[:0], w.answers[:0]
	w.steerings = w.steerings[:0]
	for !w.coder.Done() {
		var m record
		if w.coder.record(&m); w.coder.Err != nil {
			return w.coder.Err
		}
		if err := c.take(&m); err != nil {
			return err
		}
	}
	var err error
	if c.events, err = w.walls.applyPending(c.events, float64(w.confirmed)); err != nil {
		return err
	}
	slices.SortFunc(w.rounds, func(a, b round) int { return a.id.Compare(b.id) })
	w.flights = w.flights[:0]
	for i := range w.rounds {
		if i > 0 && w.rounds[i].id == w.rounds[i-1].id {
			return fmt.Errorf("round %v is sent twice", w.rounds[i].id)
		}
		w.flights = append(w.flights, &w.rounds[i].flight)
	}
	w.integrator.catchUp(w.flights, w.confirmed)
	if err := w.steer(); err != nil {
		return err
	}
	w.integrator.step(w.flights, 1)
	if err := c.update(); err != nil {
		return err
	}
	c.handOver()
	slices.SortStableFunc(w.bounces, func(a, b bounce) int { return cmp.Or(a.id.Compare(b.id), cmp.Compare(a.time, b.time)) })
	w.confirmed++
	return nil
}

// take acts on a record, or keeps it until the rounds have flown.
func (c *Client) take(m *record) error {
	w := &c.replica
	switch m.typ {
	case recordEffect, recordWhizz, recordCorrection:
		w.updates = append(w.updates, *m)
	case recordSteering:
		w.steerings = append(w.steerings, *m)
	case recordLaunch, recordEntry, recordSound:
		k, err := w.registry.resolve(m.kind, c.rate)
		if err != nil {
			return err
		}
		if m.typ != recordSound {
			return c.admit(m, k)
		}
		e := Event{Type: Muzzle, Time: float64(w.confirmed), Role: Heard, Kind: k.Name, Position: m.effect.position, Floor: m.effect.floor}
		if m.effect.typ == salvo.Blast {
			e.Type, e.Radius = Blast, k.BlastRadius
		}
		c.upcoming = append(c.upcoming, e)
	case recordExplosion:
		f := &m.effect
		e := Event{Time: (startOf(w.confirmed) + f.time).ticks(), Role: m.role, ID: m.id, User: m.user, Position: f.position, Floor: f.floor}
		w.describe(&e, f, m.radius)
		c.upcoming = append(c.upcoming, e)
	case recordAnswer:
		c.takeAnswer(m)
	case recordMaterial:
		if len(w.materials) > 1<<16 || len(m.data) > bitpack.MaxName {
			return fmt.Errorf("material %d, of %d bytes, is past the limits", len(w.materials), len(m.data))
		}
		w.materials = append(w.materials, string(m.data))
	case recordWall:
		return w.walls.queue(c.reader(m.data))
	case recordRemovals:
		return w.walls.queueRemovals(c.reader(m.data))
	case recordMover:
		return w.updateMover(c.reader(m.data))
	case recordStride:
		return w.takeStride(m.mover, m.stride)
	case recordLoadout:
		return c.rearm(m.data)
	case recordDismissal:
		return fmt.Errorf("the server has ended the connection: %q", m.data)
	case recordArsenal:
		var arsenal salvo.Arsenal
		if err := arsenal.UnmarshalBinary(m.data); err != nil {
			return err
		}
		w.registry.replace(arsenal, c.rate)
		return c.world.SetArsenal(arsenal)
	}
	return nil
}

// admit adds the rounds of a launch or an entry.
func (c *Client) admit(m *record, k *kind) error {
	w, l := &c.replica, &m.launch
	r := round{flight: flight{id: m.id, kind: k, user: m.user, state: m.state, turn: m.turn}, role: Proxy}
	if m.own {
		r.role = Own
	}
	age := w.confirmed - m.id.Tick()
	switch {
	case len(w.rounds)+l.pellets >= maxHeld:
		return fmt.Errorf("a client holds at most %d rounds", maxHeld)
	case m.typ == recordEntry:
		w.rounds = append(w.rounds, r)
		return nil
	case age > maxReplay:
		return fmt.Errorf("the launch of round %v is %d ticks old", m.id, age)
	}
	first, last := 0, l.pellets
	if m.pellet > 0 {
		first, last = m.pellet-1, m.pellet
	}
	for r.index = first; r.index < last; r.index++ {
		r.id, r.state = components.NewID(m.id.Tick(), m.id.Index()+uint32(r.index-first)), l.pellet(k, r.index)
		r.wait -= float32(age)
		w.rounds = append(w.rounds, r)
	}
	fired := startOf(m.id.Tick()) + max(l.delay, 0)
	if fired >= startOf(w.confirmed) && first == 0 && !slices.ContainsFunc(w.answers, func(a answer) bool { return a.id == m.id }) {
		r.id = m.id
		e := r.event(Muzzle, fired)
		e.Position, e.Floor, e.Normal = l.from, l.floor, l.aim.dir(aimBits).Unit()
		e.Height = l.height
		c.upcoming = append(c.upcoming, e)
	}
	return nil
}

func (r *round) event(t EventType, at moment) Event {
	return Event{Type: t, Time: at.ticks(), Role: r.role, ID: r.id, ShotNumber: r.shot, Kind: r.kind.Name, User: r.user}
}

// update applies the tick's effects and corrections, and lays out each round's path.
func (c *Client) update() error {
	w := &c.replica
	for _, a := range w.answers {
		rounds := w.volley(a)
		for i := range rounds {
			rounds[i].shot = a.number
		}
	}
	slices.SortStableFunc(w.updates, func(a, b record) int { return a.id.Compare(b.id) })
	updates, start := w.updates, float64(w.confirmed)
	w.waypoints = w.waypoints[:0]
	for i := range w.rounds {
		r := &w.rounds[i]
		r.path[0] = len(w.waypoints)
		w.waypoints = append(w.waypoints, r.start.waypoint(start+float64(max(r.start.wait, 0))))
		for ; len(updates) > 0 && updates[0].id == r.id && !r.ended; updates = updates[1:] {
			if m := &updates[0]; m.typ == recordCorrection {
				r.state, r.turn = m.state, m.turn
			} else {
				c.play(r, m)
			}
		}
		if !r.ended {
			c.extend(r, r.waypoint(start+1))
		}
		r.path[1] = len(w.waypoints)
	}
	if len(updates) > 0 {
		return fmt.Errorf("round %v is not in flight", updates[0].id)
	}
	return nil
}

// steer gives rounds the velocities with which they begin the tick.
func (w *replica) steer() error {
	for i := range w.steerings {
		m := &w.steerings[i]
		at, ok := w.find(m.id)
		if !ok {
			return fmt.Errorf("round %v is not in flight", m.id)
		}
		r := &w.rounds[at]
		velocity := m.steering.velocity(r.velocity, r.turn)
		if !finite(velocity.X) || !finite(velocity.Y) {
			return fmt.Errorf("round %v is steered to %v", m.id, velocity)
		}
		r.turn = turnBetween(r.velocity, velocity)
		r.velocity = velocity
	}
	return nil
}

func (w *replica) find(id salvo.ID) (index int, ok bool) {
	return slices.BinarySearchFunc(w.rounds, id, func(r round, id salvo.ID) int { return r.id.Compare(id) })
}

// volley returns the rounds that an answer names.
func (w *replica) volley(a answer) []round {
	first, ok := w.find(a.id)
	if !ok {
		return nil
	}
	return w.rounds[first:min(first+len(a.pellets), len(w.rounds))]
}

// play turns an effect or a whizz into an event.
func (c *Client) play(r *round, m *record) {
	w, f := &c.replica, &m.effect
	e := r.event(Whizz, startOf(w.confirmed)+f.time)
	e.Position, e.Floor = f.position, f.floor
	if m.typ == recordEffect {
		if f.ahead != offLine {
			e.Position, e.Floor = r.ahead(float32(f.ahead)*float32(w.coder.grid)), r.start.floor
		}
		w.describe(&e, f, r.kind.BlastRadius)
		if f.outcome == salvo.OutcomeBounced {
			w.bounces = append(w.bounces, bounce{r.id, e.waypoint()})
		}
		if r.ended = f.end != 0; f.typ != salvo.Blast || r.ended {
			c.extend(r, e.waypoint())
		}
	}
	c.upcoming = append(c.upcoming, e)
}

// describe fills in all that an effect says of an event but its place and time.
func (w *replica) describe(e *Event, f *effect, radius float32) {
	e.Type, e.Outcome, e.End = EventType(f.typ), f.outcome, f.end
	e.Normal, e.Height = f.normal, f.height
	e.Body, e.ColliderUser, e.Damage = f.body, f.target, f.damage
	if int(f.material) < len(w.materials) && (f.typ != salvo.End && f.typ != salvo.Blast || f.body) {
		e.Material = w.materials[f.material]
	}
	if f.typ == salvo.Blast {
		e.Radius = radius
	}
}

func (e *Event) waypoint() waypoint { return waypoint{e.Time, e.Position, e.Floor, e.Height} }

// extend adds a waypoint to a round's path. All that a late shot has missed is
// at the start of the tick, so the path gets a point for where that left it.
func (c *Client) extend(r *round, to waypoint) {
	w := &c.replica
	last, start := w.waypoints[len(w.waypoints)-1], float64(w.confirmed)
	if r.start.wait < 0 && last.time == start && to.time > start {
		back, most := float32((to.time-start)/c.rate)*r.velocity.Len(), to.position.Sub(last.position).Len()
		if back < most {
			caughtUp := to.toward(last, back/most)
			caughtUp.time, caughtUp.floor = start, last.floor
			caughtUp.height = max(to.height-float32(r.climb*float32((to.time-start)/c.rate)), 0)
			w.waypoints = append(w.waypoints, caughtUp)
		}
	}
	w.waypoints = append(w.waypoints, to)
}

// AppendConfirmed appends the server's rounds that the client holds, in order
// of ID, as they were at [Client.Confirmed]. Their positions and velocities
// are the server's, bit for bit.
func (c *Client) AppendConfirmed(dst []Round) []Round {
	for i := range c.replica.rounds {
		if r := &c.replica.rounds[i]; !r.ended {
			dst = append(dst, r.shown(r.waypoint(0), r.start.position))
		}
	}
	return dst
}
