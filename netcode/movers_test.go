package netcode

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/netcode/lag"
	"github.com/salvo-sim/salvo/spatial"
)

func doorAt(at salvo.Vec) spatial.Collider {
	return spatial.Collider{Shape: spatial.Box(salvo.V(0, 0), salvo.V(2, 0.2)), Position: at, Material: "metal"}
}

// slides are the ways in which games move a door, as its offset at each tick.
var slides = map[string]func(tick uint64) salvo.Vec{
	"steady": func(tick uint64) salvo.Vec { return salvo.V(float32(min(tick%120, 120-tick%120))*0.03, 0) },
	"eased":  func(tick uint64) salvo.Vec { return salvo.V(2*float32(math.Sin(float64(tick)/20)), 0) },
	"eased and slanting": func(tick uint64) salvo.Vec {
		return salvo.V(1.6, 1.2).Scale(float32(math.Sin(float64(tick) / 20)))
	},
}

// wallsNear lists the positions of the walls within 30 of a place.
func wallsNear(space *spatial.Space, at salvo.Vec) (walls []salvo.Vec) {
	for h := range space.All() {
		if c := must(space.Collider(h)); !c.Body && c.Position.Sub(at).Len() <= 30 {
			walls = append(walls, c.Position)
		}
	}
	return walls
}

func TestBytesOfASlidingDoor(t *testing.T) {
	for name, slide := range slides {
		home := salvo.V(7, 3)
		r := newRig(t, doorAt(home))
		door := slices.Collect(r.world.Space().All())[0]
		near, far := r.join(salvo.Vec{}, clean), r.join(salvo.V(200, 0), clean)
		old := r.join(salvo.V(200, 0), clean).speakVersion1()
		r.run(90)
		idle := r.bytesASecond(near)
		r.before = func() { check(r.world.Space().Move(door, home.Add(slide(r.world.Tick())))) }
		r.run(30)
		near.before = func() {
			want := []salvo.Vec{home.Add(slide(near.Confirmed() - 1))}
			if got := wallsNear(near.world.Space(), salvo.Vec{}); !slices.Equal(got, want) {
				t.Fatalf("%s: the door is at %v, and should be at %v", name, got, want)
			}
		}
		atMost(t, name+", bytes a second in sight", r.bytesASecond(near)-idle, 300)
		atMost(t, name+", bytes a second far away", r.bytesASecond(far)-idle, 20)
		r.before, near.before = nil, nil
		r.run(75)
		for _, p := range []*player{near, far, old} {
			sameWalls(t, r, p)
		}
	}
}

func TestASlidingDoorAllocatesNothingAtEitherEnd(t *testing.T) {
	r := newRig(t, doorAt(salvo.V(7, 3)))
	door := slices.Collect(r.world.Space().All())[0]
	p := r.join(salvo.Vec{}, clean)
	r.run(30)
	down := func(packet []byte) { check(p.Receive(packet)) }
	up := func(packet []byte) { check(p.peer.Receive(packet)) }
	tick := func() { // without the rig's own records
		check(r.world.Space().Move(door, salvo.V(7, 3).Add(slides["eased"](r.world.Tick()))))
		r.server.Step()
		p.peer.Flush(down)
		p.Advance(tickTime)
		p.Flush(up)
	}
	for range 300 {
		tick()
	}
	equal(t, "allocations in a tick", testing.AllocsPerRun(100, tick), 0)
	check(p.Err())
}

func TestManyDoorsAreRightByTheTimeTheyAreNear(t *testing.T) {
	var level []spatial.Collider
	for i := range 150 {
		level = append(level, doorAt(salvo.V(float32(100+20*i), 0)))
	}
	r := newRig(t, level...)
	space := r.world.Space()
	doors := slices.Collect(space.All())
	p := r.join(salvo.Vec{}, lag.Conditions{Latency: 150 * time.Millisecond, Loss: 0.05})
	place := func(tick uint64) salvo.Vec { return salvo.V(float32(tick/100*700+tick%100), 5) } // it runs, and jumps
	truth := map[uint64][]salvo.Vec{}
	r.before = func() {
		tick := r.world.Tick()
		for i, door := range doors {
			check(space.Move(door, level[i].Position.Add(slides["eased"](tick+uint64(i)))))
		}
		check(space.Teleport(p.body, place(tick)))
		truth[tick+1] = wallsNear(space, place(tick))
	}
	compared := 0
	p.before = func() {
		if p.Confirmed() == 0 || !p.synced || len(p.heard(WallAdded)) == 0 {
			return
		}
		got, want := wallsNear(p.world.Space(), place(p.Confirmed()-1)), truth[p.Confirmed()]
		slices.SortFunc(got, func(a, b salvo.Vec) int { return cmp.Compare(a.X, b.X) })
		if !slices.Equal(got, want) {
			t.Fatalf("at %d the doors in sight are at %v, and should be at %v", p.Confirmed(), got, want)
		}
		compared += len(got)
	}
	r.run(420)
	if syncs := p.peer.Stats().Syncs; syncs != 1 || compared < 500 {
		t.Errorf("%d syncs, and %d doors compared", syncs, compared)
	}
}

