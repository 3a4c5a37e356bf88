package salvo

import "github.com/salvo-sim/salvo/internal/gunnery"

// savedGuns is a copy of a world's guns. They and their loadouts are restored
// where they were in memory, so the pointers between them stay good.
type savedGuns struct {
	all      []gun
	free     []int32
	holders  []*loadout
	loadouts []loadout // beside holders
	lists    loadoutLists
}

// loadoutLists holds the elements of some loadouts' lists, end to end.
type loadoutLists struct {
	guns  []*gunnery.Gun
	ids   []Gun
	pools []gunnery.Pool
}

func (s *savedGuns) save(gs *guns) {
	s.all, s.loadouts = s.all[:0], s.loadouts[:0]
	s.lists = loadoutLists{s.lists.guns[:0], s.lists.ids[:0], s.lists.pools[:0]}
	for _, g := range gs.all {
		s.all = append(s.all, *g)
		s.lists.push(&g.alone)
	}
	s.holders = append(s.holders[:0], gs.holders.inOrder()...)
	for _, l := range s.holders {
		s.loadouts = append(s.loadouts, *l)
		s.lists.push(l)
	}
	s.free = append(s.free[:0], gs.free...)
}

func (s *savedGuns) restore(gs *guns) {
	lists := s.lists
	gs.all = gs.all[:len(s.all)]
	for i, g := range gs.all {
		*g = s.all[i]
		lists.shift(&g.alone)
	}
	for i, l := range s.holders {
		*l = s.loadouts[i]
		lists.shift(l)
	}
	gs.free = append(gs.free[:0], s.free...)
	gs.holders.replace(s.holders)
	gs.discharges = gs.discharges[:0]
}

func (x *loadoutLists) push(l *loadout) {
	x.guns = append(x.guns, l.Guns...)
	x.ids = append(x.ids, l.ids...)
	x.pools = append(x.pools, l.Pools...)
}

// shift moves the first elements into the lists of a loadout, which have their old lengths.
func (x *loadoutLists) shift(l *loadout) {
	x.guns = x.guns[copy(l.Guns, x.guns):]
	x.ids = x.ids[copy(l.ids, x.ids):]
	x.pools = x.pools[copy(l.Pools, x.pools):]
}
