package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/arsenal"
)

// pool is the ammunition of all that can be looted.
const pool = "cells"

func lootNames() []string { return []string{"saw", "bow", "mortar"} }

// tables returns the match's files, retuned at random, and the price that they give a saw.
func tables(rng *rand.Rand) (files map[string]string, price int) {
	price = rng.IntN(1000)
	return map[string]string{
		"projectiles.csv": fmt.Sprintf(`name,speed,lifetime,drag,bounces,penetration,rehit,hits,gravity,fuse,fragment,fragments
9mm,%d,2,0.4
ricochet,%d,2,0,3
disc,12,2,1,2,40,0.05
wisp,30,1,,,,,bodies
cluster,15,,,,,,,9.8,1,9mm,12
`, 300+rng.IntN(100), 30+rng.IntN(300)),
		"materials.csv": "name,cost,reflect,damage_scale\nmetal,3,true,0.5\n",
		"weapons.csv": fmt.Sprintf(`name,projectile,rpm,magazine,reload,ammo_pool,reload_rounds,bloom,bloom_max,bloom_decay,charge_time,charge_speed,cook,draw_time,muzzle_climb,price
saw,disc,300,6,0.2,%[1]s,2,2,10,5,,,,0.2,,%[2]d
bow,wisp,200,,,%[1]s,,,,,0.1,1
mortar,cluster,100,3,1,%[1]s,,,,,,,true,,3
`, pool, price),
	}, price
}

// reload retunes the tables. It reads them with a new watcher, since an old one would notice only in real time.
func (g *game) reload() (err error) {
	g.counts.Reloads++
	files, price := tables(g.rng)
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(g.tables, name), []byte(text), 0o600); err != nil {
			return err
		}
	}
	if g.watcher != nil {
		g.watcher.Close()
	}
	if g.watcher, err = arsenal.Watch(g.tables, arsenal.Options{Extras: []string{"price"}}); err != nil {
		return err
	}
	catalog := g.watcher.Catalog()
	if read, err := catalog.Weapons.Number("saw", "price", -1); read != float64(price) {
		return errors.Join(fmt.Errorf("the price %d is read as %g", price, read), err)
	}
	return g.scene.SetArsenal(catalog.Arsenal)
}

// A turret is a holder of the world's own, who fires from where a shooter once stood.
type turret struct {
	holder salvo.Holder
	spare  salvo.Gun
}

// replaceTurret sets up a holder that has never been before, who takes over the spare gun of the last.
func (g *game) replaceTurret() error {
	g.counts.Turrets++
	w, old := g.scene.World, g.turret
	g.turret.holder = salvo.Holder(g.rng.Uint64())
	var err error
	if old.spare != 0 {
		err = errors.Join(w.DropGun(old.spare), w.GiveGun(old.spare, g.turret.holder), w.SetAmmo(old.spare, 0))
	}
	w.RemoveHolder(old.holder)
	drawn, drawnErr := w.AddGun(lootNames()[g.counts.Turrets%len(lootNames())], g.rng.Uint64())
	state, stateErr := w.GunState(drawn)
	state.Weapon.DamageBonus, g.turret.spare = 1, drawn
	return errors.Join(err, drawnErr, stateErr,
		w.GiveGun(drawn, g.turret.holder), w.DrawGun(drawn), w.SetWeapon(drawn, state.Weapon),
		w.SetReserve(g.turret.holder, pool, 30), w.Aim(drawn, g.anyShooter().Aim), w.SetTrigger(drawn, true))
}

func (g *game) loot() error {
	g.counts.Loots++
	return g.players[g.rng.IntN(seats)].loot(g.rng)
}