func TestWallThatLeavesIsNotLeftBehind(t *testing.T) {
	r := newRig(t, doorAt(salvo.V(5, 0)))
	space := r.world.Space()
	door := slices.Collect(space.All())[0]
	p := r.join(salvo.Vec{}, lag.Conditions{})
	r.join(salvo.V(-500, 0), lag.Conditions{}) // so that updates for those far away are not due
	r.run(10)
	for _, leave := range []func(){
		func() { check(space.Teleport(door, salvo.V(500, 0))) },
		func() { check(space.Teleport(door, salvo.V(5, 0))) },
		func() { check(space.SetFloor(door, 3)) },
	} {
		check(space.Move(door, must(space.Collider(door)).Position.Add(east)))
		r.run(2)
		leave()
		r.run(5)
		sameWalls(t, r, p)
	}
}

func TestJoiningAfterMuchHasBeenDestroyedAndBuilt(t *testing.T) {
	var level []spatial.Collider
	for i := range 6000 {
		level = append(level, doorAt(salvo.V(float32(3*(i/2%50)), float32(i/100)))) // in pairs of twins
	}
	r := newRig(t, level...)
	space := r.world.Space()
	for i, h := range slices.Collect(space.All()) {
		if i%10 != 0 {
			check(space.Remove(h))
		}
	}
	must(space.AddAll([]spatial.Collider{level[1], level[1], level[1], level[2], wallAt(-9, "wood")}))
	current := r.join(salvo.V(-5, 0), clean)
	r.join(salvo.V(-5, 0), clean).speakVersion1()
	r.join(salvo.V(-5, 0), clean).speakVersion1()
	r.run(60)
	for _, p := range r.players {
		sameWalls(t, r, p)
	}
	equal(t, "ticks between two costly joins", r.players[2].heard(Synced)[0].Time-r.players[1].heard(Synced)[0].Time, 1)
	atMost(t, "bytes sent to join", float64(current.peer.Stats().BytesSent), 8000)
}

func TestBodiesAreShownWhereShotsAreJudged(t *testing.T) {
	r := newRig(t)
	r.frames = 3
	space := r.world.Space()
	p := r.join(salvo.Vec{}, slow, "rifle")
	path := func(time float64) salvo.Vec { return salvo.V(10, 0.25*float32(math.Abs(math.Mod(time, 80)-40))) }
	runner := r.addBody(path(0), 0.05, 7)
	r.addBody(salvo.V(-3, 0), 0.4, 8) // which is not replicated
	check(errors.Join(r.server.SetReplicated(runner, true), r.server.SetReplicated(p.body, true)))
	r.before = func() { check(space.Move(runner, path(float64(r.world.Tick()+1)))) }
	r.run(90)
	p.before = func() {
		bodies := p.Bodies()
		if len(bodies) != 1 || bodies[0].User != 7 || bodies[0].Position.Sub(path(p.Time())).Len() > 1e-5 || bodies[0].Velocity.Len() != 15 {
			t.Fatalf("at %v it shows %+v", p.Time(), bodies)
		}
		flight := float32(10./790) + 1./360 // to the target, and half a frame
		check(p.Aim(salvo.Aim{Dir: bodies[0].Position.Add(bodies[0].Velocity.Scale(flight))}))
	}
	p.SetTrigger(true)
	r.run(120)
	if hits := r.hitsOn(runner); hits < 15 || hits < len(r.shots)*3/4 {
		t.Errorf("%d of %d shots hit", hits, len(r.shots))
	}
}

