package tests

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// battleHash is what a battle gives on every kernel, worker count and architecture.
// It covers the events and the last snapshot. The events change only when a result was wrong before.
const battleHash = 0x209b3bcf8f4b79ca

// A battle is a world that uses every feature. What happens in a tick depends
// only on the tick's number and the world's state, so it survives a restore.
type battle struct {
	*salvo.World
	bodies []spatial.Handle
	homes  []salvo.Vec
	places []salvo.Vec
	doors  []spatial.Handle
	guns   []salvo.Gun
	kinds  []salvo.Kind
	heat   salvo.Component[heat]
	rounds int // fired by hand in each tick
	dice   dice
	source rand.PCG
}

type heat struct {
	Ticks uint8
	Sum   float32
}

type dice struct{ *rand.Rand }

func (d dice) within(size float32) float32 { return float32(float32(d.IntN(2001)-1000) / 1000 * size) }
func (d dice) point(size float32) salvo.Vec {
	return salvo.V(d.within(size), d.within(size))
}
func (d dice) heading() salvo.Vec { return salvo.V(1, 0).Rotate(d.within(180)) }

func newBattle(c salvo.Config) *battle {
	curved, pulled := salvo.NewKind("curved", 800), salvo.NewKind("pulled", 40)
	curved.BC, curved.Penetration, curved.DragCurve = 0.2, 3, []salvo.DragPoint{{Mach: 0.9, Cd: 0.2}, {Mach: 1.2, Cd: 0.5}}
	pulled.Acceleration, pulled.Drag, pulled.Radius, pulled.Bounces, pulled.Lifetime = salvo.V(3, -90), 0.5, 0.3, 2, 0.3
	lobbed, limpet := salvo.NewKind("lobbed", 30), salvo.NewKind("limpet", 60)
	lobbed.Gravity, lobbed.Fuse, lobbed.Radius, lobbed.Drag, lobbed.RestSpeed = 300, 0.14, 0.1, 20, 5
	lobbed.BlastRadius, lobbed.BlastInner, lobbed.BlastDamage = 2, 0.5, 80
	limpet.Sticky, limpet.Fuse, limpet.Fragment, limpet.Fragments = true, 0.1, "gauge", 2
	blade := salvo.NewKind("blade", 20)
	blade.Hits, blade.Rehit, blade.Radius, blade.Penetration = salvo.HitsBodies, 0.02, 1, 9
	c.Arsenal.Kinds = []salvo.Kind{curved, pulled, lobbed, limpet, blade}
	c.Arsenal.Materials = []salvo.Material{{Name: "water", Drag: 6}, {Name: "mirror", Cost: 1, Reflect: true, DamageScale: 0.3}}
	b := &battle{World: must(salvo.New(c)), rounds: 2500}
	check(b.Register(salvo.NewKind("judged", 200), salvo.Factory{Contact: judgeContacts, Steer: veer, SteerLate: true}))
	b.kinds, b.heat, b.dice = b.Arsenal().Kinds, must(salvo.AddComponent[heat](b.World, "heat")), dice{rand.New(&b.source)}
	b.Space().KeepHistory(4)

	d, materials := b.dice, []string{"concrete", "wood", "metal", "glass", ""}
	for i := range 900 {
		at, arm := d.point(40), d.heading().Scale(1.5)
		shapes := []spatial.Shape{
			spatial.Segment(at, at.Add(arm.Scale(3))), spatial.Segment(at.Sub(arm), at), spatial.Circle(at, 0.6),
			spatial.Capsule(at, at.Add(arm), 0.2), spatial.Box(at, at.Add(salvo.V(2, 0.3))).Rotate(at, d.within(90)),
			spatial.Polygon(at, at.Add(salvo.V(2, 0)), at.Add(salvo.V(1, 1)), at.Add(salvo.V(2, 2)), at.Add(salvo.V(0, 2))),
		}
		add(b.World, spatial.Collider{
			Shape: shapes[d.IntN(len(shapes))], Mask: on(layers.Floor(i % 3)), Material: materials[i%5], ID: uint32(i),
			Link: i%41 == 0, ToFloor: layers.Floor(d.IntN(3)),
		})
	}
	b.furnish()
	weapons := b.Arsenal().Weapons
	for i := range 30 {
		body := spatial.Collider{Shape: spatial.Circle(salvo.Vec{}, 0.4), Position: d.point(35), Mask: on(layers.Floor(i%3)) | teamOf(i), Material: "flesh", User: uint64(i)}
		h := add(b.World, body)
		b.bodies, b.homes = append(b.bodies, h), append(b.homes, body.Position)
		body.Shape, body.PartOf = spatial.Capsule(salvo.V(-0.6, 0), salvo.V(0.6, 0), 0.15), h
		add(b.World, body)
		body.Shape, body.Sensor = spatial.Circle(salvo.Vec{}, 0.9), true
		add(b.World, body)
		b.guns = append(b.guns, must(b.AddGun(weapons[i%len(weapons)].Name, uint64(i))))
	}
	add(b.World, spatial.Collider{Shape: wall(0), Velocity: salvo.V(9, 1)})
	b.AddSystem(func(batch salvo.Batch) {
		for row, v := range batch.Velocity {
			h := &b.heat.Column()[row]
			h.Ticks, h.Sum = h.Ticks+1, h.Sum+v.X
		}
	})
	return b
}

func teamOf(i int) layers.Mask { return 1 << 62 << (i % 2) }

