package netcode

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/arsenal"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/netcode/lag"
	"github.com/salvo-sim/salvo/spatial"
)

// usual has a round trip of 150 ms.
var usual = lag.Conditions{Latency: 75 * time.Millisecond}

const redTeam = layers.Movement << 1

// recipeRig returns a rig that has the weapons of the gun recipes, and their names.
func recipeRig(t *testing.T) (*rig, []string) {
	page := strings.ReplaceAll(string(must(os.ReadFile("../docs/recipes-guns.md"))), "\r", "")
	all := testArsenal()
	var weapons []string
	for section := range strings.SplitSeq(page, "\n## ") {
		files := fstest.MapFS{}
		for _, table := range regexp.MustCompile("(?s)```csv\n(.*?)```").FindAllStringSubmatch(section, -1) {
			name := "projectiles.csv"
			if strings.HasPrefix(table[1], "name,projectile,") {
				name = "weapons.csv"
			}
			files[name] = &fstest.MapFile{Data: []byte(table[1])}
		}
		if len(files) == 0 {
			continue
		}
		loaded := must(arsenal.LoadFS(files, ".", arsenal.Options{}))
		all = all.With(loaded)
		for _, w := range loaded.Weapons[len(salvo.Builtin().Weapons):] {
			weapons = append(weapons, w.Name)
		}
	}
	r := newRig(t)
	check(r.world.SetArsenal(all))
	return r, weapons
}

func (p *player) fillPools(rounds int) {
	for _, pool := range []string{"shells", "arrows", "frags", "rounds"} {
		check(p.peer.SetReserve(pool, p.peer.Reserve(pool)+rounds))
	}
}

// recorder returns a rule that allows every shot, and notes what both ends must agree on.
func recorder(log *[]string) ShotRule {
	return func(shot salvo.Shot, gun salvo.GunState) (salvo.Shot, bool) {
		shared := shot
		shared.Owner, shared.User = 0, 0
		gun.Reserve = 0 // a client hears late of what it is given
		*log = append(*log, fmt.Sprintf("%+v %+v", shared, gun))
		return shot, true
	}
}

func (p *player) playAtRandom(dice *rand.Rand, guns int) {
	switch n := dice.IntN(240); {
	case n < 12:
		p.SetTrigger(n < 6)
	case n < 14:
		p.tap()
	case n == 14:
		p.Reload()
	case n == 15:
		_ = p.SwitchGun(dice.IntN(guns)) // the slot may be empty
	case n < 20:
		check(p.Aim(salvo.Aim{Dir: east, Muzzle: east, Velocity: salvo.V(0, float32(dice.IntN(8))), Height: float32(dice.IntN(2)), Climb: dice.Float32()}))
	}
}

// settle lets everything arrive, and requires the two ends to have the same guns.
func (p *player) settle(r *rig) {
	r.t.Helper()
	p.before, r.before = nil, nil
	p.SetTrigger(false)
	check(p.Aim(salvo.Aim{Dir: east}))
	r.run(480)
	if theirs, ours := p.peer.AppendGuns(nil), p.AppendGuns(nil); !slices.Equal(theirs, ours) {
		r.t.Errorf("the server has\n%+v\nand the client\n%+v", theirs, ours)
	}
}

func TestEveryRecipeIsPredictedExactly(t *testing.T) {
	_, weapons := recipeRig(t)
	for i, weapon := range weapons {
		t.Run(weapon, func(t *testing.T) {
			r, _ := recipeRig(t)
			r.frames = 1 + i%3
			line := usual
			line.Loss, line.Jitter = 0.05, 10*time.Millisecond
			p := r.join(salvo.Vec{}, line, weapon, weapons[(i+1)%len(weapons)])
			p.fillPools(100)
			check(p.peer.SetIgnore(redTeam))
			var decided, predicted []string
			r.server.SetShotRule(recorder(&decided))
			p.SetShotRule(recorder(&predicted))
			dice := rand.New(rand.NewPCG(uint64(i), 1))
			p.before = func() { p.playAtRandom(dice, 2) }
			r.before = func() { // and the client must take up its own commands again each time
				if dice.IntN(20) == 0 {
					p.fillPools(1)
				}
			}
			r.run(1200)
			p.settle(r)
			if len(predicted) < 8 || len(decided) != len(predicted) || p.peer.Stats().Refused > 0 {
				t.Fatalf("%d shots predicted and %d decided, with %v", len(predicted), len(decided), r.refusals())
			}
			for n := range predicted {
				equal(t, "shot", predicted[n], decided[n])
			}
		})
	}
}

