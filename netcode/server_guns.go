package netcode

import (
	"fmt"
	"slices"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/gunnery"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/netcode/internal/bitpack"
)

// peerGuns are the server's copy of a player's guns.
type peerGuns struct {
	loadout
	changed bool   // the client has yet to be sent the loadout
	shots   uint64 // fire commands so far
	claimed moment // by the latest command
	// busyUntil is when, on the server's clock, its gun would be ready if
	// each shot had waited for the one before.
	busyUntil moment

	postponed bool // next has been read, and waits for the next tick
	next      command
}

// turnBack follows a world whose time has gone back.
func (g *peerGuns) turnBack(t moment) {
	g.now = min(g.now, t)
	g.claimed = min(g.claimed, t)
}

// SetShotRule sets the rule for every client's shots. Nil allows all as they are.
func (s *Server) SetShotRule(rule ShotRule) { s.rule = rule }

// Arm replaces the client's guns with up to [MaxGuns] loaded ones, and draws
// the first. Its pools stay. Shots of the old guns that are on their way are refused.
func (p *Peer) Arm(weapons ...string) error {
	if len(weapons) > MaxGuns {
		return fmt.Errorf("arm: %d guns are more than %d", len(weapons), MaxGuns)
	}
	guns := make([]gunnery.Gun, len(weapons))
	for i, name := range weapons {
		weapon, err := p.server.registry.weapon(name)
		if err != nil {
			return fmt.Errorf("arm: %w", err)
		}
		guns[i] = gunnery.Loaded(gunnery.Weapon(weapon))
	}
	p.reissue()
	p.guns.Loadout = gunnery.Loadout{Rate: p.guns.Rate, Pools: p.guns.Pools}
	for i := range guns {
		p.guns.Add(&guns[i], 0)
	}
	return nil
}

// AddGun gives the client one more loaded gun, in the first empty slot. It is
// drawn if no other is.
func (p *Peer) AddGun(weapon string) (slot int, err error) {
	values, err := p.server.registry.weapon(weapon)
	if err != nil {
		return 0, fmt.Errorf("add gun: %w", err)
	}
	if p.guns.Full() {
		return 0, fmt.Errorf("add gun: the player has %d already", MaxGuns)
	}
	slot = p.guns.Add(new(gunnery.Loaded(gunnery.Weapon(values))), p.catchUp())
	p.amend()
	return slot, nil
}

// RemoveGun empties a slot, and returns the gun that was there, for the game to
// leave as a pickup. The other guns keep their slots. If it was drawn, none now
// is, and its shots that are on their way are refused.
func (p *Peer) RemoveGun(slot int) (salvo.GunState, error) {
	if err := p.checkSlot(slot); err != nil {
		return salvo.GunState{}, fmt.Errorf("remove gun: %w", err)
	}
	if slot == p.guns.Drawn {
		p.reissue()
	}
	p.catchUp()
	state := p.guns.state(slot, salvo.Vec{})
	p.guns.Remove(slot)
	p.amend()
	return state, nil
}

// SetAmmo sets the rounds in a gun's magazine, as [salvo.World.SetAmmo] does.
// Shots that are on their way are then taken from those.
func (p *Peer) SetAmmo(slot, rounds int) error {
	err := p.checkSlot(slot)
	if err == nil {
		err = p.guns.SetAmmo(slot, rounds, p.catchUp())
	}
	if err != nil {
		return fmt.Errorf("set ammo: %w", err)
	}
	p.amend()
	return nil
}

// SetWeapon gives one gun values of its own, as [salvo.World.SetWeapon] does.
func (p *Peer) SetWeapon(slot int, weapon salvo.Weapon) error {
	arsenal := &p.server.registry
	if err := p.checkSlot(slot); err != nil {
		return fmt.Errorf("set weapon: %w", err)
	}
	projectile := arsenal.kind(weapon.Projectile)
	if projectile == nil {
		return fmt.Errorf("set weapon: unknown projectile %.40q", weapon.Projectile)
	}
	if err := soleWeapon(weapon, projectile.Fuse).Validate(); err != nil {
		return fmt.Errorf("set weapon: %w", err)
	}
	listed, _ := arsenal.weapon(weapon.Name) // zero, if the name is the gun's own too
	p.guns.Guns[slot].Own = weapon != listed
	p.guns.SetWeapon(slot, gunnery.Weapon(weapon), p.catchUp())
	p.amend()
	return nil
}

