package tests

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/components"
	roll "github.com/salvo-sim/salvo/internal/testkit/dice"
	"github.com/salvo-sim/salvo/internal/testkit/oracle"
	"github.com/salvo-sim/salvo/spatial"
)

const randomKinds = 4

// randomArsenal returns kinds with any mix of features, which cross the dice's
// square in anything from a part of a tick to a second.
func randomArsenal(d *roll.Dice) (a salvo.Arsenal) {
	for i := range randomKinds {
		a.Kinds = append(a.Kinds, d.Kind(fmt.Sprint("kind", i)))
		if d.Extras && i > 0 && d.OneIn(4) {
			a.Kinds[i].Fragment, a.Kinds[i].Fragments = a.Kinds[d.IntN(i)].Name, 1+d.IntN(3)
		}
	}
	for _, name := range []string{"wood", "glass", "flesh"} {
		a.Materials = append(a.Materials, d.Material(name))
	}
	return a
}

func randomShot(d *roll.Dice, s *spatial.Space) salvo.Shot {
	shot := salvo.Shot{
		Kind: fmt.Sprint("kind", d.IntN(randomKinds)), From: d.Point(), Floor: d.Floor(), Velocity: d.Offset(1),
		Delay: d.Sometimes(3, 0.25, 0.7, 1, 1.5), User: d.Uint64N(9),
	}
	for shot.Dir == (salvo.Vec{}) {
		shot.Dir = d.Point().Sub(shot.From)
	}
	if owners := slices.Collect(s.All()); len(owners) > 0 && d.OneIn(3) {
		shot.Owner = roll.Pick(d, owners...)
	}
	if d.Extras {
		shot.Ignore, shot.Height, shot.Climb = d.Teams(), d.Height(), d.Sometimes(2, -9, -1, 4, 20)
	}
	return shot
}

func randomExplosion(d *roll.Dice, s *spatial.Space) salvo.Explosion {
	like := randomShot(d, s)
	x := salvo.Explosion{
		Position: like.From, Floor: like.Floor, Height: like.Height, Radius: d.Size * roll.Pick[float32](d, 0.3, 0.7), Damage: 50,
		Owner: like.Owner, User: like.User, Ignore: like.Ignore, Delay: min(like.Delay, 1),
	}
	x.Inner = x.Radius * d.Sometimes(2, 0.4, 1)
	return x
}

func randomWorld(t *rapid.T, d *roll.Dice, rates ...float64) *salvo.World {
	w := must(salvo.New(salvo.Config{
		Rate: rapid.SampledFrom(rates).Draw(t, "rate"), Kernel: roll.Pick(d, spatial.Kernels()...), Arsenal: randomArsenal(d),
	}))
	for range d.Times("colliders", 20, 80) {
		add(w, d.Collider())
	}
	return w
}

func TestRandomWorldsAgreeWithTheOracle(t *testing.T) {
	t.Run("plain", func(t *testing.T) { checkRandomWorlds(t, false) })
	t.Run("extras", func(t *testing.T) { checkRandomWorlds(t, true) })
}

func checkRandomWorlds(t *testing.T, extras bool) {
	var verified, undecided [2]int // in plain worlds; and on the lattice or far away, where ties are common
	roll.Check(t, []float32{8, 64}, func(t *rapid.T, d *roll.Dice) {
		d.Extras = extras
		w := randomWorld(t, d, 20, 60, 128)
		checker := oracle.NewChecker(w, 1000, 1)
		alive, saved, aliveThen := map[salvo.ID]bool{}, []byte(nil), map[salvo.ID]bool{}
		tick := func() {
			events := w.Step()
			checker.Check(events)
			for _, e := range events {
				if e.Kind == components.NoKind {
					continue
				}
				if living, known := alive[e.ID]; !living && (known || !extras) { // a fragment comes unannounced
					t.Fatalf("an event of a projectile that has ended: %+v", e)
				}
				alive[e.ID] = e.End == 0
			}
			if problems := checker.Problems(); len(problems) > 0 {
				t.Fatal(problems[0])
			}
		}
		for range d.Times("ticks", 10, 30) {
			for range d.IntN(4) {
				check(d.Edit(w.Space(), w.Space()))
			}
			for range d.IntN(8) {
				alive[must(w.Fire(randomShot(d, w.Space())))] = true
			}
			if extras && d.OneIn(3) {
				must(checker.Explode(randomExplosion(d, w.Space())))
			}
			switch d.IntN(20) {
			case 0:
				check(w.SetArsenal(randomArsenal(d)))
			case 1:
				if ids := w.Projectiles().ID; len(ids) > 0 {
					check(w.Remove(roll.Pick(d, ids...)))
				}
			case 2:
				saved = must(w.AppendSnapshot(nil))
				check(w.Restore(saved))
				aliveThen = maps.Clone(alive)
			}
			if tick(); saved != nil && d.OneIn(8) {
				check(w.Restore(saved))
				alive = maps.Clone(aliveThen)
				tick()
			}
		}
		for w.Len() > 0 {
			tick()
		}
		for id := range alive {
			if alive[id] {
				t.Fatalf("projectile %v has had no end", id)
			}
		}
		i := 0
		if d.Lattice || d.Centre.Len() > 1000 {
			i = 1
		}
		judged, _ := checker.Counts()
		verified[i], undecided[i] = verified[i]+judged, undecided[i]+checker.Undecided()
	})
	if undecided[0] > verified[0]/1000 || undecided[1] > verified[1]/200 {
		t.Errorf("%d flights were undecided, for %d verified", undecided, verified)
	}
}
