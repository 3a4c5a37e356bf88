package netcode

import (
	"slices"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/netcode/lag"
)

// claim sends a fire command that no honest client would.
func (p *player) claim(ticks float64, aim salvo.Aim) {
	p.command(command{typ: commandFire, seen: p.time + momentOf(ticks), aim: aim})
}

func TestCommandsAreChecked(t *testing.T) {
	ahead := salvo.Aim{Dir: east}
	for name, c := range map[string]struct {
		cheat func(r *rig, p *player)
		want  []Refusal
	}{
		"too fast": {func(_ *rig, p *player) {
			p.claim(-10, ahead)
			p.claim(-5, ahead)
			p.claim(-4.75, ahead)
		}, []Refusal{0, RefusedRate, 0}},
		"too fast by switching": {func(_ *rig, p *player) {
			p.claim(0, ahead)
			p.command(command{typ: commandDraw, seen: p.time, slot: 1})
			p.claim(0, ahead)
		}, []Refusal{0, RefusedRate}},
		"empty": {func(r *rig, p *player) {
			check(p.SwitchGun(1))
			p.claim(0, ahead)
			r.run(70)
			p.claim(0, ahead)
		}, []Refusal{0, RefusedAmmo}},
		"in the future":     {func(_ *rig, p *player) { p.claim(30, ahead) }, []Refusal{RefusedTime}},
		"saved up":          {func(_ *rig, p *player) { p.claim(-40, ahead) }, []Refusal{RefusedTime}},
		"backwards in time": {func(_ *rig, p *player) { p.claim(0, ahead); p.claim(-10, ahead) }, []Refusal{0, RefusedTime}},
		"out of reach":      {func(_ *rig, p *player) { p.claim(0, salvo.Aim{From: salvo.V(-3, 0), Dir: east}) }, []Refusal{RefusedMuzzle}},
		"a long barrel":     {func(_ *rig, p *player) { p.claim(0, salvo.Aim{Muzzle: salvo.V(-3, 0), Dir: east}) }, []Refusal{RefusedMuzzle}},
		"beyond a wall":     {func(_ *rig, p *player) { p.claim(0, salvo.Aim{From: salvo.V(1.5, 0), Dir: east}) }, []Refusal{RefusedMuzzle}},
		"on another floor":  {func(_ *rig, p *player) { p.claim(0, salvo.Aim{Floor: 1, Dir: east}) }, []Refusal{RefusedMuzzle}},
		"with no direction": {func(_ *rig, p *player) { p.claim(0, salvo.Aim{}) }, []Refusal{RefusedWorld}},
		"when dead": {func(r *rig, p *player) {
			check(r.world.Space().Remove(p.body))
			p.claim(0, ahead)
		}, []Refusal{RefusedUnarmed}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, wallAt(1, "concrete"))
			p := r.join(salvo.Vec{}, lag.Conditions{}, "rifle", "thrown")
			r.run(100)
			c.cheat(r, p)
			r.run(250)
			if got := r.refusals(); !slices.Equal(got, c.want) {
				t.Errorf("got %v, want %v", got, c.want)
			}
			ends := slices.DeleteFunc(r.events, func(e salvo.Event) bool { return e.End == 0 })
			equal(t, "rounds fired", len(ends), len(c.want)-len(p.heard(Refused)))
		})
	}
}

func TestClaimedVelocityIsCapped(t *testing.T) {
	r := newRig(t)
	p := r.join(salvo.Vec{}, lag.Conditions{}, "thrown")
	r.run(10)
	p.claim(0, salvo.Aim{Dir: east, Velocity: salvo.V(5000, 0)})
	r.run(3)
	equal(t, "velocity", r.shots[0].Shot.Velocity, salvo.V(10, 0))
}

func TestReplayedPacketFiresOnce(t *testing.T) {
	r := newRig(t)
	p, target := r.join(salvo.Vec{}, lag.Conditions{}, "rifle"), r.addBody(salvo.V(5, 0), 0.4, 9)
	r.run(10)
	p.tap()
	p.Advance(tickTime)
	var captured []byte
	p.Flush(func(packet []byte) { captured = slices.Clone(packet) })
	p.up.Blackout(100 * tickTime)
	r.before = func() { check(p.peer.Receive(captured)) }
	r.run(60)
	equal(t, "hits", r.hitsOn(target), 1)
}

func TestMalformedCommandIsCountedAndSkipped(t *testing.T) {
	r := newRig(t)
	p := r.join(salvo.Vec{}, lag.Conditions{}, "rifle")
	r.run(10)
	p.channel.Out.Put(itemCommand, []byte{0xff})
	p.channel.Out.Put(itemFrame, nil)
	p.tap()
	r.run(10)
	equal(t, "malformed", p.peer.Stats().Malformed, 2)
	equal(t, "shots", len(r.shots), 1)
}

func TestFireCannotBeSavedUpByFeigningLag(t *testing.T) {
	r := newRig(t)
	p := r.join(salvo.Vec{}, lag.Conditions{}, "rifle")
	r.run(200)
	p.before = func() { p.channel.Stamp = 1 } // so its echoes are seconds old
	r.run(60)
	for i := range 28 {
		p.claim(float64(6*i-170), salvo.Aim{Dir: east})
	}
	r.run(3)
	// Ten a second, for the 600 ms by which an honest client's can bunch.
	if fired := len(r.shots) - int(p.peer.Stats().Refused); len(r.shots) != 28 || fired < 6 || fired > 9 {
		t.Errorf("%d of %d were fired in one tick", fired, len(r.shots))
	}
}

func TestSlipInTheArsenalDoesNotJamTheNextGun(t *testing.T) {
	r := newRig(t)
	arsenal := testArsenal()
	arsenal.Weapons[0].RPM = 0.6
	check(r.world.SetArsenal(arsenal))
	p := r.join(salvo.Vec{}, lag.Conditions{}, "bow", "rifle")
	r.run(10)
	p.tap()
	r.run(10)
	check(r.world.SetArsenal(testArsenal()))
	r.run(10)
	check(p.SwitchGun(1))
	p.tap()
	r.run(10)
	equal(t, "shots", len(r.shots), 2)
}
