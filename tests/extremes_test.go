package tests

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/salvo-sim/salvo"
	roll "github.com/salvo-sim/salvo/internal/testkit/dice"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

const (
	tiniest = math.SmallestNonzeroFloat32
	hugest  = math.MaxFloat32
)

// extremeArsenal pushes some values of a random arsenal to the ends of their valid ranges.
func extremeArsenal(d *roll.Dice) salvo.Arsenal {
	push := func(most float32, values ...*float32) {
		for _, v := range values {
			if d.OneIn(5) {
				*v = roll.Pick(d, tiniest, 1e-20, 1e-6, most/1e20, most/3, most)
			}
		}
	}
	a := randomArsenal(d)
	for i := range a.Kinds {
		k := &a.Kinds[i]
		push(100_000, &k.Speed, &k.RestSpeed)
		push(hugest, &k.Damage, &k.Penetration, &k.Range, &k.Drag, &k.BC, &k.BlastDamage)
		push(0.25, &k.Lifetime, &k.Fuse)
		push(1024, &k.Radius, &k.BlastRadius)
		push(spatial.MaxCoordinate, &k.Acceleration.X, &k.Acceleration.Y)
		push(1-0x1p-24, &k.DamageLoss, &k.SpeedLoss, &k.Restitution)
		push(100_000, &k.Gravity)
		push(0.25, &k.Rehit)
		k.BlastInner = min(k.BlastInner, k.BlastRadius)
		for j := range k.DragCurve {
			push(hugest, &k.DragCurve[j].Cd)
		}
	}
	for i := range a.Materials {
		push(hugest, &a.Materials[i].Cost, &a.Materials[i].CostPerMetre, &a.Materials[i].Drag)
	}
	return a
}

func allFinite(values ...float32) bool {
	for _, v := range values {
		if !(math.Abs(float64(v)) <= hugest) {
			return false
		}
	}
	return true
}

func TestExtremeShotsEndOnceAndMakeSense(t *testing.T) {
	roll.Check(t, []float32{1.0 / 64, 8, 256}, func(t *rapid.T, d *roll.Dice) {
		d.Extras = d.OneIn(2)
		w := randomWorld(t, d, 1, 60)
		check(w.SetArsenal(extremeArsenal(d)))
		ends := map[salvo.ID]int{}
		for range d.Times("shots", 10, 20) {
			check(d.Edit(w.Space(), w.Space()))
			shot := randomShot(d, w.Space())
			if d.OneIn(8) {
				shot.From.X = -spatial.MaxCoordinate
			}
			ends[must(w.Fire(shot))] = 0
		}
		for w.Len() > 0 {
			for _, e := range w.Step() {
				if !e.Position.InWorld() || !allFinite(e.Velocity.X, e.Velocity.Y, e.Normal.Len(), e.Damage) || e.Damage < 0 || !(e.Time >= 0 && e.Time <= 1) {
					t.Fatalf("%+v", e)
				}
				if e.End != 0 {
					ends[e.ID]++
				}
			}
			for rows, i := w.Projectiles(), 0; i < rows.Len(); i++ {
				if p := rows.Get(i); !p.Position.InWorld() || !allFinite(p.Velocity.X, p.Velocity.Y, p.Penetration, p.Damage, p.Life.Flown) {
					t.Fatalf("%+v", p)
				}
			}
		}
		for id, n := range ends {
			if n != 1 {
				t.Fatalf("projectile %v ended %d times", id, n)
			}
		}
	})
}

func TestNonsenseInTheColumnsIsSurvived(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	roll.Check(t, []float32{8, 256}, func(t *rapid.T, d *roll.Dice) {
		d.Extras = d.OneIn(2)
		w := randomWorld(t, d, 1, 60)
		for range d.Times("ticks", 5, 10) {
			check(d.Edit(w.Space(), w.Space()))
			for range 10 {
				must(w.Fire(randomShot(d, w.Space())))
			}
			rows, lost := w.Projectiles(), map[salvo.ID]bool{}
			for i := range rows.Len() {
				life := &rows.Life[i]
				*roll.Pick(d, &rows.Position[i].X, &rows.Position[i].Y, &rows.Velocity[i].X, &rows.Velocity[i].Y, &rows.Penetration[i], &rows.Damage[i],
					&life.Wait, &life.Left, &life.Flown, &life.Range) = roll.Pick(d, nan, inf, -inf, hugest, -hugest, 1e20, tiniest, -tiniest, 0, -1, 40_000)
				if d.OneIn(10) {
					rows.Floor[i], rows.Owner[i] = layers.Floor(d.Uint32()), spatial.Handle(d.Uint64())
				}
				lost[rows.ID[i]] = !rows.Position[i].InWorld() || !allFinite(rows.Velocity[i].X, rows.Velocity[i].Y) || rows.Floor[i] >= layers.Floors
			}
			for _, e := range w.Step() {
				if e.End == salvo.EndLeft {
					lost[e.ID] = false
				}
			}
			for id := range lost {
				if lost[id] {
					t.Fatalf("projectile %v is nowhere, but has not left", id)
				}
			}
		}
	})
}