func TestBothEndsAgreeAfterAnyEditsOfTheGuns(t *testing.T) {
	for seed := range uint64(6) {
		r, weapons := recipeRig(t)
		p := r.join(salvo.Vec{}, []lag.Conditions{{}, usual, rough}[seed%3], weapons[:3]...)
		dice := rand.New(rand.NewPCG(seed, 2))
		p.before = func() { p.playAtRandom(dice, 4) }
		r.before = func() {
			guns := p.peer.AppendGuns(nil)
			slot := dice.IntN(len(guns))
			// Errors are of empty slots and small magazines, and change nothing.
			switch dice.IntN(150) {
			case 0:
				must(p.peer.AddGun(weapons[dice.IntN(len(weapons))]))
			case 1:
				_, _ = p.peer.RemoveGun(slot)
			case 2:
				_ = p.peer.SetAmmo(slot, dice.IntN(3))
			case 3:
				guns[slot].Weapon.RPM *= 1.5
				_ = p.peer.SetWeapon(slot, guns[slot].Weapon)
			case 4:
				p.fillPools(2)
			case 5:
				p.up.Blackout(time.Duration(dice.IntN(900)) * time.Millisecond)
			}
		}
		r.run(1200)
		p.settle(r)
		if !slices.Contains(r.refusals(), 0) {
			t.Errorf("seed %d: nothing was fired", seed)
		}
	}
}

func TestCommandsThatTheServersGunsHaveOvertakenAreCorrected(t *testing.T) {
	r := newRig(t)
	p := r.join(salvo.Vec{}, usual, "rifle")
	r.before = func() { p.peer.AppendGuns(nil) } // which runs them on
	r.run(60)
	p.up.Blackout(1500 * time.Millisecond)
	p.SetTrigger(true)
	r.run(60)
	p.SetTrigger(false)
	r.run(120)
	p.settle(r)
	if _, gun := p.Gun(); int(gun.Shots) >= len(r.shots) {
		t.Errorf("the client still counts %d of %v", gun.Shots, r.refusals())
	}
}

func TestChargeAndFuseRunOnThePlayersTime(t *testing.T) {
	r, _ := recipeRig(t)
	p := r.join(salvo.Vec{}, usual, "bow", "frag")
	p.fillPools(2)
	r.run(100)
	pulled := p.Time()
	p.SetTrigger(true)
	r.run(30)
	charge := (p.Time() - pulled) / 60
	p.SetTrigger(false)
	r.run(60)
	if got := r.shots[0].Shot.Speed; math.Abs(float64(got)-30*(1+2*charge)) > 1e-4 {
		t.Errorf("after %g s, the arrow flies at %g", charge, got)
	}

	check(p.SwitchGun(1))
	pulled = p.Time()
	p.SetTrigger(true)
	r.run(200)
	equal(t, "ticks until it goes off in the hand", r.shots[1].Seen-pulled, 180)
	if r.hitsOn(p.body) > 0 || !slices.ContainsFunc(r.events, func(e salvo.Event) bool { return e.Type == salvo.Blast && e.Collider == p.body }) {
		t.Error("the blast did not reach the thrower")
	}
}

func TestNewRulesOfGunsAreChecked(t *testing.T) {
	ahead := salvo.Aim{Dir: east}
	for name, c := range map[string]struct {
		weapon string
		cheat  func(p *player)
		want   []Refusal
	}{
		"no pause after a burst": {"burst rifle", func(p *player) {
			for i := range 4 {
				p.claim(float64(5*i-15), ahead)
			}
		}, []Refusal{0, 0, 0, RefusedRate}},
		"no time to draw": {"rifle", func(p *player) {
			p.command(command{typ: commandDraw, seen: p.time - 10*wholeTick, slot: 1})
			p.claim(0, ahead)
		}, []Refusal{RefusedRate}},
		"an empty quiver": {"bow", func(p *player) { p.claim(0, ahead) }, []Refusal{RefusedAmmo}},
		"on stilts":       {"rifle", func(p *player) { p.claim(0, salvo.Aim{Dir: east, Height: 3}) }, []Refusal{RefusedMuzzle}},
		"underground":     {"rifle", func(p *player) { p.claim(0, salvo.Aim{Dir: east, Height: -1}) }, []Refusal{RefusedWorld}},
	} {
		t.Run(name, func(t *testing.T) {
			r, _ := recipeRig(t)
			p := r.join(salvo.Vec{}, lag.Conditions{}, c.weapon, "revolver")
			r.run(100)
			c.cheat(p)
			r.run(10)
			if got := r.refusals(); !slices.Equal(got, c.want) {
				t.Errorf("got %v, want %v", got, c.want)
			}
		})
	}
}

