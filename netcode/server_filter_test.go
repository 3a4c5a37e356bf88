package netcode

import (
	"slices"
	"testing"

	"github.com/salvo-sim/salvo"
)

// fogEdge is the x below which a foggy player is allowed nothing.
const fogEdge = -4

func (r *rig) joinInFog(at salvo.Vec, weapons ...string) *player {
	p := r.join(at, clean, weapons...)
	p.peer.SetFilter(func(s Subject) bool { return s.Position.X >= fogEdge })
	return p
}

// wantNothingFromTheFog checks all that a player has played and drawn.
func wantNothingFromTheFog(t *testing.T, p *player) {
	t.Helper()
	for _, e := range p.played {
		if e.Position.X < fogEdge {
			t.Fatalf("it played %+v", e)
		}
	}
	for _, r := range slices.Concat(p.drawn...) {
		if min(r.Position.X, r.Tail.X) < fogEdge {
			t.Fatalf("it drew %+v", r)
		}
	}
}

func TestShooterInFogDoesNotLeakHisPosition(t *testing.T) {
	for _, shot := range []salvo.Shot{
		{Kind: "rifle"}, // which comes out and hits within its first tick
		{Kind: "rifle", Delay: -3},
		{Kind: "bolt", Delay: 4.5},
		{Kind: "gauge", Pellets: 8, Spread: 3},
		{Kind: "explosive"},
	} {
		r := newRig(t, wallAt(2, "concrete"))
		victim, bystander := r.joinInFog(salvo.Vec{}), r.joinInFog(salvo.V(-2, 1.5))
		old := r.joinInFog(salvo.V(-2, -1.5)).speakVersion1()
		open := r.join(salvo.V(-2, 9), clean)
		r.run(30)
		shot.From, shot.Dir = salvo.V(-9, 0), east
		must(r.world.Fire(shot))
		r.run(90)
		equal(t, shot.Kind+": muzzles with no filter", len(open.heard(Muzzle)), 1)
		for _, p := range []*player{victim, bystander, old} {
			wantNothingFromTheFog(t, p)
			for _, typ := range []EventType{Hit, Blast} {
				equal(t, shot.Kind+": "+typ.String(), len(p.heard(typ)), len(open.heard(typ)))
			}
			equal(t, shot.Kind+": rounds left", len(p.Rounds())+p.peer.rounds, 0)
		}
		if len(victim.heard(Hit)) == 0 || len(bystander.heard(Whizz)) == 0 || len(slices.Concat(bystander.drawn...)) == 0 {
			t.Errorf("%s: the victim heard %+v, and the bystander %+v", shot.Kind, victim.played, bystander.played)
		}
	}
}

func TestVictimIsToldThoughNothingIsAllowed(t *testing.T) {
	r := newRig(t)
	p := r.join(salvo.Vec{}, clean)
	p.peer.SetFilter(func(Subject) bool { return false })
	r.run(30)
	must(r.world.Fire(salvo.Shot{Kind: "rifle", From: salvo.V(-9, 0), Dir: east}))
	r.run(30)
	wantNothingFromTheFog(t, p)
	if hits := p.heard(Hit); len(hits) != 1 || hits[0].ColliderUser != 1 {
		t.Errorf("it heard %+v", p.played)
	}
}

func TestBodyInFogIsNeitherShownNorFoundByAShot(t *testing.T) {
	r := newRig(t)
	p := r.joinInFog(salvo.Vec{}, "rifle")
	p.SetPrediction(false)
	lurker := r.addBody(salvo.V(-9, 0), 0.4, 7)
	check(r.server.SetReplicated(lurker, true))
	check(p.Aim(salvo.Aim{Dir: salvo.V(-1, 0)}))
	r.run(30)
	p.tap()
	r.run(30)
	wantNothingFromTheFog(t, p)
	equal(t, "hits, hits heard, ends heard and bodies", [4]int{r.hitsOn(lurker), len(p.heard(Hit)), len(p.heard(End)), len(p.Bodies())}, [4]int{1, 0, 1, 0})
	check(r.world.Space().Teleport(lurker, salvo.V(-3, 0)))
	r.run(30)
	equal(t, "bodies once it is in the open", len(p.Bodies()), 1)
}
