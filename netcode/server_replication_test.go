package netcode

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/netcode/lag"
	"github.com/salvo-sim/salvo/spatial"
)

var rough = lag.Conditions{Latency: 100 * time.Millisecond, Jitter: 50 * time.Millisecond, Loss: 0.25, Duplicate: 0.25, Reorder: 0.1}

// oddKinds fly in each of the ways that the built-in ones do not.
func oddKinds() salvo.Arsenal {
	curved, falling := salvo.NewKind("curved", 500), salvo.NewKind("falling", 20)
	curved.DragCurve, curved.BC = []salvo.DragPoint{{Mach: 0, Cd: 0.2}, {Mach: 1, Cd: 0.5}, {Mach: 3, Cd: 0.3}}, 0.05
	falling.Acceleration, falling.Drag, falling.Bounces, falling.Fuse, falling.Inherit = salvo.V(3, -90), 0.5, 2, 1.5, 0.5
	return salvo.Arsenal{Kinds: []salvo.Kind{curved, falling}}
}

func TestFreeFlightNeedsNoCorrection(t *testing.T) {
	r := newRig(t)
	check(r.world.SetArsenal(oddKinds()))
	p := r.join(salvo.V(0, 1000), rough)
	check(p.peer.SetInterest(Interest{Sight: 5000}))
	r.run(60)
	for i, k := range r.world.Arsenal().Kinds {
		for _, delay := range []float32{-20.3, -1, 0, 0.7, 3.2} {
			must(r.world.Fire(salvo.Shot{
				Kind: k.Name, From: salvo.V(0.123, float32(i)), Dir: salvo.V(delay, -1), Delay: delay,
				Pellets: i % 3, Spread: 7, Seed: 5, Velocity: salvo.V(1, 2), Speed: float32(i % 2 * 77),
			}))
		}
	}
	r.run(200)
	if stats := p.peer.Stats(); stats.Corrections != 0 || stats.Shots != stats.Offered || p.checked < 1000 {
		t.Errorf("%d rounds were checked, with %+v", p.checked, stats)
	}
}

// The rig checks the rounds. This checks that each effect is played once, where and when it was.
func TestEverythingThatCanHappenToARound(t *testing.T) {
	stairs := spatial.Collider{Shape: spatial.Box(salvo.V(-4, 2), salvo.V(4, 4)), Link: true, ToFloor: 1}
	crate := spatial.Collider{Shape: spatial.Box(salvo.V(3, -6), salvo.V(3.3, 0)), Material: "wood"}
	r := newRig(t, wallAt(9, "glass"), wallAt(12, "concrete"), wallAt(-7, "metal"), stairs, crate)
	check(r.world.SetArsenal(oddKinds()))
	check(r.world.Register(salvo.NewKind("homing", 15), salvo.Factory{
		Spawn: func(b salvo.Batch) { b.Position[b.Rows[0]].Y += 0.01 },
		Steer: func(b salvo.Batch) {
			for _, row := range b.Rows {
				b.Velocity[row] = b.Velocity[row].Rotate(0.3)
			}
		},
		Impact: func(b salvo.Batch) {
			must(b.World.Fire(salvo.Shot{Kind: "gauge", Dir: east, From: salvo.V(1, 1), Pellets: 3, Spread: 360}))
		},
	}))
	p := r.join(salvo.V(-3, -3), rough)
	check(p.peer.SetInterest(Interest{Floors: layers.On(1)}))
	gun := must(r.world.AddGun("smg", 1))
	r.run(60)
	check(r.world.SetTrigger(gun, true))
	rng, kinds := rand.New(rand.NewPCG(1, 2)), r.world.Arsenal().Kinds
	for i := range 200 {
		dir := east.Rotate(360 * rng.Float32())
		check(r.world.Aim(gun, salvo.Aim{Dir: dir, Muzzle: dir}))
		id := must(r.world.Fire(salvo.Shot{Kind: kinds[i%len(kinds)].Name, Dir: dir, Delay: 10*rng.Float32() - 8, Lifetime: 1, Penetration: float32(i % 7)}))
		must(r.world.FireEach(salvo.Shot{Kind: "9mm", Lifetime: 0.1}, []salvo.Vec{dir, east}))
		if r.run(1); i%9 == 0 {
			_ = r.world.Remove(id) // unless it has ended
		}
	}
	check(r.world.RemoveGun(gun))
	r.run(250)

	want, seen := map[salvo.ID][]salvo.Event{}, map[string]bool{}
	for _, e := range r.events {
		if e.Type != salvo.Blast || e.Collider == 0 || e.Collider == p.body {
			want[e.ID] = append(want[e.ID], e)
		}
	}
	for _, got := range p.played {
		if got.Type > End {
			continue
		}
		if len(want[got.ID]) == 0 {
			t.Fatalf("it never happened: %+v", got)
		}
		e := want[got.ID][0]
		want[got.ID], seen[got.Type.String()], seen[got.Outcome.String()], seen[got.End.String()] = want[got.ID][1:], true, true, true
		_, fraction := math.Modf(got.Time)
		if got.Type != EventType(e.Type) || got.End != e.End || got.Outcome != e.Outcome || got.Floor != e.Floor ||
			got.Position.Sub(e.Position).Len() > 1.5/32 || got.Normal.Sub(e.Normal).Len() > 0.02 || math.Abs(fraction-float64(max(e.Time, 0))) > 1./64 ||
			got.Kind != r.world.KindName(e.Kind) || e.Collider != 0 && got.Material != r.world.Space().MaterialName(e.Material) {
			t.Fatalf("the client played\n%+v\nfor\n%+v", got, e)
		}
	}
	for id, rest := range want {
		if len(rest) > 0 {
			t.Fatalf("round %v: never played %+v", id, rest)
		}
	}
	for _, name := range []string{"hit", "exit", "floor", "blast", "end", "pierced", "bounced", "expired", "removed"} {
		equal(t, "saw "+name, seen[name], true)
	}
	equal(t, "rounds left", len(p.Rounds())+p.peer.rounds+len(r.server.tracker.tracks), 0)
}

