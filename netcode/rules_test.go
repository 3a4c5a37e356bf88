package netcode

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A scenario is a use of the rules. The shooter stands at the origin, and fires one "shot" east.
type scenario struct {
	kind    func(*salvo.Kind)
	factory salvo.Factory
	aim     salvo.Aim
	ignore  layers.Mask
	walls   []spatial.Collider
	target  spatial.Collider // a body that walks across the line of fire, on which it is at firedAt
	setUp   func(r *rig, target spatial.Handle)
	want    []string // among the events, as describeEvent has them
	never   string
	// corrections is the most that its flight may need.
	corrections uint64
}

const (
	firedAt    = 90
	targetUser = 50
	wallUser   = 60
	redSolid   = layers.Projectile | redTeam | 1
)

func block(x, width float32, material string) spatial.Collider {
	return spatial.Collider{Shape: spatial.Box(salvo.V(x, -5), salvo.V(x+width, 5)), Material: material, User: wallUser}
}

func with(c spatial.Collider, change func(*spatial.Collider)) spatial.Collider {
	change(&c)
	return c
}

func grenade(k *salvo.Kind) {
	k.Speed, k.Gravity, k.Fuse = 10, 10, 1.5
	k.BlastRadius, k.BlastDamage = 12, 50
}

func scenarios() map[string]scenario {
	sandbag := with(block(0.6, 0.3, "concrete"), func(c *spatial.Collider) { c.Top = 1 })
	return map[string]scenario{
		"friendly fire off": {
			ignore: redTeam, target: spatial.Collider{Mask: redSolid}, walls: []spatial.Collider{block(20, 1, "concrete")},
			want: []string{"hit 60 stopped"}, never: "hit 50",
		},
		"a team's shield": {
			ignore: redTeam, walls: []spatial.Collider{with(block(0.5, 1, "metal"), func(c *spatial.Collider) { c.Mask = redSolid })},
			aim: salvo.Aim{Muzzle: east}, want: []string{"hit 50 stopped"}, never: "hit 60",
		},
		"a field that stops shots from one side": {
			walls: []spatial.Collider{block(5, 1, "concrete")},
			factory: salvo.Factory{Contact: func(b salvo.Batch) {
				for _, e := range b.Events {
					if e.ColliderUser == wallUser && e.Velocity.X > 0 {
						e.Outcome = salvo.OutcomePassed
					}
				}
			}},
			want: []string{"hit 50 stopped"}, never: "hit 60",
		},
		"reaching over a sandbag": {
			walls: []spatial.Collider{sandbag}, aim: salvo.Aim{From: east, Height: 1.5}, want: []string{"hit 50 stopped"}, never: "hit 60",
		},
		"a target that crouches too late": {
			aim: salvo.Aim{Height: 1.5}, target: spatial.Collider{Top: 1.8}, want: []string{"hit 50 stopped"},
			setUp: func(r *rig, target spatial.Handle) {
				r.at(firedAt+4, func() { check(r.world.Space().SetTop(target, 1)) })
			},
		},
		"a grenade lobbed over a wall": {
			kind: grenade, walls: []spatial.Collider{sandbag}, aim: salvo.Aim{Height: 1.2, Climb: 2},
			want: []string{"land 0", "blast 50"}, never: "hit 60",
		},
		"a grenade that slides off a roof": {
			kind: grenade, walls: []spatial.Collider{with(block(2, 4, "concrete"), func(c *spatial.Collider) { c.Top = 1 })},
			aim: salvo.Aim{Height: 1.5}, want: []string{"land 60", "land 0"}, corrections: 2,
		},
		"a grenade that sticks to a wall": {
			kind:  func(k *salvo.Kind) { grenade(k); k.Sticky = true },
			walls: []spatial.Collider{block(3, 1, "concrete")}, aim: salvo.Aim{Height: 1.5},
			want: []string{"hit 60 stopped", "blast 0"}, never: "land", corrections: 1,
		},
		"a grenade that sticks to a running player": {
			kind: func(k *salvo.Kind) { grenade(k); k.Sticky, k.Speed = true, 500 },
			aim:  salvo.Aim{Height: 1}, want: []string{"hit 50 stopped", "blast 50"}, never: "land", corrections: 90,
		},
		"an armour plate": {
			kind: func(k *salvo.Kind) { k.Penetration = 2 }, want: []string{"hit 51 pierced", "hit 50 stopped"}, corrections: 1,
			setUp: func(r *rig, _ spatial.Handle) {
				plate := spatial.Segment(salvo.V(-1, -0.5), salvo.V(-1, 0.5))
				must(r.world.Space().Add(spatial.Collider{Shape: plate, Position: salvo.V(10, -firedAt*walk), Velocity: salvo.V(0, 60*walk), User: 51}))
			},
		},
		"a head inside the torso's outline": {
			factory: salvo.Factory{Contact: func(b salvo.Batch) {
				for _, e := range b.Events {
					onwards := spatial.Ray{From: e.Position, To: e.Position.Add(e.Velocity.Unit()), Filter: layers.Shots(0)}
					if hits := must(b.World.Space().AppendHits(nil, onwards)); e.ColliderUser == targetUser && len(hits) > 1 {
						e.Outcome = salvo.OutcomePassed
					}
				}
			}},
			setUp: func(r *rig, target spatial.Handle) {
				must(r.world.Space().Add(spatial.Collider{Shape: spatial.Circle(salvo.Vec{}, 0.2), PartOf: target, User: 51}))
			},
			want: []string{"hit 51 stopped"}, never: "hit 50",
		},
		"a passenger in a moving truck": {
			ignore: redTeam, aim: salvo.Aim{Muzzle: east}, want: []string{"hit 50 stopped"}, never: "hit 60",
			setUp: func(r *rig, _ spatial.Handle) {
				truck := block(-1.5, 3, "metal")
				truck.Mask, truck.Velocity = redSolid, salvo.V(0, 1)
				must(r.world.Space().Add(truck))
			},
		},
		"shooting down a rocket": {
			want: []string{"hit 52 stopped"}, never: "hit 50",
			setUp: func(r *rig, _ spatial.Handle) {
				start := salvo.V(5, -2)
				hitbox := r.addBody(start, 0.3, 52)
				check(r.world.Register(salvo.NewKind("rocket", 12), salvo.Factory{Steer: func(b salvo.Batch) {
					row := b.Rows[0]
					check(b.World.Space().Move(hitbox, b.Position[row].Add(b.Velocity[row].Scale(1./60))))
				}}))
				r.at(firedAt-10, func() {
					must(r.world.Fire(salvo.Shot{Kind: "rocket", From: start, Dir: salvo.V(0, 1), Owner: hitbox, Lifetime: 1}))
				})
			},
		},
		"an orbiting blade that hits again": {
			kind: func(k *salvo.Kind) { k.Speed, k.Lifetime, k.Penetration, k.Rehit = 12, 1.5, 100, 0.3 },
			factory: salvo.Factory{SteerLate: true, Steer: func(b salvo.Batch) {
				for _, row := range b.Rows {
					b.Velocity[row] = b.Velocity[row].Rotate(12)
				}
			}},
			setUp: func(r *rig, _ spatial.Handle) { r.addBody(salvo.V(0, 1.9), 0.4, 53) },
			want:  []string{"hit 53 pierced"}, corrections: 90,
		},
		"a pan that reflects": {
			target: spatial.Collider{Material: "pan"}, want: []string{"hit 50 bounced"}, corrections: 1,
		},
		"a swinging door": {
			walls: []spatial.Collider{{Shape: spatial.Segment(salvo.Vec{}, salvo.V(0, -1.05)), Position: salvo.V(5, 1), Spin: 240, User: wallUser}},
			want:  []string{"hit 60 stopped"},
		},
		"barrels that explode in a chain": {
			walls: []spatial.Collider{block(5, 1, "metal")}, want: []string{"hit 60 stopped", "blast 61", "blast 62"},
			setUp: func(r *rig, _ spatial.Handle) {
				r.addBody(salvo.V(3, 3), 0.3, 61)
				r.addBody(salvo.V(3, 7), 0.3, 62)
				blasts := map[uint64]salvo.Vec{wallUser: {X: 4.5}, 61: {X: 3, Y: 4}}
				r.everyTick(func() {
					for _, e := range r.events {
						if at, ok := blasts[e.ColliderUser]; ok {
							delete(blasts, e.ColliderUser)
							must(r.world.Explode(salvo.Explosion{Position: at, Radius: 4, Damage: 9, User: 1}))
						}
					}
				})
			},
		},
		"a shell with shrapnel": {
			kind:  func(k *salvo.Kind) { k.Fragment, k.Fragments, k.BlastRadius = "9mm", 64, 1 },
			walls: []spatial.Collider{block(14, 1, "concrete")}, aim: salvo.Aim{Dir: salvo.V(14, 1)},
			want: []string{"hit 60 stopped", "hit 50 stopped"}, corrections: 64,
		},
		"water that slows": {
			kind:  func(k *salvo.Kind) { k.Speed, k.Lifetime = 60, 1 },
			walls: []spatial.Collider{with(block(3, 4, "water"), func(c *spatial.Collider) { c.Sensor = true })},
			want:  []string{"enter 60", "exit 60"}, corrections: 8,
		},
		"a graze": {
			target: spatial.Collider{Sensor: true}, want: []string{"enter 50", "exit 50"}, never: "hit",
		},
		"a homing shot": {
			kind: func(k *salvo.Kind) { k.Speed, k.Lifetime = 60, 1 }, aim: salvo.Aim{Dir: salvo.V(1, -1)},
			factory: salvo.Factory{SteerLate: true, Steer: func(b salvo.Batch) {
				target := salvo.V(10, (float32(b.World.Tick())-float32(b.Ago)-firedAt)*walk)
				for _, row := range b.Rows {
					b.Velocity[row] = b.Velocity[row].Lerp(target.Sub(b.Position[row]).Unit().Scale(60), 0.5)
				}
			}},
			want: []string{"hit 50 stopped"}, corrections: 20,
		},
	}
}

