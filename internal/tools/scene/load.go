package scene

import (
	"math"
	"slices"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/tools/outline"
	"github.com/salvo-sim/salvo/layers"
)

// A load keeps a number of projectiles in flight, so that one tick is as much work as the next.
// Firing whatever is missing is not enough for that:
//
//   - Rounds that have left the level would pile up, and cost next to nothing. They are removed.
//   - The kind that lives longest would crowd out the others. Each has a quota.
//   - Rounds that are fired together would end together, for ever. The first ones have their lives cut short.
type load struct {
	live    int
	bounds  [layers.Floors]outline.Box // of what a round could meet
	squads  []squad
	flying  []int // by kind, as of the last census
	compass Compass
	begun   bool
}

// A squad is the shooters who fire one kind of projectile.
type squad struct {
	kind     components.KindID
	shooters []*Shooter
	quota    int
	next     int // the shooter whose turn it is
}

func newLoad(s *Scene, c Config, metre float32) *load {
	l := &load{live: c.Live, compass: NewCompass(c.Seed)}
	for floor := range layers.Floor(layers.Floors) {
		l.bounds[floor] = outline.Bounds(s.Level.Colliders, layers.On(floor))
	}
	for i := range s.Shooters {
		sh := &s.Shooters[i]
		l.bounds[sh.Floor] = l.bounds[sh.Floor].With(sh.home).With(sh.away)
	}
	for floor, box := range l.bounds {
		l.bounds[floor] = box.Grow(float32(bodyRadius * metre))
	}
	return l
}

// enlist sorts the shooters into squads, whose quotas go by their size.
func (l *load) enlist(w *salvo.World, shooters []Shooter) error {
	l.squads = nil
	armed, kinds := 0, 0
	for i := range shooters {
		if shooters[i].kind == "" {
			continue
		}
		kind, err := w.KindID(shooters[i].kind)
		if err != nil {
			return err
		}
		k := slices.IndexFunc(l.squads, func(q squad) bool { return q.kind == kind })
		if k < 0 {
			k, l.squads = len(l.squads), append(l.squads, squad{kind: kind})
		}
		l.squads[k].shooters = append(l.squads[k].shooters, &shooters[i])
		armed++
		kinds = max(kinds, int(kind)+1)
	}
	l.flying = make([]int, kinds)
	rounds := portions{left: l.live, claims: armed}
	for i := range l.squads {
		l.squads[i].quota = rounds.take(len(l.squads[i].shooters))
	}
	return nil
}

// portions divides a whole number in proportion to some claims, leaving nothing over.
type portions struct{ left, claims int }

func (p *portions) take(claim int) int {
	if claim == 0 {
		return 0
	}
	portion := int(int64(p.left) * int64(claim) / int64(p.claims))
	p.left -= portion
	p.claims -= claim
	return portion
}

// topUp fires the projectiles that are missing, and returns their number.
func (l *load) topUp(w *salvo.World) (fired int, err error) {
	if err := l.census(w); err != nil {
		return 0, err
	}
	// The squads may lack more than the world does, if it holds fragments or clients' shots too.
	before := w.Len()
	rounds := portions{left: max(l.live-before, 0)}
	for i := range l.squads {
		rounds.claims += l.shortfall(&l.squads[i])
	}
	for i := range l.squads {
		q := &l.squads[i]
		if err := l.volley(w, q, rounds.take(l.shortfall(q))); err != nil {
			return 0, err
		}
	}
	if !l.begun {
		l.begun = true
		stagger(w.Projectiles().Life)
	}
	return w.Len() - before, nil
}

func (l *load) shortfall(q *squad) int { return max(q.quota-l.flying[q.kind], 0) }

// census removes the projectiles that have left the level, and counts the rest.
func (l *load) census(w *salvo.World) error {
	clear(l.flying)
	rows := w.Projectiles()
	for i, kind := range rows.Kind {
		switch {
		case rows.Flight[i].Status&components.Gone != 0:
		case !l.bounds[rows.Floor[i]].Holds(rows.Position[i]):
			if err := w.Remove(rows.ID[i]); err != nil {
				return err
			}
		case int(kind) < len(l.flying):
			l.flying[kind]++
		}
	}
	return nil
}

// volley shares some projectiles among a squad. What does not divide evenly goes to each shooter in turn.
func (l *load) volley(w *salvo.World, q *squad, count int) error {
	n := len(q.shooters)
	for i := range min(count, n) {
		if err := l.spray(w, q.shooters[(q.next+i)%n], (count+n-1-i)/n); err != nil {
			return err
		}
	}
	q.next = (q.next + count) % n
	return nil
}

// spray fires single projectiles, each in a random direction of its own.
func (l *load) spray(w *salvo.World, sh *Shooter, count int) error {
	shot := salvo.Shot{
		Kind: sh.kind, From: sh.From, Floor: sh.Floor, Velocity: sh.Velocity, Owner: sh.Owner, User: sh.User,
		Ignore: sh.Ignore, Height: sh.Height, Climb: sh.Climb,
	}
	for ; count > 0; count -= CompassRun {
		if _, err := w.FireEach(shot, l.compass.Draw(min(count, CompassRun))); err != nil {
			return err
		}
	}
	return nil
}

// stagger leaves each projectile a share of its time and range, as if firing had begun long ago.
// Steps of the golden ratio spread the shares evenly over any run of rows.
func stagger(lives []components.Life) {
	share := 0.0
	for i := range lives {
		if share += math.Phi - 1; share > 1 {
			share--
		}
		lives[i].Left *= float32(share)
		lives[i].Range *= float32(share)
	}
}
