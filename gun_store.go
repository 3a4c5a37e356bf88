package salvo

import (
	"fmt"
	"math"
	"slices"

	"github.com/salvo-sim/salvo/internal/gunnery"
)

// A world's limits, far above the armed characters of any match.
const (
	maxGuns    = 1 << 20
	maxHolders = 1 << 18
)

// guns stores a world's guns and their holders.
type guns struct {
	all        []*gun // by the index in a Gun
	free       []int32
	holders    roster
	discharges []Discharge
}

type gun struct {
	gunnery.Gun
	id   Gun // its generation in the high half, and its index in the low
	live bool
	seed uint64

	loadout *loadout // its holder's, or else alone
	slot    int      // in that
	alone   loadout
}

// A loadout is a holder's guns, or one gun that has no holder.
type loadout struct {
	gunnery.Loadout
	holder Holder
	ids    []Gun // slot for slot with Guns
	aim    Aim
}

func (id Gun) index() uint32      { return uint32(id) }
func (id Gun) generation() uint32 { return uint32(id >> 32) }

const nextGeneration Gun = 1 << 32

func (gs *guns) allocate() (*gun, error) {
	if len(gs.free) == 0 {
		if len(gs.all) == maxGuns {
			return nil, fmt.Errorf("%w of %d guns", ErrFull, maxGuns)
		}
		gs.free = append(gs.free, int32(len(gs.all)))
		gs.all = append(gs.all, &gun{id: Gun(len(gs.all))})
	}
	g := gs.all[gs.free[len(gs.free)-1]]
	gs.free = gs.free[:len(gs.free)-1]
	g.id += nextGeneration
	g.live = true
	return g, nil
}

func (gs *guns) release(g *gun) {
	g.erase()
	if g.id.generation() < math.MaxUint32 {
		gs.free = append(gs.free, int32(g.id.index()))
	}
}

func (gs *guns) find(verb string, id Gun) (*gun, error) {
	if i := id.index(); i < uint32(len(gs.all)) && gs.all[i].live && gs.all[i].id == id {
		return gs.all[i], nil
	}
	return nil, fmt.Errorf("%s gun %#x: %w", verb, uint64(id), ErrStale)
}

func (gs *guns) clear() {
	gs.discharges, gs.holders = gs.discharges[:0], roster{}
	for _, g := range slices.Backward(gs.all) {
		if g.live {
			gs.release(g)
		}
	}
}

// refit gives each gun its weapon's new values. One whose weapon is gone keeps the old.
func (gs *guns) refit(a *registry) {
	for _, g := range gs.all {
		if weapon, ok := a.weapons[foldName(g.Weapon.Name)]; ok && !g.Own && weapon != Weapon(g.Weapon) {
			g.loadout.Refit(g.slot, gunnery.Weapon(weapon), 0)
		}
	}
}

// loadoutOf returns a holder's loadout. A new one is not stored until it is passed to keep.
func (gs *guns) loadoutOf(h Holder, rate float64) (*loadout, error) {
	if l := gs.holders.byHolder[h]; l != nil {
		return l, nil
	}
	if len(gs.holders.byHolder) == maxHolders {
		return nil, fmt.Errorf("%w of %d holders", ErrFull, maxHolders)
	}
	return &loadout{Loadout: gunnery.Loadout{Rate: rate}, holder: h}, nil
}

func (gs *guns) keep(l *loadout) {
	if gs.holders.byHolder[l.holder] == nil {
		gs.holders.add(l)
	}
}

func (gs *guns) removeHolder(h Holder) {
	l := gs.holders.byHolder[h]
	if l == nil {
		return
	}
	for _, id := range l.ids {
		if id != 0 {
			gs.release(gs.all[id.index()])
		}
	}
	gs.holders.remove(l)
}

// erase keeps only a gun's ID and its memory.
func (g *gun) erase() {
	g.alone.empty()
	*g = gun{id: g.id, alone: g.alone}
}

func (g *gun) drawn() bool { return g.slot == g.loadout.Drawn }

// leave takes a gun out of its loadout.
func (g *gun) leave() {
	if g.drawn() { // with no gun drawn, the game has no way to release the trigger
		g.loadout.SetTrigger(false)
	}
	g.loadout.Remove(g.slot)
	g.loadout.ids[g.slot] = 0
	g.alone.empty()
}

func (g *gun) join(l *loadout) {
	g.loadout, g.slot = l, l.Add(&g.Gun, 0)
	if g.slot == len(l.ids) {
		l.ids = append(l.ids, 0)
	}
	l.ids[g.slot] = g.id
}

// standAlone puts a gun in its own loadout, where it needs no drawing.
func (g *gun) standAlone() {
	g.loadout, g.slot = &g.alone, 0
	g.alone.Guns = append(g.alone.Guns, &g.Gun)
	g.alone.ids = append(g.alone.ids, g.id)
}

// empty forgets all but the rate, and keeps the memory.
func (l *loadout) empty() {
	*l = loadout{Loadout: gunnery.Loadout{Rate: l.Rate, Guns: l.Guns[:0]}, ids: l.ids[:0]}
}