func TestRoundDoesNotFlyOnAfterItsHit(t *testing.T) {
	r := newRig(t, wallAt(25, "concrete"))
	r.frames = 3
	p := r.join(salvo.V(0, 5), slow)
	r.run(60)
	must(r.world.Fire(salvo.Shot{Kind: "9mm", Dir: east}))
	r.run(2)
	p.down.Blackout(500 * time.Millisecond) // the hit is lost
	r.run(25)
	equal(t, "hits played before they are known", len(p.heard(Hit)), 0)
	equal(t, "ticks of extrapolation", p.Time()-float64(p.Confirmed()), 6)
	r.run(60)
	rounds := sighted(t, p)
	for i, round := range rounds {
		if round.Position.X > 25 || round.Last != (i == len(rounds)-1) {
			t.Fatalf("frame %d of %d shows %+v", i, len(rounds), round)
		}
	}
	equal(t, "hits", len(p.heard(Hit)), 1)
}

func TestRoundThatLivesForLessThanAFrameIsShown(t *testing.T) {
	r := newRig(t, wallAt(2, "concrete"))
	p := r.join(salvo.V(0, 5), slow)
	r.run(60)
	must(r.world.Fire(salvo.Shot{Kind: "rifle", Dir: east, Delay: -3, User: 77}))
	r.run(30)
	rounds := sighted(t, p)
	if len(rounds) != 1 || rounds[0].Tail != (salvo.Vec{}) || rounds[0].Position.Sub(salvo.V(2, 0)).Len() > 1./32 || !rounds[0].Last || rounds[0].User != 77 {
		t.Errorf("it was shown as %+v", rounds)
	}
}

func TestRoundingNeverCarriesAMuzzleAcrossAWall(t *testing.T) {
	r := newRig(t, wallAt(0.995, "concrete"))
	p := r.join(salvo.V(0, 5), slow)
	r.run(30)
	must(r.world.Fire(salvo.Shot{Kind: "bolt", From: salvo.V(0.99, 0), Dir: east})) // the grid has 1
	must(r.world.Fire(salvo.Shot{Kind: "bolt", Muzzle: salvo.V(0.99, 0), Dir: east}))
	must(r.world.Fire(salvo.Shot{Kind: "bolt", From: salvo.V(0.99, 0), Dir: salvo.V(-1, 0)}))
	r.run(30)
	equal(t, "hits", len(r.events), 2)
	if p.checked == 0 || p.peer.Stats().Corrections != 0 {
		t.Errorf("the round that flew away was checked %d times, with %+v", p.checked, p.peer.Stats())
	}
}

