package scene

import (
	"math"
	"math/bits"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/collision/kernel"
	"github.com/salvo-sim/salvo/internal/detmath"
	"github.com/salvo-sim/salvo/internal/pool"
	"github.com/salvo-sim/salvo/layers"
)

// A Tally counts what has happened in a scene.
type Tally struct {
	Shots       uint64 // projectiles fired
	Steps       uint64 // projectile-ticks simulated
	Live        int    // projectiles flown in the last tick
	PeakLive    int
	HitsByFloor [layers.Floors]uint64

	events digest
}

// Hits returns the number of hits on all floors.
func (t *Tally) Hits() (hits uint64) {
	for _, n := range t.HitsByFloor {
		hits += n
	}
	return hits
}

// A reader counts and hashes a tick's events on as many goroutines as made them. It takes
// them in pages of a fixed size, so the hash does not depend on who reads which.
type reader struct {
	pool     *pool.Pool
	readPage func(worker, page int) // bound once, since binding allocates
	events   []salvo.Event
	pages    []page
}

// A page is what was found in some of the events.
type page struct {
	digest      digest
	hitsByFloor [layers.Floors]uint32
}

// pageSize is about the reading that it takes to pay for waking a goroutine.
const pageSize = 4096

func newReader(workers int) *reader {
	r := &reader{pool: pool.New(workers)}
	r.readPage = func(_, i int) { r.pages[i].read(r.events[i*pageSize : min((i+1)*pageSize, len(r.events))]) }
	return r
}

func (r *reader) read(t *Tally, events []salvo.Event) {
	r.events, r.pages = events, r.pages[:0]
	for range len(events)/pageSize + 1 {
		r.pages = append(r.pages, page{})
	}
	r.pages[0].digest = t.events.add(uint64(len(events)))
	r.pool.Run(r.pool.Workers(), len(r.pages), r.readPage)

	t.events = r.pages[0].digest
	for i := 1; i < len(r.pages); i++ {
		t.events = t.events.add(uint64(r.pages[i].digest))
	}
	for i := range r.pages {
		for floor, hits := range &r.pages[i].hitsByFloor {
			t.HitsByFloor[floor] += uint64(hits)
		}
	}
}

func (p *page) read(events []salvo.Event) {
	found := *p // a copy, since the next page is another core's and may share a cache line
	for i := range events {
		e := &events[i]
		found.hitsByFloor[e.Floor] += uint32(kernel.OneIf(e.Type == salvo.Hit))
		found.digest = found.digest.add(eventWord(e))
	}
	*p = found
}

// Hash identifies every event so far, and the state of the projectiles and
// shooters now.
func (s *Scene) Hash() uint64 {
	d, rows := s.events.add(s.World.Tick()), s.World.Projectiles()
	for i := range rows.Len() {
		p := rows.Get(i)
		d = d.add(p.ID.Tick(), uint64(p.ID.Index()), vector(p.Position), vector(p.Velocity), pair(p.Penetration, p.Damage),
			pair(p.Life.Wait, p.Life.Left), pair(p.Life.Flown, p.Life.Range), uint64(p.Owner), p.User,
			uint64(p.Kind)|uint64(p.Floor)<<16|uint64(p.Flight.Bounces)<<32)
		if rows.Height != nil {
			d = d.add(pair(p.Height, p.Climb), uint64(p.Ignore))
		}
	}
	for i := range s.Shooters {
		d = d.add(vector(s.Shooters[i].From), vector(s.Shooters[i].Dir))
	}
	return detmath.Mix(uint64(d))
}

// A digest is a running hash of words. It tells runs apart, and is no proof
// against forgery.
type digest uint64

func (d digest) add(words ...uint64) digest {
	for _, w := range words {
		d = digest(bits.RotateLeft64((uint64(d)^w)*0x9e3779b97f4a7c15, 29) + 1)
	}
	return d
}

// eventWord folds every field of an event into a word. Hashing is part of the
// tick that is timed, so it takes two words a multiplication, as wyhash does,
// and none of them waits for another.
func eventWord(e *salvo.Event) uint64 {
	labels := uint64(e.Material) | uint64(e.Kind)<<16 | uint64(e.Floor)<<32 | uint64(e.Type)<<40 | uint64(e.Outcome)<<48 | uint64(e.End)<<56
	return fold(e.ID.Tick()^0x2d358dccaa6c78a5, uint64(e.ID.Index())^0x8bb84b93962eacc9) +
		fold(pair(e.Time, e.Damage)^0x4b33a62ed433d4a3, vector(e.Position)^0x4d5a2da51de1aa47) +
		fold(vector(e.Velocity)^0xa0761d6478bd642f, vector(e.Normal)^0xe7037ed1a0b428db) +
		fold(uint64(e.Collider)^0x8ebc6af09c88c6e3, e.ColliderUser^0x589965cc75374cc3) +
		fold(uint64(e.Owner)^0x1d8e4e27c47d124f, e.User^0xbf58476d1ce4e5b9) +
		fold(pair(e.Height, 0), 0xc2b2ae3d27d4eb4f) +
		labels
}

func fold(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a, b)
	return hi ^ lo
}

func pair(a, b float32) uint64 { return uint64(math.Float32bits(a)) | uint64(math.Float32bits(b))<<32 }

func vector(v salvo.Vec) uint64 { return pair(v.X, v.Y) }