func TestChargeCannotBeDatedBack(t *testing.T) {
	r, _ := recipeRig(t)
	p := r.join(salvo.Vec{}, lag.Conditions{}, "bow")
	p.fillPools(1)
	r.run(200)
	p.command(command{typ: commandHold, seen: p.time - 120*wholeTick})
	p.claim(0, salvo.Aim{Dir: east})
	r.run(5)
	// It gets only the half second by which an honest client's commands may be late.
	if got := r.shots[0].Shot.Speed; got < 55 || got > 62 {
		t.Errorf("the arrow flies at %g, and a full charge gives 90", got)
	}
}

func TestServerDecidesWhatAShotIgnores(t *testing.T) {
	r := newRig(t)
	p := r.join(salvo.Vec{}, usual, "rifle")
	check(p.Aim(salvo.Aim{Dir: east, Ignore: layers.Movement}))
	for i, want := range []layers.Mask{0, redTeam} {
		check(p.peer.SetIgnore(want))
		r.run(30)
		p.tap()
		r.run(30)
		equal(t, "ignored", r.shots[i].Shot.Ignore, want)
	}
	if p.peer.SetIgnore(layers.Projectile) == nil {
		t.Error("shots may ignore every wall")
	}
}

func TestShotRuleShapesAndVetoesOnBothEnds(t *testing.T) {
	everyOther := func(shot salvo.Shot, gun salvo.GunState) (salvo.Shot, bool) {
		shot.Kind, shot.Speed, shot.From, shot.Delay = "bolt", 3, salvo.V(0, 8), 100
		return shot, gun.Shots%2 == 0
	}
	r := newRig(t)
	current, old := r.join(salvo.Vec{}, usual, "rifle"), r.join(salvo.V(0, 1), usual, "rifle").speakVersion1()
	r.server.SetShotRule(everyOther)
	current.SetShotRule(everyOther)
	r.run(30)
	for _, allowed := range []bool{true, false} {
		current.tap()
		old.tap()
		r.run(1)
		shown := slices.ContainsFunc(current.Rounds(), func(r Round) bool { return r.Role == Predicted })
		equal(t, "a stand-in is shown", shown, allowed)
		r.run(40)
	}
	if got := r.refusals(); !slices.Equal(got, []Refusal{0, 0, RefusedVeto, RefusedVeto}) {
		t.Errorf("got %v", got)
	}
	if s := r.shots[0].Shot; s.Speed != 3 || s.From != salvo.V(0, 8) || s.Delay >= 0 {
		t.Errorf("the server fired %+v", s)
	}
	flash := current.heard(Muzzle)[0]
	if flash.Role != Predicted || flash.Kind != "bolt" || flash.Position != salvo.V(0, 8) {
		t.Errorf("the client showed %+v", flash)
	}
	equal(t, "version 2 hears", current.heard(Refused)[0].Refusal, RefusedVeto)
	equal(t, "version 1 hears", old.heard(Refused)[0].Refusal, RefusedWorld)
	_, gun := current.peer.Gun()
	equal(t, "rounds left", gun.Ammo, 28)
}

func TestGunsComeAndGoWithoutTouchingTheOneThatFires(t *testing.T) {
	r := newRig(t)
	p, finder := r.join(salvo.Vec{}, slow, "pistol", "rifle", "smg"), r.join(salvo.V(0, 5), slow)
	r.run(60)
	check(p.SwitchGun(1))
	p.SetTrigger(true)
	r.run(30)
	check(p.peer.SetAmmo(0, 4))
	dropped := must(p.peer.RemoveGun(0))
	r.run(30)
	equal(t, "the slot that is filled first", must(p.peer.AddGun("gauge")), 0)
	slot := must(finder.peer.AddGun(dropped.Weapon.Name))
	check(finder.peer.SetAmmo(slot, dropped.Ammo))
	r.run(30)
	p.settle(r)
	if len(r.shots) < 17 || p.peer.Stats().Refused > 0 {
		t.Errorf("got %v", r.refusals())
	}
	equal(t, "the rifle's rounds", p.AppendGuns(nil)[1].Ammo, 30-len(r.shots))
	_, found := finder.Gun()
	equal(t, "the pistol's rounds", found.Ammo, 4)
}

func TestPickedUpGunIsDrawnFromWhenTheClientHearsOfIt(t *testing.T) {
	r, _ := recipeRig(t)
	p := r.join(salvo.Vec{}, slow)
	r.run(200)
	p.SetTrigger(true)
	given := r.world.Tick()
	must(p.peer.AddGun("revolver"))
	r.run(90)
	equal(t, "ticks until it fires", r.shots[0].Seen-float64(given), 36)
	equal(t, "refusal", r.shots[0].Refusal, 0)
}