// walk is the target's step in a tick. In the ticks of a round trip it leaves the line of fire.
const walk = 0.1

func (r *rig) everyTick(f func()) {
	earlier := r.before
	r.before = func() {
		if earlier != nil {
			earlier()
		}
		f()
	}
}

func (r *rig) at(tick uint64, f func()) {
	r.everyTick(func() {
		if r.world.Tick() == tick {
			f()
		}
	})
}

func (s *scenario) stage(t *testing.T) (*rig, *player) {
	r := newRig(t, s.walls...)
	kind, weapon := salvo.NewKind("shot", 500), salvo.NewWeapon("gun", "shot", 60)
	kind.Lifetime = 0.5
	if s.kind != nil {
		s.kind(&kind)
	}
	pan, water := salvo.NewMaterial("pan"), salvo.NewMaterial("water")
	pan.Reflect, water.Drag = true, 4
	check(r.world.Register(kind, s.factory))
	check(r.world.SetArsenal(salvo.Arsenal{Materials: []salvo.Material{pan, water}, Weapons: []salvo.Weapon{weapon}, Kinds: []salvo.Kind{kind}}))
	p := r.join(salvo.Vec{}, usual, "gun")
	check(p.peer.SetIgnore(s.ignore))
	body := s.target
	body.Shape, body.User = spatial.Circle(salvo.Vec{}, 0.4), targetUser
	body.Position, body.Velocity = salvo.V(10, -firedAt*walk), salvo.V(0, 60*walk)
	target := must(r.world.Space().Add(body))
	check(r.server.SetReplicated(target, true))
	if s.setUp != nil {
		s.setUp(r, target)
	}
	return r, p
}

