// Package cluster is a mod: a grenade that bursts into smaller ones, which burst again.
package cluster

import "github.com/salvo-sim/salvo"

// Kind is the name to fire.
const Kind = "cluster"

// Each burst throws this many bomblets, for this many generations.
const (
	Bomblets    = 5
	Generations = 2
)

// A charge is the mod's own component.
type charge struct{ Bursts uint8 }

// Install adds the grenade to a world.
func Install(w *salvo.World) error {
	charges, err := salvo.AddComponent[charge](w, "cluster.charge")
	if err != nil {
		return err
	}
	kind := salvo.NewKind(Kind, 14)
	kind.Radius, kind.Drag, kind.Bounces, kind.Restitution = 0.1, 2, 8, 0.5
	kind.Fuse, kind.BlastRadius, kind.BlastDamage = 1, 2, 30

	// A burst happens after a tick's flight and its bomblets spawn before the
	// next, so their generation travels in the shot: in the top byte of User.
	const shift = 56
	return w.Register(kind, salvo.Factory{
		Spawn: func(b salvo.Batch) {
			column := charges.Column()
			for _, row := range b.Rows {
				column[row].Bursts = Generations - uint8(b.User[row]>>shift)
				b.User[row] &= 1<<shift - 1
			}
		},
		Impact: func(b salvo.Batch) {
			column := charges.Column()
			for i, e := range b.Events {
				if left := column[b.Rows[i]].Bursts; e.End == salvo.EndExpired && left > 0 {
					// A world that is full has no room for bomblets, and that is all.
					_, _ = w.Fire(salvo.Shot{
						Kind: Kind, From: e.Position, Dir: salvo.V(1, 0), Floor: e.Floor, Owner: e.Owner,
						Pellets: Bomblets, Spread: 360, Seed: e.ID.Tick()<<32 | uint64(e.ID.Index()),
						Speed: 6, Lifetime: 0.5, User: e.User | uint64(Generations-left+1)<<shift,
					})
				}
			}
		},
	})
}
