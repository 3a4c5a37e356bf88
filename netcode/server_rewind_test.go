package netcode

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/netcode/lag"
	"github.com/salvo-sim/salvo/spatial"
)

// runner returns where a target is at a time. It covers two and a half times its own radius in a tick.
func runner(x float32, ticks float64) salvo.Vec { return salvo.V(x, float32(ticks/2-50)) }

// hunt has a player fire five times at where it sees a runner, with a lead, and returns the hits.
func hunt(r *rig, p *player, x float32) int {
	target := r.addBody(runner(x, 0), 0.2, 9)
	r.before = func() { check(r.world.Space().Move(target, runner(x, float64(r.world.Tick()+1)))) }
	r.run(90)
	for range 5 {
		aim := runner(x, p.Time())
		for range 4 {
			aim = runner(x, p.Time()+float64(aim.Len())/790*60)
		}
		check(p.Aim(salvo.Aim{Dir: aim}))
		p.tap()
		r.run(7)
	}
	r.run(60)
	return r.hitsOn(target)
}

// A rewind that is a tick out, or has the client's delay with the wrong sign, misses every time.
func TestPlayerHitsWhatItSees(t *testing.T) {
	for _, latency := range []time.Duration{0, 33 * time.Millisecond, 120 * time.Millisecond} {
		for _, delay := range []time.Duration{20 * time.Millisecond, 110 * time.Millisecond} {
			t.Run(fmt.Sprint(latency, "/", delay), func(t *testing.T) {
				r := newRig(t)
				r.frames = 3
				p := r.join(salvo.Vec{}, lag.Conditions{Latency: latency}, "rifle")
				p.config.Delay = delay
				equal(t, "hits", hunt(r, p, 10), 5)
				if seen := r.shots[0].Seen; seen == math.Floor(seen) && r.shots[1].Seen == math.Floor(r.shots[1].Seen) {
					t.Errorf("no shot fell between ticks: the first was at %g", seen)
				}
			})
		}
	}
}

func TestTargetsMoveDuringCatchUp(t *testing.T) {
	r := newRig(t)
	equal(t, "hits after 11 ticks of flight", hunt(r, r.join(salvo.Vec{}, slow, "rifle"), 150), 5)
	for _, e := range r.events {
		if e.Time >= 0 {
			t.Errorf("a hit at %g was not in the past", e.Time)
		}
	}
}

func TestRewindIsCapped(t *testing.T) {
	for _, c := range []struct {
		name         string
		latency      time.Duration
		delay, limit time.Duration
		want         float64 // ticks
	}{
		{"turned off", 150 * time.Millisecond, 30 * time.Millisecond, 0, 0},
		{"by the server", 300 * time.Millisecond, 30 * time.Millisecond, time.Hour, 24},
		{"by the latency measured", 0, 350 * time.Millisecond, time.Hour, 12},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRig(t)
			p := r.join(salvo.Vec{}, lag.Conditions{Latency: c.latency}, "rifle")
			p.config.Delay = c.delay
			p.peer.SetMaxRewind(c.limit)
			r.run(300)
			p.tap()
			r.run(30)
			if got := float64(-r.shots[0].Shot.Delay); r.shots[0].Refusal != 0 || math.Abs(got-c.want) > 0.1 {
				t.Errorf("rewound by %g ticks, refusal %v; want %g", got, r.shots[0].Refusal, c.want)
			}
		})
	}
}

func TestHistoryDoesNotSurviveARespawn(t *testing.T) {
	for _, c := range []struct {
		name     string
		aim      salvo.Vec
		old, new int
	}{{"where it was", salvo.V(10, -5), 1, 0}, {"on the way", east, 0, 0}, {"where it will be", salvo.V(10, 5), 0, 0}} {
		t.Run(c.name, func(t *testing.T) {
			r := newRig(t)
			p, old := r.join(salvo.Vec{}, slow, "rifle"), r.addBody(salvo.V(10, -5), 0.4, 9)
			r.run(60)
			check(p.Aim(salvo.Aim{Dir: c.aim}))
			p.tap()
			r.run(3)
			check(r.world.Space().Remove(old))
			reborn := r.addBody(salvo.V(10, 5), 0.4, 9) // in the same slot
			r.run(30)
			equal(t, "shots", len(r.shots), 1)
			equal(t, "hits on the old life", r.hitsOn(old), c.old)
			equal(t, "hits on the new", r.hitsOn(reborn), c.new)
		})
	}
}