func describeEvent(typ fmt.Stringer, user uint64, outcome salvo.Outcome) string {
	return strings.TrimSuffix(fmt.Sprint(typ, " ", user, " ", outcome), " none")
}

func describeEvents(events []salvo.Event) (lines []string) {
	for _, e := range events {
		lines = append(lines, describeEvent(e.Type, e.ColliderUser, e.Outcome))
	}
	slices.Sort(lines)
	return lines
}

// The rig checks every flight, with its height. This checks what is hit, predicted and played.
func TestEveryRuleHitsWhatItWouldWithNoLag(t *testing.T) {
	for name, s := range scenarios() {
		t.Run(name, func(t *testing.T) {
			r, p := s.stage(t)
			s.aim.Dir = cmp.Or(s.aim.Dir, east)
			check(p.Aim(s.aim))
			p.before = func() { p.SetTrigger(p.Time() >= firedAt-1 && p.Time() < firedAt) }
			r.run(240)
			if len(r.shots) != 1 || r.shots[0].Refusal != 0 || r.shots[0].Shot.Delay > -9 {
				t.Fatalf("the shots are %+v", r.shots)
			}
			got := describeEvents(r.events)
			for _, want := range s.want {
				if !slices.Contains(got, want) {
					t.Errorf("there is no %q in %q", want, got)
				}
			}
			if s.never != "" && strings.Contains(strings.Join(got, ","), s.never) {
				t.Errorf("there is %q in %q", s.never, got)
			}

			control, _ := s.stage(t)
			shot := r.shots[0].Shot
			tick, fraction := math.Modf(r.shots[0].Seen)
			shot.Delay = float32(fraction)
			control.at(uint64(tick), func() { must(control.world.Fire(shot)) })
			control.run(240)
			if want := describeEvents(control.events); !slices.Equal(got, want) {
				t.Errorf("with lag there is\n%q\nand without\n%q", got, want)
			}

			wantPlayed(t, r, p)
			if n := p.peer.Stats().Corrections; n > s.corrections {
				t.Errorf("%d corrections, want at most %d", n, s.corrections)
			}
			if !slices.ContainsFunc(slices.Concat(p.drawn...), func(r Round) bool { return r.Role == Predicted }) {
				t.Error("it was not predicted")
			}
		})
	}
}

