package gunnery

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/salvo-sim/salvo/internal/load/spell"
)

// MaxPools is the most pools in which a loadout has rounds.
const MaxPools = 256

// A Pool is spare ammunition, for all of a loadout's guns that name it.
type Pool struct {
	Name   string // compared without regard to letter case
	Rounds int
}

func (l *Loadout) pool(name string) *Pool {
	for i := range l.Pools {
		if strings.EqualFold(l.Pools[i].Name, name) {
			return &l.Pools[i]
		}
	}
	return nil
}

// Reserve returns the rounds in a pool.
func (l *Loadout) Reserve(name string) int {
	if p := l.pool(name); p != nil {
		return p.Rounds
	}
	return 0
}

// SetReserve sets the rounds in a pool. It takes the AmmoPool of each of the
// arsenal's weapons, so that it can refuse a misspelt name.
func (l *Loadout) SetReserve(name string, rounds int, arsenal iter.Seq[string], after Span) error {
	if rounds < 0 || rounds > MaxRounds {
		return fmt.Errorf("%d rounds are not from 0 to %d", rounds, MaxRounds)
	}
	if p := l.pool(name); p != nil {
		p.Rounds = rounds
	} else if name, err := l.findPool(name, arsenal); err != nil {
		return err
	} else if !l.addPool(name, rounds) {
		return fmt.Errorf("pool %q is one too many: the limit is %d", name, MaxPools)
	}
	l.resume(after)
	return nil
}

// findPool returns a pool's name as a weapon spells it.
func (l *Loadout) findPool(name string, arsenal iter.Seq[string]) (string, error) {
	for pool := range l.knownPools(arsenal) {
		if strings.EqualFold(pool, name) {
			return pool, nil
		}
	}
	known := slices.Collect(l.knownPools(arsenal))
	if len(known) == 0 {
		return "", fmt.Errorf("unknown pool %.40q: no weapon has an ammo_pool", name)
	}
	nearest, _ := spell.Nearest(name, known)
	return "", fmt.Errorf("unknown pool %.40q: the nearest is %q", name, nearest)
}

// knownPools yields those of the arsenal's weapons, and then those of the loadout's own.
func (l *Loadout) knownPools(arsenal iter.Seq[string]) iter.Seq[string] {
	return func(yield func(string) bool) {
		for pool := range arsenal {
			if pool != "" && !yield(pool) {
				return
			}
		}
		for _, g := range l.Guns {
			if g != nil && g.Weapon.AmmoPool != "" && !yield(g.Weapon.AmmoPool) {
				return
			}
		}
	}
}

// addPool adds one that the loadout lacks, and reports whether there was room for it.
func (l *Loadout) addPool(name string, rounds int) bool {
	if len(l.Pools) == MaxPools {
		l.Pools = slices.DeleteFunc(l.Pools, func(p Pool) bool { return p.Rounds == 0 })
	}
	if len(l.Pools) == MaxPools {
		return false
	}
	l.Pools = append(l.Pools, Pool{name, rounds})
	return true
}

// spare returns the rounds that a weapon can draw on.
func (l *Loadout) spare(w *Weapon) int {
	if w.AmmoPool == "" {
		return MaxRounds
	}
	return l.Reserve(w.AmmoPool)
}

// take removes up to so many spare rounds, and returns how many there were.
func (l *Loadout) take(w *Weapon, rounds int) int {
	rounds = min(rounds, l.spare(w))
	if w.AmmoPool != "" && rounds > 0 {
		l.pool(w.AmmoPool).Rounds -= rounds
	}
	return rounds
}

func (l *Loadout) giveBack(w *Weapon, rounds int) {
	if p := l.pool(w.AmmoPool); p != nil {
		p.Rounds = min(p.Rounds+rounds, MaxRounds)
	} else if w.AmmoPool != "" {
		l.addPool(w.AmmoPool, rounds) // with no room for it they are lost
	}
}

// HasRound reports whether a gun has something to fire. One with no magazine
// feeds straight from its pool.
func (l *Loadout) HasRound(g *Gun) bool {
	return g.Ammo > 0 || g.Weapon.Magazine == 0 && l.spare(&g.Weapon) > 0
}

func (l *Loadout) hasRoundsToLoad(g *Gun) bool {
	return g.Ammo < g.Weapon.Magazine && l.spare(&g.Weapon) > 0
}

// CanReload reports whether Reload would do anything.
func (l *Loadout) CanReload() bool {
	g := l.Gun()
	return g != nil && !g.Reloading && l.hasRoundsToLoad(g)
}

// Reload starts to refill the drawn gun, if it can. That ends a burst or a hold.
func (l *Loadout) Reload() {
	if l.CanReload() {
		l.Interrupt()
		l.Trigger.Pulled = false
		l.startLoading(l.Gun(), 0)
	}
}

func (l *Loadout) startLoading(g *Gun, after Span) {
	g.Reloading = true
	g.Loading = max(g.Wait, after+l.span(float64(g.Weapon.Reload)))
}

// resume does what follows by itself from any change: a drawn gun with nothing to
// fire stops firing, and reloads if it can.
func (l *Loadout) resume(after Span) {
	g := l.Gun()
	if g == nil || l.HasRound(g) {
		return
	}
	l.Interrupt()
	if l.CanReload() {
		l.startLoading(g, after)
	}
}

// nextToLoad returns the gun whose rounds go in first, if that is within the span.
func (l *Loadout) nextToLoad(span Span) (first *Gun) {
	for _, g := range l.Guns {
		if g != nil && g.Reloading && g.Loading <= span && (first == nil || g.Loading < first.Loading) {
			first = g
		}
	}
	return first
}

// load ends one step of a reload. Rounds leave their pool only now, so a reload
// that is cut short loses none.
func (l *Loadout) load(g *Gun) {
	rounds := max(g.Weapon.Magazine-g.Ammo, 0)
	if g.Weapon.ReloadRounds > 0 {
		rounds = min(rounds, g.Weapon.ReloadRounds)
	}
	g.Ammo += l.take(&g.Weapon, rounds)
	g.stopReloading()
	if l.hasRoundsToLoad(g) {
		l.startLoading(g, 0)
	}
	l.resume(0)
}
