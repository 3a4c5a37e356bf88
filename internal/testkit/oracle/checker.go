package oracle

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

const maxProblems = 5

// A Checker compares a sample of a world's flights with the oracle's. A flight
// is one projectile in one tick.
//
// It does not know what an Impact hook changes, nor a system added after it,
// and it takes up a shot fired in the past only once that has caught up.
type Checker struct {
	world   *salvo.World
	perTick int
	random  *rand.Rand

	tick     uint64 // of the step that was sampled
	survey   survey
	samples  []sample // by ID
	followed []sample // from the last tick: those with something to remember

	arsenal salvo.Arsenal
	kinds   map[salvo.KindID]version

	judge judge
	story []record

	verified, mismatches, undecided int
	problems                        []string
}

type sample struct {
	row    components.Projectile
	kind   *salvo.Kind
	memory memory
}

// A version is a kind as every projectile has it that was fired since some tick.
type version struct {
	kind  *salvo.Kind
	since uint64
}

// NewChecker returns a checker that samples up to perTick flights in each of
// the world's steps. It changes nothing in the world.
func NewChecker(w *salvo.World, perTick int, seed uint64) *Checker {
	c := &Checker{world: w, perTick: perTick, random: rand.New(rand.NewPCG(seed, 0)), tick: w.Tick() - 1, kinds: map[salvo.KindID]version{}}
	c.survey.placed = map[spatial.Handle]struct{}{}
	c.judge.random, c.judge.seconds = rand.New(rand.NewPCG(seed, 1)), 1/w.Rate()
	c.readArsenal(w.Tick())
	w.AddSystem(c.sample)
	return c
}

// Counts returns how many flights have been judged, and how many of those were wrong.
func (c *Checker) Counts() (verified, mismatches int) { return c.verified, c.mismatches }

// Undecided returns how many flights were left out of the counts, because what
// happens in them hangs on rounding.
func (c *Checker) Undecided() int { return c.undecided }

// Problems describes the first few mismatches.
func (c *Checker) Problems() []string { return slices.Clone(c.problems) }

func (c *Checker) sample(b salvo.Batch) {
	if c.tick++; c.tick != c.world.Tick() { // the world has been restored
		c.tick, c.followed = c.world.Tick(), c.followed[:0]
		for id, v := range c.kinds {
			c.kinds[id] = version{v.kind, c.tick}
		}
	}
	c.samples = slices.Grow(c.samples[:0], min(c.perTick, b.Len()))
	for _, s := range c.followed {
		if row, ok := b.Find(s.row.ID); ok && (b.Len() <= c.perTick || 2*len(c.samples) < c.perTick) {
			s.row = b.Get(row)
			c.samples = append(c.samples, s)
		}
	}
	c.followed = c.followed[:0]

	// One row is drawn from each of as many equal runs as there is room for.
	followed := len(c.samples)
	runs := min(c.perTick-followed, b.Len())
	if b.Len() <= c.perTick {
		runs = b.Len()
	}
	for run := range runs {
		lo, hi := run*b.Len()/runs, (run+1)*b.Len()/runs
		p := b.Get(lo + c.random.IntN(hi-lo))
		const history = components.Embedded | components.Remembers | components.Ended
		if _, taken := slices.BinarySearchFunc(c.samples[:followed], p.ID, sample.compare); !taken && p.Flight.Status&history == 0 && p.Life.Wait >= 0 {
			c.samples = append(c.samples, sample{row: p})
		}
	}
	slices.SortFunc(c.samples, func(a, b sample) int { return a.compare(b.row.ID) })
	if len(c.samples) > 0 {
		c.survey.take(c.world.Space(), c.judge.seconds)
	}
}

func (s sample) compare(id salvo.ID) int { return s.row.ID.Compare(id) }

// readArsenal notes the kinds that have changed, as fired from the given tick on.
func (c *Checker) readArsenal(since uint64) {
	c.arsenal = c.world.Arsenal()
	for i := range c.arsenal.Kinds {
		kind := &c.arsenal.Kinds[i]
		if id, err := c.world.KindID(kind.Name); err == nil && !reflect.DeepEqual(c.kinds[id].kind, kind) {
			c.kinds[id] = version{kind, since}
		}
	}
	c.judge.materials = c.arsenal.Materials
}