// wantPlayed checks that a player has played each event once, at its height. Walls in a blast are not sent.
func wantPlayed(t *testing.T, r *rig, p *player) {
	t.Helper()
	var got, want []string
	for _, e := range p.played {
		if e.Type < Muzzle {
			got = append(got, fmt.Sprint(e.ID, e.Type, e.Height, e.End))
		}
	}
	for _, e := range r.events {
		if e.Type != salvo.Blast || e.ColliderUser != wallUser {
			want = append(want, fmt.Sprint(e.ID, e.Type, e.Height, e.End))
		}
	}
	slices.Sort(got)
	slices.Sort(want)
	sameLines(t, got, want)
}

func TestLobIsDrawnOnItsArcFromStandInToRound(t *testing.T) {
	s := scenario{kind: grenade}
	r, p := s.stage(t)
	r.frames = 3
	check(p.Aim(salvo.Aim{Dir: salvo.V(-1, 0), Height: 1, Climb: 5}))
	r.run(60)
	p.tap()
	r.run(50)
	roles := map[Role]bool{}
	for _, round := range slices.Concat(p.drawn...) {
		seconds := -round.Position.X / 10
		if want := 1 + 5*seconds - 5*seconds*seconds; math.Abs(float64(round.Height-want)) > 0.01 {
			t.Fatalf("it should be %g high: %+v", want, round)
		}
		roles[round.Role] = true
	}
	equal(t, "it was shown as predicted and as the client's own", roles[Predicted] && roles[Own], true)
}

func TestLaserHitsTheBodyAsItsPlayerSawIt(t *testing.T) {
	r := newRig(t)
	p := r.join(salvo.Vec{}, usual)
	staff := spatial.Collider{Shape: spatial.Capsule(salvo.Vec{}, salvo.V(3, 0), 0.01), Position: salvo.V(9, 0), Velocity: salvo.V(0, 2), Spin: 500}
	target := must(r.world.Space().Add(staff))
	check(r.server.SetReplicated(target, true))
	r.frames = 3
	r.run(60)
	for range 60 {
		r.run(1)
		seen := p.Bodies()[0]
		tip := seen.Position.Add(salvo.V(3, 0).Rotate(seen.Angle))
		then := must(r.world.Space().At(float32(p.Time() - float64(r.world.Tick()))))
		if hit := must(then.Cast(spatial.Ray{From: tip, To: tip})); hit.Collider != target || math.Abs(float64(seen.Spin-500)) > 0.1 {
			t.Fatalf("at %v it is seen as %+v", p.Time(), seen)
		}
	}
}

