package salvo

import (
	"fmt"
	"math"
	"slices"

	"github.com/salvo-sim/salvo/internal/detmath"
	"github.com/salvo-sim/salvo/internal/gunnery"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A Gun names one instance of a [Weapon] in a world, with its own ammunition
// and timing. The zero Gun names nothing.
type Gun uint64

// An Aim is where a gun is and points. The fields are those of a [Shot].
type Aim struct {
	From, Dir        Vec
	Floor            layers.Floor
	Muzzle, Velocity Vec
	Owner            spatial.Handle
	User             uint64
	Ignore           layers.Mask
	Height, Climb    float32
}

// A GunState is what a game shows of a gun.
type GunState struct {
	Weapon    Weapon
	Ammo      int // in the magazine; 0 if that is endless
	Reloading bool
	Wait      float32 // seconds until it can fire
	Shots     uint64  // fired so far
}

const maxGuns = 1 << 20

// A Discharge is one shot that a gun fired.
type Discharge struct {
	Gun Gun
	ID  ID // of its first projectile
	Shot
}

// Discharges returns the shots that guns fired in the last step, for muzzle
// flashes, sounds and recoil. They are valid until the next step.
func (w *World) Discharges() []Discharge { return w.guns.discharges }

type guns struct {
	slots      []gun
	free       []int32
	discharges []Discharge
}

type gun struct {
	gunnery.Action
	weapon     Weapon
	aim        Aim
	seed       uint64
	generation uint32
	live       bool
}

func (w *Weapon) action() gunnery.Spec {
	return gunnery.Spec{RPM: w.RPM, Reload: w.Reload, Magazine: w.Magazine, Burst: w.Burst}
}

// AddGun adds a loaded gun. The seed decides the spread of its shots.
// It fires once it has been given an [Aim] and its trigger is pulled.
func (w *World) AddGun(weapon string, seed uint64) (Gun, error) {
	spec, ok := w.registry.weapons[foldName(weapon)]
	if !ok {
		return 0, fmt.Errorf("add gun: %w", unknown("weapon", weapon, w.registry.whole.Weapons))
	}
	gs := &w.guns
	if len(gs.free) == 0 {
		if len(gs.slots) == maxGuns {
			return 0, fmt.Errorf("add gun: %w of %d guns", ErrFull, maxGuns)
		}
		if n := len(gs.slots); n == cap(gs.slots) { // append's smaller steps would leave four times the garbage
			gs.slots = append(make([]gun, 0, min(max(2*n, 16), maxGuns)), gs.slots...)
		}
		gs.free, gs.slots = append(gs.free, int32(len(gs.slots))), append(gs.slots, gun{})
	}
	slot := gs.free[len(gs.free)-1]
	gs.free = gs.free[:len(gs.free)-1]
	g := &gs.slots[slot]
	*g = gun{Action: gunnery.Loaded(spec.action()), weapon: spec, seed: seed, generation: g.generation + 1, live: true}
	return gs.handle(int(slot)), nil
}

func (gs *guns) handle(slot int) Gun { return Gun(gs.slots[slot].generation)<<32 | Gun(slot) }

// RemoveGun removes a gun. Its projectiles fly on.
func (w *World) RemoveGun(id Gun) error {
	_, err := w.guns.find("remove", id)
	if err == nil {
		w.guns.release(int32(id))
	}
	return err
}

// Aim points a gun, until the next call.
func (w *World) Aim(id Gun, aim Aim) error {
	g, err := w.guns.find("aim", id)
	if err != nil {
		return err
	}
	if err := aim.validate(); err != nil {
		return fmt.Errorf("aim gun %#x: %w", uint64(id), err)
	}
	g.aim = aim
	return nil
}

// SetTrigger pulls or releases a gun's trigger. An automatic weapon fires
// while it is held, and the others once, or one burst, for each pull. A pull
// that is released before the next step still counts.
func (w *World) SetTrigger(id Gun, pulled bool) error {
	g, err := w.guns.find("trigger", id)
	if err == nil {
		g.SetTrigger(pulled)
	}
	return err
}

// Reload starts to refill a gun's magazine. An empty gun does so by itself.
func (w *World) Reload(id Gun) error {
	g, err := w.guns.find("reload", id)
	if err == nil {
		g.Reload(0, w.config.Rate)
	}
	return err
}

// GunState returns the state of a gun.
func (w *World) GunState(id Gun) (GunState, error) {
	g, err := w.guns.find("read", id)
	if err != nil {
		return GunState{}, err
	}
	return GunState{Weapon: g.weapon, Ammo: g.Ammo, Reloading: g.Reloading, Wait: g.Seconds(w.config.Rate), Shots: g.Shots}, nil
}

func (a *Aim) shot() Shot {
	return Shot{
		From: a.From, Dir: a.Dir, Floor: a.Floor, Muzzle: a.Muzzle, Velocity: a.Velocity,
		Owner: a.Owner, User: a.User, Ignore: a.Ignore, Height: a.Height, Climb: a.Climb,
	}
}

func (a *Aim) validate() error {
	s := a.shot()
	if err := s.validate(); err != nil {
		return err
	}
	if err := a.From.Add(a.Muzzle).Validate(); err != nil {
		return fmt.Errorf("muzzle %w", err)
	}
	return nil
}

// fireGuns fires the shots that fall within this tick, each at its own time.
func (w *World) fireGuns() {
	w.guns.discharges = slices.Grow(w.guns.discharges[:0], len(w.guns.slots))
	for i := range w.guns.slots {
		g := &w.guns.slots[i]
		if !g.live {
			continue
		}
		for g.Due(gunnery.Tick) && g.aim.Dir != (Vec{}) && w.canFire(&g.weapon) {
			s := g.aim.shot()
			s.Kind, s.Pellets, s.Spread = g.weapon.Projectile, g.weapon.Pellets, g.weapon.Spread
			s.Delay, s.Seed = g.Delay(), detmath.Mix(g.seed)+g.Shots
			id, err := w.fire(&s)
			if err != nil {
				break
			}
			w.guns.discharges = append(w.guns.discharges, Discharge{w.guns.handle(i), id, s})
			g.Cycle(w.config.Rate)
		}
		g.Pass(gunnery.Tick)
	}
}

// canFire reports whether the world has room for a weapon's shot, and still has
// its kind. A gun that holds its fire would otherwise make an error in every tick.
func (w *World) canFire(weapon *Weapon) bool {
	kind := w.registry.entry(weapon.Projectile)
	return kind != nil && kind.offered && w.live+weapon.Pellets <= w.config.Capacity
}

func (gs *guns) find(verb string, id Gun) (*gun, error) {
	if slot := uint(uint32(id)); slot < uint(len(gs.slots)) && gs.slots[slot].live && gs.slots[slot].generation == uint32(id>>32) {
		return &gs.slots[slot], nil
	}
	return nil, fmt.Errorf("%s gun %#x: %w", verb, uint64(id), ErrStale)
}

func (gs *guns) release(slot int32) {
	g := &gs.slots[slot]
	if *g = (gun{generation: g.generation}); g.generation < math.MaxUint32 {
		gs.free = append(gs.free, slot)
	}
}

func (gs *guns) clear() {
	gs.discharges = gs.discharges[:0]
	for slot := len(gs.slots) - 1; slot >= 0; slot-- {
		if gs.slots[slot].live {
			gs.release(int32(slot))
		}
	}
}

// refit gives each gun its weapon's new values. One whose weapon is gone keeps the old.
func (gs *guns) refit(a *registry) {
	for i := range gs.slots {
		if weapon, ok := a.weapons[foldName(gs.slots[i].weapon.Name)]; ok {
			gs.slots[i].weapon = weapon
			gs.slots[i].Rebuild(weapon.action())
		}
	}
}