func TestNothingIsHitOnTheWayOfATeleport(t *testing.T) {
	hits := func(relocate func(*spatial.Space, spatial.Handle, salvo.Vec) error) int {
		r := newRig(t)
		p, target := r.join(salvo.Vec{}, slow, "rifle"), r.addBody(salvo.V(3, -5), 2, 9)
		r.run(60)
		check(relocate(r.world.Space(), target, salvo.V(3, 5)))
		r.frames = 10
		fired := false
		p.before = func() {
			if !fired && p.Time() >= 60.35 {
				fired = true
				p.tap()
			}
		}
		r.run(50)
		return r.hitsOn(target)
	}
	equal(t, "hits on a body that moves across", hits((*spatial.Space).Move), 1)
	equal(t, "hits on one that teleports", hits((*spatial.Space).Teleport), 0)
}

func TestMuzzleIsJudgedAgainstTheWallsOfItsTime(t *testing.T) {
	for _, c := range []struct {
		name    string
		closing bool // or the door opens, while the shot is on its way
		aim     salvo.Aim
		refusal Refusal
		hits    int
	}{
		{"a barrel through a door that then opens", false, salvo.Aim{Dir: east, Muzzle: salvo.V(1.5, 0)}, 0, 0},
		{"a gun beyond a door that then opens", false, salvo.Aim{Dir: east, From: salvo.V(1.5, 0)}, RefusedMuzzle, 0},
		{"a gun beyond a door that then closes", true, salvo.Aim{Dir: east, From: salvo.V(1.5, 0)}, 0, 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRig(t)
			p, target := r.join(salvo.Vec{}, slow, "rifle"), r.addBody(salvo.V(10, 0), 0.4, 9)
			door := must(r.world.Space().Add(wallAt(1, "concrete")))
			set := func(closed bool) {
				check(r.world.Space().Teleport(door, map[bool]salvo.Vec{false: {Y: 200}}[closed]))
			}
			set(!c.closing)
			r.run(60)
			check(p.Aim(c.aim))
			p.tap()
			r.run(3)
			set(c.closing)
			r.run(30)
			equal(t, "refusal", r.refusals()[0], c.refusal)
			equal(t, "hits", r.hitsOn(target), c.hits)
		})
	}
}

func TestRewoundHitboxes(t *testing.T) {
	for _, latency := range []time.Duration{0, 150 * time.Millisecond, 300 * time.Millisecond} { // the last is at the cap
		r := newRig(t, wallAt(5, ""))
		r.frames = 3
		p := r.join(salvo.V(0, -10), lag.Conditions{Latency: latency}, "rifle")
		target := r.addBody(runner(10, 0), 0.2, 9)
		r.before = func() { check(r.world.Space().Move(target, runner(10, float64(r.world.Tick()+1)))) }
		r.run(80)
		equal(t, "hitboxes before any shot", len(p.peer.AppendRewound(nil)), 0)
		for p.tap(); len(r.shots) == 0; {
			r.run(1)
		}
		at := float64(r.world.Tick()-1) + float64(r.shots[0].Shot.Delay)
		if got := p.peer.AppendRewound(nil); len(got) != 2 || got[1].User != 9 || got[1].Position != runner(10, at) {
			t.Errorf("at %g: %+v", at, got)
		}
		r.run(25)
		equal(t, "hitboxes beyond the history", len(p.peer.AppendRewound(nil)), 0)
	}
}