func TestVersion1IsGivenAmmoAndDismissedForWhatItLacks(t *testing.T) {
	for cause, edit := range map[string]func(*Peer) error{
		"an empty slot":            func(p *Peer) error { _, err := p.RemoveGun(1); return err },
		"layers that shots ignore": func(p *Peer) error { return p.SetIgnore(redTeam) },
		"a gun's own values":       func(p *Peer) error { return p.SetWeapon(0, salvo.NewWeapon("rifle", "rifle", 1)) },
	} {
		r := newRig(t)
		p := r.join(salvo.Vec{}, usual, "rifle").speakVersion1()
		r.run(30)
		must(p.peer.AddGun("smg"))
		check(p.peer.SetAmmo(0, 2))
		r.run(30)
		p.SetTrigger(true)
		r.run(60)
		if got := r.refusals(); !slices.Equal(got, []Refusal{0, 0}) || len(p.AppendGuns(nil)) != 2 {
			t.Errorf("got %v, with %+v", got, p.AppendGuns(nil))
		}
		p.mayFail = true
		check(edit(p.peer))
		r.run(30)
		wantDismissed(t, p, cause)
	}
}

func TestEditingAWeaponThatNobodyHoldsRefusesNoShot(t *testing.T) {
	r := newRig(t)
	players := []*player{r.join(salvo.Vec{}, slow, "rifle"), r.join(salvo.V(0, 5), slow, "rifle").speakVersion1()}
	r.run(60)
	for _, p := range players {
		p.SetTrigger(true)
	}
	for range 4 {
		r.run(30)
		edited := r.world.Arsenal()
		edited.Weapons[len(edited.Weapons)-1].RPM++
		check(r.world.SetArsenal(edited))
	}
	r.run(30)
	if got := r.refusals(); len(got) < 40 || slices.Max(got) != 0 {
		t.Errorf("got %v", got)
	}
}

func TestShotsAfterAGapWaitForThePositionsThatCameWithThem(t *testing.T) {
	for i := range 8 {
		both, latency := i%2 == 0, []time.Duration{0, 10, 25, 75}[i/2]*time.Millisecond
		r := newRig(t)
		p := r.join(salvo.Vec{}, lag.Conditions{Latency: latency}, "smg")
		var at salvo.Vec
		p.before = func() {
			at.Y += 7. / 60
			check(errors.Join(p.Aim(salvo.Aim{From: at, Dir: east, Muzzle: salvo.V(0.6, 0)}), p.Send(fmt.Append(nil, at.Y))))
		}
		r.before = func() {
			for _, n := range r.server.Notices() {
				if n.Type == NoticeMessage {
					var y float32
					must(fmt.Sscan(string(n.Message), &y))
					check(r.world.Space().Move(p.body, salvo.V(0, y)))
				}
			}
		}
		r.run(60)
		p.SetTrigger(true)
		for range 2 {
			r.run(10)
			p.up.Blackout(400 * time.Millisecond)
			if both {
				p.down.Blackout(400 * time.Millisecond)
			}
			r.run(50)
		}
		if got := r.refusals(); len(got) < 20 || slices.Max(got) != 0 {
			t.Errorf("with a latency of %v, and a gap both ways %v: got %v", latency, both, got)
		}
	}
}

func TestPlayerFiresFromWithinWhatCostsNothingToEnter(t *testing.T) {
	around, beside := spatial.Circle(salvo.Vec{}, 1), spatial.Box(salvo.V(0.5, -1), salvo.V(1, 1))
	for name, c := range map[string]struct {
		shape    spatial.Shape
		material salvo.Material
		want     Refusal
	}{
		"in a bush":           {around, salvo.Material{}, 0},
		"through a bush":      {beside, salvo.Material{}, 0},
		"in a thicket":        {around, salvo.Material{CostPerMetre: 0.1}, 0},
		"through a thicket":   {beside, salvo.Material{CostPerMetre: 0.1}, RefusedMuzzle},
		"through a pane":      {beside, salvo.Material{Cost: 0.1}, RefusedMuzzle},
		"through a deflector": {beside, salvo.Material{Reflect: true}, RefusedMuzzle},
	} {
		r := newRig(t, spatial.Collider{Shape: c.shape, Material: "Bush"})
		c.material.Name = "bush"
		check(r.world.SetArsenal(salvo.Arsenal{Materials: []salvo.Material{c.material}}))
		p, target := r.join(salvo.Vec{}, lag.Conditions{}, "rifle"), r.addBody(salvo.V(9, 0), 0.4, 9)
		check(p.Aim(salvo.Aim{From: salvo.V(1.2, 0), Dir: east, Muzzle: salvo.V(0.3, 0)}))
		r.run(20)
		p.tap()
		r.run(20)
		equal(t, name, r.shots[0].Refusal, c.want)
		equal(t, name+": it hit", r.hitsOn(target) == 1, c.want == 0)
	}
}