// furnish adds low cover, pools, mirrors, fans and doors.
func (b *battle) furnish() {
	for i := range 150 {
		c := spatial.Collider{Shape: slab(0, 1.5), Position: b.dice.point(38), Angle: b.dice.within(180), Mask: on(layers.Floor(i % 3))}
		switch i % 5 {
		case 0:
			c.Top = 1
		case 1:
			c.Top, c.Sensor, c.Material = 1.5, true, "water"
		case 2:
			c.Material, c.Mask = "mirror", c.Mask|teamOf(i)
		case 3:
			c.Spin = b.dice.within(700)
		}
		if h := add(b.World, c); i%5 == 4 {
			b.doors = append(b.doors, h)
		}
	}
}

// judgeContacts gives each outcome in turn, by the projectile and the collider.
func judgeContacts(b salvo.Batch) {
	for _, e := range b.Events {
		e.Outcome = salvo.OutcomeStopped + salvo.Outcome((uint64(e.ID.Index())+uint64(e.Collider))%4)
		e.Damage *= 2
	}
}

func veer(b salvo.Batch) {
	for _, row := range b.Rows {
		b.Velocity[row] = b.Velocity[row].Rotate(3)
	}
}

func (b *battle) tick() []salvo.Event {
	b.source.Seed(b.Tick(), 1)
	d := b.dice
	for _, door := range b.doors {
		check(b.Space().Turn(door, d.within(20)))
	}
	must(b.Explode(salvo.Explosion{Position: d.point(35), Height: 1.2, Radius: 6, Inner: 1, Damage: 50, Delay: max(d.within(1), -float32(b.Space().History()))}))
	b.places = b.places[:0]
	for _, home := range b.homes {
		b.places = append(b.places, home.Add(d.point(0.5)))
	}
	check(b.Space().MoveAll(b.bodies, b.places))
	for i, body := range b.bodies {
		at := b.places[i]
		check(b.Space().Turn(body, d.within(30)))
		top := 1.5 + d.within(0.5)
		for hitbox := range b.Space().Hitboxes(body) {
			check(b.Space().SetTop(hitbox, top))
		}
		check(b.Aim(b.guns[i], salvo.Aim{From: at, Dir: d.heading(), Muzzle: d.point(0.5), Floor: layers.Floor(i % 3), Owner: body, Ignore: teamOf(i), Height: 1.2}))
		check(b.SetTrigger(b.guns[i], d.IntN(4) > 0))
	}
	for i := range b.rounds {
		shot := salvo.Shot{Kind: b.kinds[d.IntN(len(b.kinds))].Name, From: d.point(40), Dir: d.heading(), Floor: layers.Floor(i % 3), Lifetime: 0.15}
		if i%4 == 0 {
			shot.Ignore, shot.Height, shot.Climb = teamOf(i/4), 1.2, d.within(12)
		}
		if i%50 == 0 {
			shot.Delay = max(d.within(3), -float32(b.Space().History()))
		}
		if id := must(b.Fire(shot)); i%333 == 0 {
			check(b.Remove(id))
		}
	}
	return b.Step()
}

// run returns a hash of every event of some ticks, and of the state after them.
func (b *battle) run(ticks int) uint64 {
	hash := fnv.New64a()
	var data []byte
	for range ticks {
		data = appendEvents(data[:0], b.tick())
		hash.Write(data)
	}
	hash.Write(save(b.World))
	return hash.Sum64()
}

func appendEvents(data []byte, events []salvo.Event) []byte {
	for _, e := range events {
		for _, f := range []float32{e.Time, e.Position.X, e.Position.Y, e.Velocity.X, e.Velocity.Y, e.Normal.X, e.Normal.Y, e.Damage, e.Height} {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(f))
		}
		for _, n := range []uint64{e.ID.Tick(), uint64(e.ID.Index()), uint64(e.Collider), uint64(e.Owner), e.ColliderUser, uint64(e.Material)} {
			data = binary.AppendUvarint(data, n)
		}
		data = append(data, byte(e.Kind), byte(e.Floor), byte(e.Type), byte(e.Outcome), byte(e.End))
	}
	return data
}

func TestDeterminism(t *testing.T) {
	for _, kernel := range spatial.Kernels() {
		for _, workers := range []int{1, 2, 5} {
			t.Run(fmt.Sprintf("%v/%d", kernel, workers), func(t *testing.T) {
				b := newBattle(salvo.Config{Kernel: kernel, Workers: workers})
				defer b.Close()
				if got := b.run(12); got != battleHash {
					t.Errorf("hash %#x, want %#x", got, uint64(battleHash))
				}
			})
		}
	}
}

// Most contacts are settled in the columns, and which ones differs between kernels.
// A Contact hook sends them all the long way, which must give the same bits.
func TestAnIdleContactHookChangesNoBit(t *testing.T) {
	bare, hooked := newBattle(salvo.Config{Workers: 1}), newBattle(salvo.Config{Workers: 1})
	for _, kind := range hooked.kinds {
		if kind.Name != "judged" {
			check(hooked.Register(kind, salvo.Factory{Contact: func(salvo.Batch) {}}))
		}
	}
	for tick := range 12 {
		if !bytes.Equal(appendEvents(nil, bare.tick()), appendEvents(nil, hooked.tick())) {
			t.Fatalf("the events of tick %d differ", tick)
		}
	}
}

func TestSteadyTickAllocatesNothing(t *testing.T) {
	for _, workers := range []int{1, 2} {
		b := newBattle(salvo.Config{Workers: workers})
		b.rounds = 1500
		for range 40 {
			b.tick()
		}
		// A buffer may still grow now and then, which rounds down to none a tick.
		if n := testing.AllocsPerRun(40, func() { b.tick() }); n != 0 {
			t.Errorf("%d workers: %g allocations a tick", workers, n)
		}
		b.Close()
	}
}
