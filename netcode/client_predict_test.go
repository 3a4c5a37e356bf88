package netcode

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/netcode/lag"
)

// sighted returns the one round of each frame that shows any.
func sighted(t *testing.T, p *player) (rounds []Round) {
	t.Helper()
	for _, frame := range p.drawn {
		if len(frame) > 1 {
			t.Fatalf("one frame shows %+v", frame)
		}
		rounds = append(rounds, frame...)
	}
	return rounds
}

func TestStandInHandsOverWithoutAJumpOrATwin(t *testing.T) {
	for _, c := range []struct {
		name        string
		line        lag.Conditions
		rewind      time.Duration
		least, most float32 // of a frame's flight
	}{
		{"answered before the next frame", lag.Conditions{}, time.Second, 0.7, 1.15},
		{"compensated", slow, time.Second, 0.7, 1.15},
		{"not compensated", slow, 0, 0.3, 1.15},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRig(t, wallAt(20, "wood"))
			r.frames = 4
			p := r.join(salvo.V(0.01, 0.01), c.line, "bow")
			p.peer.SetMaxRewind(c.rewind)
			r.run(200)
			p.tap()
			first := len(p.drawn)
			r.run(200)

			rounds := sighted(t, p)
			last := rounds[len(rounds)-1]
			if len(p.drawn[first]) != 1 || len(p.drawn[first+len(rounds)-1]) != 1 || rounds[0].Role != Predicted || last.Role != Own || !last.Last {
				t.Fatalf("it is not shown in every frame from the next: first %+v, last %+v", rounds[0], last)
			}
			for i, round := range rounds[1 : len(rounds)-1] {
				step := round.Position.Sub(rounds[i].Position).X / (12. / 240)
				if step < c.least || step > c.most || round.Tail != rounds[i].Position || round.ShotNumber != 1 {
					t.Fatalf("frame %d: a step of %g from %+v to %+v", i+1, step, rounds[i], round)
				}
			}
			equal(t, "muzzle flashes", len(p.heard(Muzzle)), 1)
			equal(t, "hits", len(p.heard(Hit)), 1)
		})
	}
}

func TestStandInThatHasEndedIsNotShownAgain(t *testing.T) {
	for _, rewind := range []time.Duration{0, time.Second} {
		r := newRig(t, wallAt(20, "concrete"))
		p := r.join(salvo.Vec{}, slow, "rifle")
		p.peer.SetMaxRewind(rewind)
		r.run(60)
		p.tap()
		r.run(60)
		rounds := sighted(t, p)
		if len(rounds) != 2 || rounds[1].Role != Predicted || !rounds[1].Last || rounds[1].Position.Sub(salvo.V(20, 0)).Len() > 1e-4 {
			t.Errorf("with a rewind of %v: %+v", rewind, rounds)
		}
		equal(t, "hits", len(p.heard(Hit)), 1)
	}
}

func TestWithoutPredictionTheRoundComesLate(t *testing.T) {
	r := newRig(t)
	p := r.join(salvo.Vec{}, slow, "bow")
	p.SetPrediction(false)
	r.run(60)
	p.tap()
	r.run(17)
	equal(t, "rounds within a round trip", len(sighted(t, p)), 0)
	r.run(10)
	equal(t, "role", sighted(t, p)[0].Role, Own)
	equal(t, "muzzle flashes", len(p.heard(Muzzle)), 1)
}

func TestUnansweredStandInDisappears(t *testing.T) {
	for latency, want := range map[time.Duration]int{50 * time.Millisecond: 30, 250 * time.Millisecond: 56} {
		r := newRig(t)
		p := r.join(salvo.Vec{}, lag.Conditions{Latency: latency}, "bow")
		r.run(120)
		p.up.Blackout(time.Minute)
		p.tap()
		r.run(90)
		if got := len(sighted(t, p)); got < want-4 || got > want+4 {
			t.Errorf("at a latency of %v it lasted %d frames, want %d", latency, got, want)
		}
	}
}

func TestNoGhostShotAfterAWeaponSwitch(t *testing.T) {
	r := newRig(t)
	p := r.join(salvo.Vec{}, slow, "bow", "rifle")
	r.run(60)
	p.tap()
	r.run(1)
	check(p.SwitchGun(1))
	p.SetTrigger(true)
	r.run(10)
	p.SetTrigger(false)
	r.run(30)
	if len(r.shots) != 2 || r.shots[0].Shot.Kind != "bolt" || r.shots[1].Shot.Kind != "rifle" || r.shots[1].Seen-r.shots[0].Seen < 6 {
		t.Fatalf("the client's switch gave %+v", r.shots)
	}
	equal(t, "refusals", [2]Refusal(r.refusals()), [2]Refusal{})

	// Now the server takes the gun away while a shot is on its way.
	check(p.SwitchGun(0))
	p.tap()
	r.run(2)
	check(p.peer.Arm("pistol"))
	r.run(22)
	equal(t, "refusal", r.refusals()[2], RefusedUnarmed)
	equal(t, "refusals heard", len(p.heard(Refused)), 1)
	if slices.ContainsFunc(p.Rounds(), func(r Round) bool { return r.ShotNumber == 3 }) || !slices.ContainsFunc(p.drawn[len(p.drawn)-10], func(r Round) bool { return r.ShotNumber == 3 }) {
		t.Errorf("the stand-in was not shown until the refusal and no longer: %+v", p.Rounds())
	}
	_, gun := p.Gun()
	equal(t, "weapon", gun.Weapon.Name, "pistol")
}

