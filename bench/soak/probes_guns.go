package main

import (
	"fmt"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/detmath"
)

func gunProbes() []probe {
	return []probe{
		{"guns", "1048576 guns", func(w *salvo.World) error {
			return repeat(1<<20, func(int) error {
				_, err := w.AddGun("rifle", 0)
				return err
			})
		}},
		{"holders", "262144 holders", func(w *salvo.World) error {
			if err := definePools(w, 1); err != nil {
				return err
			}
			defer w.Step()
			pool := poolName(0)
			return repeat(1<<18, func(i int) error { return w.SetReserve(salvo.Holder(detmath.Mix(uint64(i))), pool, 1) })
		}},
		{"holder-guns", "64 guns", func(w *salvo.World) error {
			return repeat(64, func(int) error {
				gun, err := w.AddGun("rifle", 0)
				if err != nil {
					return err
				}
				return w.GiveGun(gun, 1)
			})
		}},
		{"pools", "the limit is 256", func(w *salvo.World) error {
			if err := definePools(w, 4000); err != nil {
				return err
			}
			return repeat(256, func(i int) error { return w.SetReserve(1, poolName(i), 1) })
		}},
	}
}

func poolName(i int) string { return fmt.Sprint("calibre ", i) }

// definePools gives the world a weapon for each of some pools.
func definePools(w *salvo.World, pools int) error {
	var a salvo.Arsenal
	for i := range pools {
		weapon := salvo.NewWeapon(fmt.Sprint("gun ", i), "rifle", 600)
		weapon.AmmoPool = poolName(i)
		a.Weapons = append(a.Weapons, weapon)
	}
	return w.SetArsenal(a)
}
