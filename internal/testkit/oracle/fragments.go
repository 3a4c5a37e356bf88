package oracle

import (
	"errors"
	"fmt"
	"slices"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/gunnery"
)

// A brood is the projectiles that are fired in the middle of a step, which no sample can hold.
type brood struct {
	first   salvo.ID // none has a lower ID
	members []salvo.ID
	parents []parent // that have been found to explode, and whose fragments are yet to be checked

	// The armoury is an empty world with the same arsenal. Like any other
	// flight, a fragment's is judged from the row that firing it gives.
	armoury *salvo.World
}

type parent struct {
	sample
	burst record
}

func (b *brood) expect(tick uint64, rows *components.Columns) {
	b.first = components.NewID(tick, 0)
	if n := rows.Len(); n > 0 && rows.ID[n-1].Tick() == tick {
		b.first = components.NewID(tick, rows.ID[n-1].Index()+1)
	}
}

func (b *brood) gather(stories map[salvo.ID][]salvo.Event, rows components.Columns) {
	from, _ := slices.BinarySearchFunc(rows.ID, b.first, salvo.ID.Compare)
	b.members = append(b.members[:0], rows.ID[from:]...)
	for id, events := range stories {
		if id.Compare(b.first) >= 0 && events[0].Kind != components.NoKind && events[0].Time >= 0 {
			b.members = append(b.members, id)
		}
	}
	slices.SortFunc(b.members, salvo.ID.Compare)
	b.members = slices.Compact(b.members)
}

// checkFragments finds each parent's fragments among the brood, and judges their flights.
func (c *Checker) checkFragments(stories map[salvo.ID][]salvo.Event) {
	b := &c.brood
	for i := 0; i < len(b.parents); i++ { // a fragment may be a parent too
		p := b.parents[i]
		fragments, err := c.fragmentsOf(&p, stories[p.row.ID])
		if err == nil {
			err = c.claim(fragments, stories)
		}
		if err != nil {
			c.fail(fmt.Sprintf("the fragments of %s %v, %v: %v", p.kind.Name, p.row.ID, p.burst, err))
		}
	}
	b.parents = b.parents[:0]
}

// fragmentsOf returns the fragments that a parent should fire, with no IDs.
func (c *Checker) fragmentsOf(p *parent, events []salvo.Event) (fragments []sample, err error) {
	b := &c.brood
	if b.armoury == nil {
		if b.armoury, err = salvo.New(salvo.Config{Rate: c.world.Rate(), Workers: 1, Arsenal: c.arsenal}); err != nil {
			return nil, err
		}
	}
	kind, err := c.world.KindID(p.kind.Fragment)
	if err != nil {
		return nil, err
	}
	// The library's own account of the place is the more exact, where it gives one that the oracle has borne out.
	at, from := events[len(events)-1], p.burst.vec(position)
	if i := slices.IndexFunc(events, func(e salvo.Event) bool { return e.Type == salvo.Blast }); i >= 0 {
		at = events[i]
	} else if distance(from, Vec(at.Position)) > millimetre+shakeSpacings*Spacing(from) {
		at.Position = salvo.V(float32(from.X), float32(from.Y))
	}
	if _, err := b.armoury.Fire(salvo.Shot{
		Kind: p.kind.Fragment, Pellets: p.kind.Fragments, Dir: salvo.V(1, 0), Spread: 360, Seed: gunnery.EvenSeed,
		From: at.Position, Floor: at.Floor, Height: at.Height, Delay: at.Time, User: p.row.User, Ignore: p.row.Ignore,
	}); err != nil {
		return nil, err
	}
	rows := b.armoury.Projectiles()
	for i := range rows.Len() {
		s := sample{row: rows.Get(i), kind: c.kinds[kind].kind}
		if err := b.armoury.Remove(s.row.ID); err != nil {
			return nil, err
		}
		s.row.Kind, s.row.Owner = kind, p.row.Owner
		fragments = append(fragments, s)
	}
	b.armoury.Step()
	return fragments, nil
}

// claim takes from the brood the first run of projectiles that fly as the fragments should.
func (c *Checker) claim(fragments []sample, stories map[salvo.ID][]salvo.Event) error {
	b, n := &c.brood, len(fragments)
	problem, best := "there are too few", -1
	for start := 0; start+n <= len(b.members); start++ {
		var findings []finding
		for i := range fragments {
			s := &fragments[i]
			s.row.ID = b.members[start+i]
			if !c.mayBe(s, stories[s.row.ID]) {
				break
			}
			found := c.try(s, stories[s.row.ID])
			if found.verdict == wrong {
				if i > best {
					problem, best = fmt.Sprintf("%s %v with velocity %v: %s", s.kind.Name, s.row.ID, s.row.Velocity, found.problem), i
				}
				break
			}
			findings = append(findings, found)
		}
		if len(findings) == n {
			for i, found := range findings {
				c.enter(fragments[i], found)
			}
			b.members = slices.Delete(b.members, start, start+n)
			return nil
		}
	}
	return errors.New(problem)
}

// mayBe is a quick test of whether the projectile with a fragment's ID has its kind and user.
func (c *Checker) mayBe(s *sample, events []salvo.Event) bool {
	if len(events) > 0 {
		return events[0].Kind == s.row.Kind && events[0].User == s.row.User
	}
	rows := c.world.Projectiles()
	row, _ := rows.Find(s.row.ID)
	return rows.Kind[row] == s.row.Kind && rows.User[row] == s.row.User && rows.Owner[row] == s.row.Owner
}
