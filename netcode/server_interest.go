package netcode

import (
	"iter"
	"math"
	"math/bits"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A peerSet has a bit for each of a server's slots.
type peerSet [MaxPeers / 64]uint64

func (s *peerSet) add(slot int)      { s[slot/64] |= 1 << (slot % 64) }
func (s *peerSet) remove(slot int)   { s[slot/64] &^= 1 << (slot % 64) }
func (s *peerSet) has(slot int) bool { return s[slot/64]>>(slot%64)&1 != 0 }

func (s peerSet) or(t peerSet) peerSet {
	return peerSet{s[0] | t[0], s[1] | t[1], s[2] | t[2], s[3] | t[3]}
}
func (s peerSet) and(t peerSet) peerSet {
	return peerSet{s[0] & t[0], s[1] & t[1], s[2] & t[2], s[3] & t[3]}
}
func (s peerSet) but(t peerSet) peerSet { return s.and(peerSet{^t[0], ^t[1], ^t[2], ^t[3]}) }

func (s peerSet) slots() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(64*i + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// An interestGrid is the spatial index of who may care about a place. It is a grid
// kept as its columns, rows and floors: a cell's peers are those in all three.
type interestGrid struct {
	cell          float32
	columns, rows axis
	floors        [layers.Floors]peerSet
}

// An axis wraps around, which only adds peers that the exact test then rejects.
type axis [64]peerSet

// index replaces the grid with the peers that are in step.
func (a *interestGrid) index(peers []*Peer) {
	*a = interestGrid{cell: 1. / 1024}
	for _, p := range peers {
		a.cell = max(a.cell, p.interest.reach()/4)
	}
	for _, p := range peers {
		if p.phase != synced || !p.placed {
			continue
		}
		reach := p.interest.reach()
		a.columns.add(p.slot, a.cellOf(p.position.X-reach), a.cellOf(p.position.X+reach))
		a.rows.add(p.slot, a.cellOf(p.position.Y-reach), a.cellOf(p.position.Y+reach))
		for floor := range p.floorsSeen().Floors() {
			a.floors[floor].add(p.slot)
		}
	}
}

func (a *interestGrid) cellOf(x float32) int { return int(math.Floor(float64(x / a.cell))) }

// near returns a superset of the peers that have a segment within their reach.
func (a *interestGrid) near(from, to salvo.Vec, floor layers.Floor) peerSet {
	if a.floors[floor] == (peerSet{}) {
		return peerSet{}
	}
	columns := a.columns.union(a.cellOf(min(from.X, to.X)), a.cellOf(max(from.X, to.X)))
	rows := a.rows.union(a.cellOf(min(from.Y, to.Y)), a.cellOf(max(from.Y, to.Y)))
	return a.floors[floor].and(columns).and(rows)
}

// around returns a superset of the peers that have an extent within their reach.
func (a *interestGrid) around(e extent) (peers peerSet) {
	for floor := range e.floors.Floors() {
		peers = peers.or(a.near(e.lo, e.hi, floor))
	}
	return peers
}

func (x *axis) add(slot, first, last int) {
	for i := first; i <= min(last, first+len(x)-1); i++ {
		x[i&(len(x)-1)].add(slot)
	}
}

func (x *axis) union(first, last int) (s peerSet) {
	for i := first; i <= min(last, first+len(x)-1); i++ {
		s = s.or(x[i&(len(x)-1)])
	}
	return s
}

func (p *Peer) floorsSeen() layers.Mask { return p.interest.Floors | layers.On(p.floor) }

// An extent is a box on some floors.
type extent struct {
	lo, hi salvo.Vec
	floors layers.Mask
}

func extentOf(c *spatial.Collider) extent {
	lo, hi := c.Shape.Bounds()
	if c.Angle != 0 {
		lo, hi = spatial.Box(lo, hi).Rotate(salvo.Vec{}, c.Angle).Bounds()
	}
	return extent{lo.Add(c.Position), hi.Add(c.Position), c.Mask & layers.AllFloors}
}

func (e extent) union(f extent) extent {
	return extent{
		lo:     salvo.V(min(e.lo.X, f.lo.X), min(e.lo.Y, f.lo.Y)),
		hi:     salvo.V(max(e.hi.X, f.hi.X), max(e.hi.Y, f.hi.Y)),
		floors: e.floors | f.floors,
	}
}

func (e extent) distanceTo(p salvo.Vec) float32 {
	return salvo.V(max(e.lo.X-p.X, p.X-e.hi.X, 0), max(e.lo.Y-p.Y, p.Y-e.hi.Y, 0)).Len()
}