func TestExplosionIsSeenHeardOrFelt(t *testing.T) {
	r := newRig(t)
	owner, victim := r.join(salvo.V(500, 0), usual), r.join(salvo.V(2, 0), usual)
	watcher, listener, far := r.join(salvo.V(33, 0), usual), r.join(salvo.V(45, 0), usual), r.join(salvo.V(60, 0), usual)
	fogged := r.join(salvo.V(9, 0), usual)
	for _, p := range []*player{victim, fogged} {
		p.peer.SetFilter(func(Subject) bool { return false })
	}
	r.run(30)
	must(r.world.Explode(salvo.Explosion{Radius: 4, Damage: 10, Owner: owner.body, User: 7}))
	r.run(30)
	for p, want := range map[*player]string{
		owner: "own 7 4 0, own 7 4 2", victim: "proxy 7 4 2", watcher: "proxy 7 4 0, proxy 7 4 2", listener: "heard 0 4 0", far: "", fogged: "",
	} {
		var got []string
		for _, e := range p.heard(Blast) {
			got = append(got, fmt.Sprint(e.Role, " ", e.User, e.Radius, e.ColliderUser))
		}
		equal(t, "role, user, radius and victim", strings.Join(got, ", "), want)
	}
	equal(t, "radii kept", len(r.server.tracker.radii), 0)
}

func TestVersion1IsRefusedEachNewRuleByName(t *testing.T) {
	add := func(change func(*spatial.Collider)) func(*rig) {
		return func(r *rig) { must(r.world.Space().Add(with(wallAt(9, "wood"), change))) }
	}
	for feature, use := range map[string]func(*rig){
		"walls that turn":               func(r *rig) { check(r.world.Space().Turn(slices.Collect(r.world.Space().All())[0], 5)) },
		"walls with tops":               add(func(c *spatial.Collider) { c.Top = 1 }),
		"sensors":                       add(func(c *spatial.Collider) { c.Sensor = true }),
		"rounds that have a height":     func(r *rig) { must(r.world.Fire(salvo.Shot{Kind: "bolt", Dir: east, Height: 1})) },
		"explosions with no projectile": func(r *rig) { must(r.world.Explode(salvo.Explosion{Radius: 1})) },
		"the arsenal's newer columns": func(r *rig) {
			changed := testArsenal()
			changed.Kinds[0].Gravity = 9
			check(r.world.SetArsenal(changed))
		},
	} {
		r := newRig(t, wallAt(20, "wood"))
		p := r.join(salvo.V(0, 5), usual).speakVersion1()
		r.run(30)
		use(r)
		p.mayFail = true
		r.run(30)
		wantDismissed(t, p, "version 2 is needed for "+feature)
	}

	r := newRig(t, with(wallAt(9, "wood"), func(c *spatial.Collider) { c.Top = 1 }))
	r.level[0].Top = 0 // as release 1 reads the level
	p := r.join(salvo.Vec{}, usual).speakVersion1()
	p.mayFail = true
	r.run(30)
	if !errors.Is(p.Err(), ErrProtocol) || !strings.Contains(p.peer.Err().Error(), "walls with tops") {
		t.Errorf("the client says %v and the server %v", p.Err(), p.peer.Err())
	}
}

func TestBytesOfASwingingDoor(t *testing.T) {
	r := newRig(t, doorAt(salvo.V(7, 3)))
	door := slices.Collect(r.world.Space().All())[0]
	p := r.join(salvo.Vec{}, clean)
	r.run(90)
	idle := r.bytesASecond(p)
	r.before = func() { check(r.world.Space().Turn(door, 45+45*float32(math.Sin(float64(r.world.Tick())/20)))) }
	atMost(t, "bytes a second", r.bytesASecond(p)-idle, 300)
	r.before = nil
	r.run(15)
	sameWalls(t, r, p)
}
