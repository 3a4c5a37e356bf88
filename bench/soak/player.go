package main

import (
	"errors"
	"math/rand/v2"
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/tools/scene"
	"github.com/salvo-sim/salvo/netcode"
	"github.com/salvo-sim/salvo/netcode/lag"
)

// A player is a shooter who plays over a bad line.
type player struct {
	*link
	shooter *scene.Shooter
	guns    []salvo.GunState // working memory
}

func newPlayer(server *netcode.Server, s *scene.Scene, seat int, seed uint64) (*player, error) {
	line := lag.Conditions{Latency: time.Duration(30+20*seat) * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.05, Duplicate: 0.02}
	l, err := connect(server, s.Level.Colliders, netcode.ClientConfig{PacketRate: float64(seat % 2 * 20)}, line, seed)
	if err != nil {
		return nil, err
	}
	p := &player{link: l, shooter: &s.Shooters[seat]}
	p.client.SetShotRule(jam)
	p.peer.SetBody(p.shooter.Owner)
	if seat%3 == 2 {
		p.peer.SetFilter(p.faces)
	}
	return p, errors.Join(p.peer.SetIgnore(p.shooter.Ignore), p.peer.Arm(p.shooter.Weapon.Name))
}

// jam is the match's rule for shots. It vetoes the last round but one of a magazine, if that is fired east.
func jam(shot salvo.Shot, gun salvo.GunState) (salvo.Shot, bool) {
	return shot, gun.Ammo != 2 || shot.Dir.X < 0
}

// faces is a filter that hides what is behind the player.
func (p *player) faces(s netcode.Subject) bool {
	return s.Position.Sub(p.shooter.From).Dot(p.shooter.Dir) > 0
}

// play follows a step of the server. The trigger is held for a few ticks, so that a shot can be charged.
func (p *player) play(tick int) error {
	aim := p.shooter.Aim
	aim.Owner = 0 // it names nothing in the client's world
	if tick%4 == 0 {
		p.client.SetTrigger(false)
	}
	p.client.SetTrigger(true)
	return errors.Join(p.client.Aim(aim), p.exchange())
}

// loot swaps the player's second gun for another with an attachment, and has the client draw one of its guns.
func (p *player) loot(rng *rand.Rand) error {
	if p.guns = p.peer.AppendGuns(p.guns[:0]); len(p.guns) > 1 {
		if _, err := p.peer.RemoveGun(1); err != nil {
			return err
		}
	}
	slot, err := p.peer.AddGun(lootNames()[rng.IntN(len(lootNames()))])
	if err != nil {
		return err
	}
	weapon := p.peer.AppendGuns(p.guns[:0])[slot].Weapon
	weapon.SpeedBonus = rng.Float32()
	if p.guns = p.client.AppendGuns(p.guns[:0]); len(p.guns) > 0 {
		_ = p.client.SwitchGun(rng.IntN(len(p.guns))) // the slot may be empty
	}
	rounds := max(p.peer.Reserve(pool), p.client.Reserve(pool), 20)
	return errors.Join(p.peer.SetWeapon(slot, weapon), p.peer.SetAmmo(slot, weapon.Magazine/2), p.peer.SetReserve(pool, rounds))
}