func TestPelletsAgreeWhateverElseIsFired(t *testing.T) {
	r := newRig(t)
	p := r.join(salvo.Vec{}, slow, "gauge")
	r.before = func() {
		must(r.world.Fire(salvo.Shot{Kind: "gauge", From: salvo.V(0, 200), Dir: east, Pellets: 14, Spread: 8, Seed: r.world.Tick()}))
	}
	r.run(60)
	p.tap()
	r.run(1)
	predicted := slices.Clone(p.Rounds())
	r.run(60)
	ends := slices.DeleteFunc(slices.Clone(r.events), func(e salvo.Event) bool { return e.Owner != p.body })
	slices.SortFunc(ends, func(a, b salvo.Event) int { return a.ID.Compare(b.ID) })
	if len(predicted) != 14 || len(ends) != 14 {
		t.Fatalf("%d were predicted and %d fired", len(predicted), len(ends))
	}
	for i, e := range ends {
		if got, want := predicted[i].Position.Unit(), e.Position.Unit(); got.Sub(want).Len() > 1e-6 {
			t.Errorf("pellet %d was predicted along %v and flew along %v", i, got, want)
		}
	}
	equal(t, "launches for the volley", p.peer.Stats().Shots, 1)
}

func TestHonestPlayerIsNeverRefused(t *testing.T) {
	r := newRig(t, wallAt(5, "concrete"))
	r.frames = 2
	p := r.join(salvo.Vec{}, lag.Conditions{Latency: 80 * time.Millisecond, Jitter: 40 * time.Millisecond, Loss: 0.1, Duplicate: 0.5}, "smg", "carbine", "pistol")
	r.run(60)
	for i := range 600 {
		p.SetTrigger(i%11 != 0)
		switch {
		case i%97 == 96:
			check(p.SwitchGun(i % 3))
		case i%251 == 250:
			p.Reload()
		}
		r.run(2)
	}
	p.SetTrigger(false)
	r.run(200)
	// Half of the packets came twice, and each has its commands several times.
	equal(t, "shots fired", len(r.shots), len(p.heard(Muzzle)))
	equal(t, "hits", len(r.events), len(r.shots))
	equal(t, "hits played", len(p.heard(Hit)), len(r.shots))
	equal(t, "refused", p.peer.Stats().Refused, 0)
	_, ours := p.Gun()
	_, theirs := p.peer.Gun()
	if len(r.shots) < 100 || ours.Shots != theirs.Shots || ours.Ammo != theirs.Ammo && !theirs.Reloading {
		t.Errorf("after %d shots the client has %+v and the server %+v", len(r.shots), ours, theirs)
	}
}

func TestRateOfFire(t *testing.T) {
	for _, frames := range []int{1, 5} {
		r := newRig(t, wallAt(5, "concrete"))
		check(r.world.SetArsenal(salvo.Arsenal{Weapons: []salvo.Weapon{salvo.NewWeapon("belt", "rifle", 700)}}))
		r.frames = frames
		p := r.join(salvo.Vec{}, slow, "belt")
		r.run(300)
		p.SetTrigger(true)
		r.run(358)
		p.SetTrigger(false)
		r.run(30)
		equal(t, "hits in six seconds", len(r.events), 70)
	}
}

func TestTracerBendsOnceAtEachBounce(t *testing.T) {
	for name, c := range map[string]struct{ frames, ticksAFrame int }{"fast frames": {3, 1}, "slow frames": {1, 3}} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, wallAt(1, "metal"), wallAt(-1, "metal"))
			ball := salvo.NewKind("ball", 100)
			ball.Bounces = 40 // for longer than the stand-in lasts
			check(r.world.SetArsenal(salvo.Arsenal{Kinds: []salvo.Kind{ball}, Weapons: []salvo.Weapon{salvo.NewWeapon("bat", "ball", 1)}}))
			r.frames, r.ticksAFrame = c.frames, c.ticksAFrame
			shooter, watcher := r.join(salvo.V(0, -5), slow, "bat"), r.join(salvo.V(5, 0), slow)
			check(shooter.Aim(salvo.Aim{From: salvo.V(0, -4), Dir: salvo.V(1, 0.05)}))
			r.run(300)
			shooter.tap()
			r.run(120)
			for _, p := range r.players {
				var xs []float32
				for _, round := range sighted(t, p) {
					for _, at := range round.Bounces {
						xs = append(xs, float32(math.Round(float64(at.X))))
					}
				}
				if want := slices.Repeat([]float32{1, -1}, 20); !slices.Equal(xs, want) {
					t.Errorf("the watcher (%t) saw %d bounces, at %v", p == watcher, len(xs), xs)
				}
			}
		})
	}
}

func TestPullInALongFrameCounts(t *testing.T) {
	r := newRig(t)
	p := r.join(salvo.Vec{}, lag.Conditions{}, "bow")
	r.ticksAFrame = 20
	r.run(100)
	p.tap()
	r.run(60)
	equal(t, "shots", len(r.shots), 1)
}

func TestHeldTriggerIsOnePullWhateverTheServerSends(t *testing.T) {
	r := newRig(t)
	p := r.join(salvo.Vec{}, lag.Conditions{}, "bow")
	p.SetTrigger(true) // before it has the gun
	r.run(30)
	check(r.world.SetArsenal(testArsenal()))
	r.run(30)
	check(r.world.Restore(must(r.world.AppendSnapshot(nil))))
	r.run(30)
	equal(t, "shots", len(r.shots), 1)
}