func TestInterest(t *testing.T) {
	r := newRig(t, wallAt(200, "concrete"))
	type told struct {
		flies                  bool
		muzzles, whizzes, hits int
	}
	cases := map[string]struct {
		at   salvo.Vec
		want told
	}{
		"by the muzzle":        {salvo.V(-1, 0.5), told{true, 1, 0, 1}},
		"in earshot":           {salvo.V(-45, 0), told{false, 1, 0, 0}},
		"far off":              {salvo.V(-55, 0), told{}},
		"beside the path":      {salvo.V(100, 29), told{true, 0, 0, 1}},
		"too far from it":      {salvo.V(100, 31), told{}},
		"under incoming fire":  {salvo.V(150, 1), told{true, 0, 1, 1}},
		"behind the wall":      {salvo.V(210, 0), told{true, 0, 0, 1}},
		"a wrap of the index":  {salvo.V(100, 800), told{}},
		"upstairs":             {salvo.V(20, 1), told{}},
		"upstairs, but seeing": {salvo.V(21, 1), told{true, 0, 0, 1}},
	}
	players := map[string]*player{}
	for name, c := range cases {
		players[name] = r.join(c.at, slow)
	}
	check(r.world.Space().SetFloor(players["upstairs"].body, 1))
	check(r.world.Space().SetFloor(players["upstairs, but seeing"].body, 1))
	check(players["upstairs, but seeing"].peer.SetInterest(Interest{Sight: 2, Earshot: 2, Floors: layers.On(0)}))
	r.run(30)
	must(r.world.Fire(salvo.Shot{Kind: "rifle", Dir: east}))
	r.run(40)
	for name, c := range cases {
		p := players[name]
		equal(t, name, told{len(sighted(t, p)) > 0, len(p.heard(Muzzle)), len(p.heard(Whizz)), len(p.heard(Hit))}, c.want)
	}
	whizz, hit := players["under incoming fire"].heard(Whizz)[0], players["behind the wall"].heard(Hit)[0]
	if whizz.Position != salvo.V(150, 0) || math.Abs(whizz.Time-(30+150./790*60)) > 1./32 {
		t.Errorf("the whizz is %+v", whizz)
	}
	if hit.Normal != salvo.V(-1, 0) || hit.Material != "concrete" || hit.Position.Sub(salvo.V(200, 0)).Len() > 1./32 {
		t.Errorf("the impact is %+v", hit)
	}
}

func TestShooterAndVictimAreAlwaysTold(t *testing.T) {
	r := newRig(t)
	shooter, victim := r.join(salvo.Vec{}, slow, "rifle"), r.join(salvo.V(300, 0), slow)
	for _, p := range r.players {
		check(p.peer.SetInterest(Interest{Sight: 0.01, Whizz: 0.01, Earshot: 0.01}))
	}
	check(shooter.Aim(salvo.Aim{From: east, Dir: east}))
	r.run(60)
	shooter.tap()
	r.run(80)
	for role, p := range map[Role]*player{Own: shooter, Proxy: victim} {
		if hits := p.heard(Hit); len(hits) != 1 || hits[0].Role != role || !hits[0].Body || hits[0].ColliderUser != 2 || hits[0].User != 1 || hits[0].Damage != 35 {
			t.Errorf("%v: %+v", role, hits)
		}
	}
}

func TestBlastIsHeardBeyondSight(t *testing.T) {
	r := newRig(t, wallAt(100, "concrete"))
	p, near := r.join(salvo.V(140, 0), slow), r.join(salvo.V(90, 5), slow)
	r.run(30)
	must(r.world.Fire(salvo.Shot{Kind: "explosive", Dir: east}))
	r.run(90)
	if blasts := p.heard(Blast); len(blasts) != 1 || blasts[0].Role != Heard || blasts[0].Kind != "explosive" || len(sighted(t, p)) > 0 {
		t.Errorf("it heard %+v", blasts)
	}
	equal(t, "radius heard and seen", [2]float32{p.heard(Blast)[0].Radius, near.heard(Blast)[0].Radius}, [2]float32{4, 4})
}

func TestPelletsEnterOneByOne(t *testing.T) {
	r := newRig(t)
	p := r.join(salvo.V(40, 20), slow)
	r.run(30)
	must(r.world.Fire(salvo.Shot{Kind: "bolt", Speed: 40, Dir: east, Pellets: 9, Spread: 120}))
	r.run(120)
	held, stats := p.AppendConfirmed(nil), p.peer.Stats()
	if len(held) == 0 || len(held) == 9 || stats.Corrections != 0 || slices.ContainsFunc(held, func(r Round) bool { return r.Pellet != int(r.ID.Index()) }) {
		t.Errorf("it holds %+v, with %+v", held, stats)
	}
}

func TestOverloadShedsSoundsAndRoundsButNoEnds(t *testing.T) {
	r := newRig(t, wallAt(20, "concrete"))
	p := r.join(salvo.V(0, 5), slow, "rifle")
	r.run(60)
	p.tap()
	for range 20 {
		for i := range 2000 {
			must(r.world.Fire(salvo.Shot{Kind: "9mm", From: salvo.V(-float32(i%2*40), 0), Dir: salvo.V(1-float32(i%2*2), 0), Lifetime: 0.2}))
		}
		r.run(1)
	}
	r.run(90)
	stats, ends := p.peer.Stats(), len(p.heard(Hit))+len(p.heard(End))
	if stats.Shed == 0 || stats.Syncs != 1 || uint64(ends) != stats.Shots || len(p.Rounds()) > 0 ||
		!slices.ContainsFunc(p.heard(Hit), func(e Event) bool { return e.Role == Own }) {
		t.Errorf("%d ends were played and %d rounds are left, with %+v", ends, len(p.Rounds()), stats)
	}
}
