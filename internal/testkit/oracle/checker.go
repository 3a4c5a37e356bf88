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
// It does not know what a Contact or an Impact hook changes, nor a system added after it,
// and it takes up a shot fired in the past only once that has caught up.
type Checker struct {
	// Relayed says that a relay may move each shot, so where fragments start is not checked.
	Relayed bool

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

	explosions map[salvo.ID]salvo.Explosion // that wait for a step
	brood      brood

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
	c.explosions = map[salvo.ID]salvo.Explosion{}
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
		clear(c.explosions)
		for id, v := range c.kinds {
			c.kinds[id] = version{v.kind, c.tick}
		}
	}
	slices.SortFunc(c.followed, func(a, b sample) int { return a.compare(b.row.ID) })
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
	c.brood.expect(c.tick, &b.Columns)
	if len(c.samples) > 0 || len(c.explosions) > 0 {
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
			c.kinds[id], c.brood.armoury = version{kind, since}, nil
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
		if _, sampled := slices.BinarySearchFunc(c.samples, e.ID, sample.compare); sampled || e.ID.Tick() == c.tick || e.Kind == components.NoKind {
			stories[e.ID] = append(stories[e.ID], e)
		}
	}
	c.brood.gather(stories, c.world.Projectiles())
	for _, s := range c.samples {
		if s.kind == nil {
			s.kind = c.kindOf(&s.row)
		}
		if s.kind != nil && sane(&s.row) {
			c.check(s, withoutThePast(stories[s.row.ID]))
		}
	}
	c.checkFragments(stories)
	c.checkExplosions(stories)
	c.samples = c.samples[:0]
}

// withoutThePast drops the events of catching up, which came before a late shot was sampled.
func withoutThePast(events []salvo.Event) []salvo.Event {
	for len(events) > 0 && events[0].Time < 0 {
		events = events[1:]
	}
	return events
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

// A finding is the judgement of one flight.
type finding struct {
	verdict verdict
	problem string // if it is wrong
	memory  memory // for the next tick, if it is right
	burst   *record
}

func (c *Checker) check(s sample, events []salvo.Event) { c.enter(s, c.try(&s, events)) }

func (c *Checker) try(s *sample, events []salvo.Event) (found finding) {
	c.story = c.story[:0]
	var blast []salvo.Event
	for i, e := range events {
		if e.Type == salvo.Blast {
			blast = append(blast, e)
		}
		if e.Type != salvo.Blast || len(blast) == 1 {
			c.story = append(c.story, eventRecord(&events[i], c.world.Space()))
		}
	}
	rows := c.world.Projectiles()
	if row, ok := slices.BinarySearchFunc(rows.ID, s.row.ID, salvo.ID.Compare); ok {
		c.story = append(c.story, rowRecord(rows.Get(row)))
	}
	c.setScene(s)

	verdict, flight, at := c.judge.rule(&s.row, &s.memory, c.story)
	if i := slices.IndexFunc(events, func(e salvo.Event) bool { return !c.credited(&e, &s.row) }); i >= 0 {
		return finding{problem: fmt.Sprintf("event %d has the wrong kind, owner or user data: %+v", i+1, events[i])}
	}
	if verdict != right {
		return finding{verdict: verdict, problem: "\n\tgot:" + excerpt(c.story, at) + "\n\twant:" + excerpt(flight.story, at)}
	}
	if k := s.kind; len(blast) > 0 {
		x := salvo.Explosion{Radius: k.BlastRadius, Inner: k.BlastInner, Damage: k.BlastDamage, Owner: s.row.Owner, Ignore: s.row.Ignore}
		if err := c.judgeBlast(&x, flight.outwards, blast); err != nil {
			return finding{problem: err.Error()}
		}
	}
	found.verdict = right
	if flight.pinch == nil && flight.exploded {
		found.burst = flight.burstBy(c.story)
	}
	if !flight.ended {
		found.memory = flight.handOver(c.story)
	}
	return found
}

// enter counts a finding, and keeps what later flights need of it.
func (c *Checker) enter(s sample, found finding) {
	switch found.verdict {
	case undecided:
		c.undecided++
		return
	case wrong:
		p := &s.row
		c.fail(fmt.Sprintf("%s %v from %v on floor %d, velocity %v, penetration %g: %s",
			s.kind.Name, p.ID, p.Position, p.Floor, p.Velocity, p.Penetration, found.problem))
	}
	c.verified++
	if s.memory = found.memory; !s.memory.blank() {
		c.followed = append(c.followed, s)
	}
	if found.burst != nil && s.kind.Fragments > 0 && !c.Relayed {
		c.brood.parents = append(c.brood.parents, parent{s, *found.burst})
	}
}

// setScene gives the judge the colliders within the projectile's reach.
func (c *Checker) setScene(s *sample) {
	j, k := &c.judge, s.kind
	from := Vec(s.row.Position)
	reach := (length(Vec(s.row.Velocity)) + length(Vec(k.Acceleration))*j.seconds) * j.seconds
	margin := float64(k.Radius) + 1
	box := around(from, reach+margin)
	turns := s.row.Flight.Bounces > 0 || slices.ContainsFunc(j.materials, func(m salvo.Material) bool { return m.Reflect })
	if !turns && k.Acceleration == (salvo.Vec{}) {
		box = grown(including(around(from, 0), along(from, Vec(s.row.Velocity), j.seconds)), margin)
	}
	j.kind, j.colliders = k, c.survey.within(j.colliders, box)
	if turns || k.RestSpeed > 0 || k.Fuse > 0 || k.Drag > 0 { // a mover can throw or push it further
		kick := 0.0
		for _, near := range j.colliders {
			kick = max(kick, 4*near.travel())
		}
		j.colliders = c.survey.within(j.colliders, grown(box, kick))
	}
	held := []spatial.Handle{s.memory.stuck.to} // these matter however far they have gone
	for _, in := range s.memory.inside {
		held = append(held, in.Handle)
	}
	for _, h := range held {
		if h != 0 && j.find(h) == nil && c.survey.scene.Find(h) != nil {
			j.colliders = append(j.colliders, c.survey.scene.Find(h))
		}
	}
	slices.SortStableFunc(j.colliders, func(a, b *Collider) int { return cmp.Compare(a.ID, b.ID) })
	j.owner = c.wholeOf(s.row.Owner)
}

func (c *Checker) wholeOf(h spatial.Handle) spatial.Handle {
	if hitbox, err := c.world.Space().Collider(h); err == nil && hitbox.PartOf != 0 {
		return hitbox.PartOf
	}
	return h
}

// credited reports whether an event names its projectile and collider rightly.
func (c *Checker) credited(e *salvo.Event, p *components.Projectile) bool {
	i := slices.IndexFunc(c.judge.colliders, func(near *Collider) bool { return near.Handle == e.Collider })
	return e.Kind == p.Kind && e.Owner == p.Owner && e.User == p.User && (i < 0 || e.ColliderUser == c.judge.colliders[i].User)
}

func (c *Checker) fail(what string) {
	if c.mismatches++; len(c.problems) < maxProblems {
		c.problems = append(c.problems, fmt.Sprintf("tick %d: %s", c.tick, what))
	}
}