func TestBodiesComeAndGo(t *testing.T) {
	r := newRig(t, wallAt(-40, "wood"))
	r.frames = 4
	space := r.world.Space()
	p := r.join(salvo.Vec{}, clean)
	body := r.addBody(salvo.V(100, 0), 0.4, 7)
	check(r.server.SetReplicated(body, true))
	var shown []salvo.Vec
	p.before = func() {
		for _, b := range p.Bodies() {
			shown = append(shown, b.Position)
		}
	}
	for _, step := range []struct {
		name string
		err  func() error
		want []salvo.Vec // the places that it is shown at, in order
	}{
		{"out of sight", func() error { return nil }, nil},
		{"in sight", func() error { return space.Teleport(body, salvo.V(20, 0)) }, []salvo.Vec{{X: 20}}},
		{"teleported", func() error { return space.Teleport(body, salvo.V(19, 0)) }, []salvo.Vec{{X: 20}, {X: 19}}},
		{"upstairs", func() error { return space.SetFloor(body, 1) }, []salvo.Vec{{X: 19}}},
		{"still upstairs", func() error { return space.Teleport(body, salvo.V(9, 0)) }, nil},
		{"downstairs", func() error { return space.SetFloor(body, 0) }, []salvo.Vec{{X: 9}}},
		{"unmarked", func() error { return r.server.SetReplicated(body, false) }, []salvo.Vec{{X: 9}}},
		{"still unmarked", func() error { return nil }, nil},
		{"marked", func() error { return r.server.SetReplicated(body, true) }, []salvo.Vec{{X: 9}}},
		{"removed", func() error { return space.Remove(body) }, []salvo.Vec{{X: 9}}},
		{"still removed", func() error { return nil }, nil},
	} {
		shown = nil
		check(step.err())
		r.run(30)
		if got := slices.Compact(shown); !slices.Equal(got, step.want) {
			t.Errorf("%s: it is shown at %v, want %v", step.name, got, step.want)
		}
	}
	part := must(space.Add(spatial.Collider{Shape: spatial.Circle(east, 1), PartOf: p.body}))
	for _, h := range []spatial.Handle{body, part, slices.Collect(space.All())[0]} {
		if r.server.SetReplicated(h, true) == nil {
			t.Errorf("%v was taken for a body", h)
		}
	}
}

func TestCrowdComesAndGoesInAnyOrder(t *testing.T) {
	r := newRig(t)
	p := r.join(salvo.Vec{}, clean)
	var bodies [12]spatial.Handle
	for i := range bodies {
		bodies[i] = r.addBody(salvo.V(float32(i), 3), 0.4, uint64(i))
		check(r.world.Space().SetVelocity(bodies[i], east))
	}
	for round := range uint64(12) {
		want, got := round*0x9e37%(1<<len(bodies)), uint64(0)
		for i, body := range bodies {
			for range 50 { // which must use up no IDs
				check(errors.Join(r.server.SetReplicated(body, true), r.server.SetReplicated(body, false)))
			}
			check(r.server.SetReplicated(body, want>>i&1 == 1))
		}
		r.run(30)
		for _, body := range p.Bodies() {
			got += 1 << body.User
		}
		equal(t, "the set of bodies", got, want)
	}
	if ids := len(r.server.movers.byID); ids > 2*len(bodies) {
		t.Errorf("%d bodies have taken %d IDs", len(bodies), ids)
	}
}

func TestBodiesPastWhatAClientHoldsWaitForRoom(t *testing.T) {
	r := newRig(t)
	p := r.join(salvo.Vec{}, clean)
	var bodies []spatial.Handle
	for i := range 2048 + 2 {
		bodies = append(bodies, r.addBody(salvo.V(float32(i%64), float32(i/64)).Scale(0.25), 0.1, uint64(i)))
		check(r.server.SetReplicated(bodies[i], true))
	}
	expect := func(when string, last uint64) {
		r.run(40)
		equal(t, "bodies "+when, len(p.Bodies()), 2048)
		equal(t, "the last "+when, slices.MaxFunc(p.Bodies(), func(a, b spatial.Collider) int { return cmp.Compare(a.User, b.User) }).User, last)
	}
	expect("at first", 2047)
	equal(t, "some are counted as shed", p.peer.Stats().Shed > 0, true)
	check(r.world.Space().Teleport(bodies[0], salvo.V(900, 0)))
	expect("once one has left", 2048)
	check(r.world.Space().Remove(bodies[1]))
	r.world.Step() // behind the server's back, so the client starts afresh
	expect("after a new start", 2049)
}

func TestVersion1IsRefusedAMatchWithReplicatedBodies(t *testing.T) {
	r := newRig(t)
	playing := r.join(salvo.Vec{}, clean).speakVersion1()
	r.run(30)
	check(r.server.SetReplicated(r.addBody(salvo.V(900, 0), 1, 7), true))
	joining := r.join(salvo.Vec{}, clean).speakVersion1()
	playing.mayFail, joining.mayFail = true, true
	r.run(30)
	wantDismissed(t, playing, "version 2 is needed for replicated bodies")
	equal(t, "the error on joining is ErrProtocol", errors.Is(joining.Err(), ErrProtocol), true)
}

func TestWallThatBecomesAReplicatedBodyIsNoLongerAWall(t *testing.T) {
	r := newRig(t, doorAt(salvo.V(5, 0)))
	crate := slices.Collect(r.world.Space().All())[0]
	p := r.join(salvo.Vec{}, clean)
	r.run(30)
	check(errors.Join(r.world.Space().SetVelocity(crate, east), r.server.SetReplicated(crate, true)))
	r.run(30)
	sameWalls(t, r, p)
	equal(t, "bodies", len(p.Bodies()), 1)
}