// Check judges the sampled flights of the step that returned events. Call it
// before changing the world's projectiles or its arsenal. Unlike the sampling, it allocates.
func (c *Checker) Check(events []salvo.Event) {
	before := c.samples
	for i := range before {
		// A kind that has just changed may have been fired before or after.
		if s := &before[i]; s.kind == nil && s.row.ID.Tick() < c.tick {
			s.kind = c.kindOf(&s.row)
		}
	}
	c.readArsenal(c.tick + 1)

	stories := map[salvo.ID][]salvo.Event{}
	for _, e := range events {
		if _, sampled := slices.BinarySearchFunc(c.samples, e.ID, sample.compare); sampled {
			stories[e.ID] = append(stories[e.ID], e)
		}
	}
	for _, s := range c.samples {
		if s.kind == nil {
			s.kind = c.kindOf(&s.row)
		}
		if s.kind != nil && sane(&s.row) {
			c.check(s, stories[s.row.ID])
		}
	}
	c.samples = c.samples[:0]
}

func (c *Checker) kindOf(p *components.Projectile) *salvo.Kind {
	if v := c.kinds[p.Kind]; p.ID.Tick() >= v.since {
		return v.kind
	}
	return nil
}

func sane(p *components.Projectile) bool {
	return inWorld(Vec(p.Position)) && length(Vec(p.Velocity)) < 1e9 && p.Floor < layers.Floors
}

func (c *Checker) check(s sample, events []salvo.Event) {
	c.story = c.story[:0]
	for i := range events {
		c.story = append(c.story, eventRecord(&events[i], c.world.Space()))
	}
	rows := c.world.Projectiles()
	if row, ok := slices.BinarySearchFunc(rows.ID, s.row.ID, salvo.ID.Compare); ok {
		c.story = append(c.story, rowRecord(rows.Get(row)))
	}
	c.setScene(&s)

	verdict, flight, at := c.judge.rule(&s.row, &s.memory, c.story)
	stranger := slices.IndexFunc(events, func(e salvo.Event) bool { return !c.credited(&e, &s.row) })
	switch {
	case stranger >= 0:
		c.fail(&s, fmt.Sprintf("event %d has the wrong kind, owner or user data: %+v", stranger+1, events[stranger]))
	case verdict == wrong:
		c.fail(&s, "\n\tgot:"+excerpt(c.story, at)+"\n\twant:"+excerpt(flight.story, at))
	case verdict == undecided:
		c.undecided++
		return
	case !flight.ended && !flight.blank():
		s.memory.recall(&flight.memory)
		if n := len(s.memory.inside); n > 0 { // rounding may have put its way in elsewhere
			s.memory.inside[n-1].spent += flight.penetration - c.story[len(c.story)-1].values[penetration]
		}
		c.followed = append(c.followed, s)
	}
	c.verified++
}

// setScene gives the judge the colliders within the projectile's reach.
func (c *Checker) setScene(s *sample) {
	j, k := &c.judge, s.kind
	from := Vec(s.row.Position)
	reach := (length(Vec(s.row.Velocity)) + length(Vec(k.Acceleration))*j.seconds) * j.seconds
	margin := float64(k.Radius+k.BlastRadius) + 1
	box := around(from, reach+margin)
	if s.row.Flight.Bounces == 0 && k.Acceleration == (salvo.Vec{}) {
		box = grown(including(around(from, 0), along(from, Vec(s.row.Velocity), j.seconds)), margin)
	}
	j.kind, j.colliders = k, c.survey.within(j.colliders, box)
	if s.row.Flight.Bounces > 0 { // a mover can throw it further
		kick := 0.0
		for _, near := range j.colliders {
			kick = max(kick, 4*length(near.Motion))
		}
		j.colliders = c.survey.within(j.colliders, grown(box, kick))
	}
	slices.SortStableFunc(j.colliders, func(a, b *Collider) int { return cmp.Compare(a.ID, b.ID) })
	j.owner = s.row.Owner
	if owner, err := c.world.Space().Collider(s.row.Owner); err == nil && owner.PartOf != 0 {
		j.owner = owner.PartOf
	}
}

// credited reports whether an event names its projectile and collider rightly.
func (c *Checker) credited(e *salvo.Event, p *components.Projectile) bool {
	i := slices.IndexFunc(c.judge.colliders, func(near *Collider) bool { return near.Handle == e.Collider })
	return e.Kind == p.Kind && e.Owner == p.Owner && e.User == p.User && (i < 0 || e.ColliderUser == c.judge.colliders[i].User)
}

func (c *Checker) fail(s *sample, what string) {
	if c.mismatches++; len(c.problems) < maxProblems {
		p := &s.row
		c.problems = append(c.problems, fmt.Sprintf("tick %d: %s %v from %v on floor %d, velocity %v, penetration %g: %s",
			c.tick, s.kind.Name, p.ID, p.Position, p.Floor, p.Velocity, p.Penetration, what))
	}
}
