package collision

import (
	"cmp"
	"slices"

	"github.com/salvo-sim/salvo/internal/collision/broadphase"
	"github.com/salvo-sim/salvo/internal/geom"
)

// A home is one of a space's indexes. Each whole has one proxy, in one of the
// first three, so that nothing that moves ever disturbs the level's grid.
//
// While history is kept, a proxy that is replaced stays behind in one of the
// last two. Between them the five then hold every whole in every remembered tick.
type home uint8

const (
	stillWalls  home = iota // with links and sensors: all that is not a body
	movingWalls             // those of them that were moved in this tick or the last
	bodies
	formerWalls
	formerBodies
	homes
)

// A homeSet has a bit for each home.
type homeSet uint8

// proxies is the broad phase of a space. It is derived from the records and places.
type proxies struct {
	index    [homes]broadphase.Index
	occupied homeSet // as of the last commit
	bySlot   []address

	moving    []int32  // the slots that have gone into movingWalls
	stretched []int32  // and those whose proxies were made for one long move
	former    []former // from expired on, oldest first
	expired   int
}

type address struct {
	id   broadphase.ID // zero if it has no proxy
	home home
}

// A former is a proxy that has been replaced.
type former struct {
	address
	until uint64 // the stamp of that tick
}

func (f *former) expiredBy(stamp uint64, keep int) bool { return f.until+uint64(keep) < stamp }

func (x *proxies) commit() {
	x.occupied = 0
	for home := range homes {
		x.index[home].Loose = home != stillWalls
		x.index[home].Commit()
		if x.index[home].Len() > 0 {
			x.occupied |= 1 << home
		}
	}
}

// expire drops the former proxies that no view from a tick can need.
func (x *proxies) expire(stamp uint64, keep int) {
	for ; x.expired < len(x.former) && x.former[x.expired].expiredBy(stamp, keep); x.expired++ {
		f := &x.former[x.expired]
		x.index[f.home].Remove(f.id)
	}
	if 2*x.expired >= len(x.former) {
		x.former = slices.Delete(x.former, 0, x.expired)
		x.expired = 0
	}
}

// CellSize returns the side of the cells that hold the walls, or failing those what moves.
func (s *Space) CellSize() float32 {
	x := &s.proxies.index
	return cmp.Or(x[stillWalls].CellSize(), x[bodies].CellSize(), x[movingWalls].CellSize())
}

// reindex brings the broad phase up to date after an edit to one whole.
func (s *Space) reindex(root int32) {
	s.refit(root)
	s.proxies.commit()
}

// refit gives a slot the proxy that it needs now, or none.
func (s *Space) refit(slot int32) {
	s.saveSlot(slot)
	r, p := &s.records[slot], &s.places[slot]
	motion, moved := p.motionIn(s.history.stamp())
	if s.proxies.bySlot[slot].home == stillWalls {
		s.placed[slot].Class = 0
	}
	switch {
	case !r.live || r.root != slot:
		s.rehouse(slot, stillWalls, broadphase.Proxy{})
	case r.Class&Body != 0:
		s.rehouse(slot, bodies, s.loosen(slot, &motion))
	case moved:
		s.rehouse(slot, movingWalls, s.loosen(slot, &motion))
	default:
		outline := r.shape.At(p.End)
		p.leeway, p.turns = geom.NoBounds(), false
		s.placed[slot] = r.Fixture
		s.placed[slot].primitive, s.placed[slot].kind = outline.Primitive()
		s.rehouse(slot, stillWalls, broadphase.Proxy{Box: tightBox(&outline), Mask: r.Mask, Tag: slot})
	}
}

// rehouse replaces a slot's proxy with another, or with none if that has no mask.
func (s *Space) rehouse(slot int32, to home, proxy broadphase.Proxy) {
	x := &s.proxies
	at := &x.bySlot[slot]
	if at.id != 0 {
		old := *x.index[at.home].Proxy(at.id)
		if at.home == to && old == proxy {
			return
		}
		if s.history.keep > 0 {
			x.leave(old, at.home, s.history.stamp())
		}
		if at.home == to && proxy.Mask != 0 {
			x.index[to].Replace(at.id, proxy)
			return
		}
		x.index[at.home].Remove(at.id)
	}
	*at = address{}
	if proxy.Mask == 0 {
		return
	}
	*at = address{x.index[to].Add(proxy), to}
	if to == movingWalls {
		x.moving = append(x.moving, slot)
	}
}

// leave keeps a proxy for views of the past.
func (x *proxies) leave(proxy broadphase.Proxy, from home, stamp uint64) {
	to := formerWalls
	if from == bodies {
		to = formerBodies
	}
	x.former = append(x.former, former{address{x.index[to].Add(proxy), to}, stamp})
}

// restWalls sends home the walls that have not been moved in this tick.
func (s *Space) restWalls() {
	x := &s.proxies
	slices.Sort(x.moving)
	x.moving = slices.DeleteFunc(slices.Compact(x.moving), func(slot int32) bool {
		if _, moved := s.places[slot].motionIn(s.history.stamp()); !moved && x.bySlot[slot].home == movingWalls {
			s.refit(slot)
		}
		return x.bySlot[slot].home != movingWalls
	})
}

// tightenProxies refits those that were made for a long move in the tick that has ended.
func (s *Space) tightenProxies() {
	for _, slot := range s.proxies.stretched {
		if s.proxies.bySlot[slot].home == bodies {
			s.refit(slot)
		} else {
			s.places[slot].leeway = geom.NoBounds() // a wall's next move refits it, or its rest does
		}
	}
	s.proxies.stretched = s.proxies.stretched[:0]
}