// Reserve returns the rounds in one of the client's pools.
func (p *Peer) Reserve(pool string) int {
	p.catchUp()
	return p.guns.Reserve(pool)
}

// SetReserve sets the rounds in one of the client's pools, as [salvo.World.SetReserve] does.
func (p *Peer) SetReserve(pool string, rounds int) error {
	if err := p.guns.SetReserve(pool, rounds, p.server.poolNames, p.catchUp()); err != nil {
		return fmt.Errorf("set reserve: %w", err)
	}
	p.amend()
	return nil
}

func (s *Server) poolNames(yield func(string) bool) {
	for i := range s.registry.weapons {
		if !yield(s.registry.weapons[i].AmmoPool) {
			return
		}
	}
}

// SetIgnore sets the Ignore of the client's shots, such as the layer of its team.
// The client is told, so that its prediction agrees, but cannot change it.
func (p *Peer) SetIgnore(mask layers.Mask) error {
	if err := validIgnore(mask); err != nil {
		return fmt.Errorf("set ignore: %w", err)
	}
	if mask != p.guns.ignore {
		p.guns.ignore = mask
		p.amend()
	}
	return nil
}

func validIgnore(mask layers.Mask) error {
	return salvo.Aim{Dir: salvo.V(1, 0), Ignore: mask}.Validate()
}

// Gun returns the slot and state of the client's drawn gun, as of its last
// command. With none drawn the state is zero.
func (p *Peer) Gun() (slot int, state salvo.GunState) {
	return p.guns.Drawn, p.guns.state(p.guns.Drawn, salvo.Vec{})
}

// AppendGuns appends the state of each of the client's slots, which is zero for an
// empty one. The states are as of its last command, or of the oldest time that a
// shot may still claim if that is later.
func (p *Peer) AppendGuns(dst []salvo.GunState) []salvo.GunState {
	p.catchUp()
	return p.guns.appendStates(dst, salvo.Vec{})
}

func (p *Peer) checkSlot(slot int) error {
	if p.guns.At(slot) == nil {
		return fmt.Errorf("slot %d has no gun", slot)
	}
	return nil
}

// catchUp runs the guns as far as it can without overtaking a shot that is on its
// way. It returns the span from there to when the client will hear of a change.
func (p *Peer) catchUp() gunnery.Span {
	p.guns.passTo(p.oldestClaim())
	return p.guns.until(startOf(p.server.world.Tick()))
}

// amend sends the client its guns, to which both ends then apply the commands that
// are on their way. A client of version 1 cannot, so it starts a new edition.
func (p *Peer) amend() {
	p.guns.changed = true
	if p.channel.Version < bitpack.Version2 {
		p.reissue()
	}
}

// reissue starts a new edition. No earlier command counts, so the guns can run to the present.
func (p *Peer) reissue() {
	g := &p.guns
	g.passTo(startOf(p.server.world.Tick()))
	if g.lead > 0 { // version 1 has only whole moments
		g.passTo(g.now + 1)
	}
	g.Interrupt()
	g.edition++
	g.changed, g.busyUntil, g.claimed = true, 0, g.now
}

// refit gives each gun its weapon's new values, after an edit of the arsenal. One
// whose weapon is gone is dropped, which moves the others up. The rest are left alone.
func (p *Peer) refit() {
	g := &p.guns
	for slot, gun := range slices.Backward(g.Guns) {
		if gun == nil || gun.Own {
			continue
		}
		weapon, err := p.server.registry.weapon(gun.Weapon.Name)
		switch {
		case err != nil:
			p.reissue()
			g.Guns, g.Drawn = slices.Delete(g.Guns, slot, slot+1), 0
		case weapon != salvo.Weapon(gun.Weapon):
			g.Refit(slot, gunnery.Weapon(weapon), p.catchUp())
			p.amend()
		}
	}
}
