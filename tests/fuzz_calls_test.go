package tests

import (
	"errors"
	"math"
	"slices"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A call takes its arguments from the caller's tape, and notes its results.
type call struct {
	methods string // those of World and Space that it covers
	weight  int
	do      func(c *caller) error
}

func allCalls() []call {
	return slices.Concat(flightCalls(), gunCalls(), setupCalls(), editCalls(), queryCalls(), checkpointCalls())
}

func (c *caller) handle() spatial.Handle {
	h := choose(&c.tape, c.handles...)
	return rarely(&c.tape, h, 0, h+1<<32, h&math.MaxUint32, h|1<<31, math.MaxUint64)
}

func (c *caller) gun() salvo.Gun {
	g := choose(&c.tape, c.guns...)
	return rarely(&c.tape, g, 0, g+1<<32, g|1<<31, math.MaxUint64)
}

// delay is now, soon, or as long ago as the space remembers.
func (c *caller) delay() float32 {
	history := float32(c.Space().History())
	return c.amount(0, 0, 0, 0.5, 2.25, -0.25, -history, -history/3)
}

func (c *caller) shot() salvo.Shot {
	s := salvo.Shot{Kind: c.kindName(), From: c.vec(), Dir: c.vec(), Floor: c.floor(), Muzzle: c.offset(0.25), Velocity: c.offset(1)}
	s.Delay = c.delay()
	if c.oneIn(3) {
		s.Ignore, s.Height, s.Climb = c.ignore(), c.amount(0, 0.1, 1, 1.5), c.amount(0, -3, 2)
	}
	if c.oneIn(3) {
		s.Owner, s.Pellets, s.Spread, s.Seed = c.handle(), rarely(&c.tape, 5, -1, 1025), c.amount(0, 40, 360), uint64(c.byte())
	}
	if c.oneIn(2) {
		*choose(&c.tape, &s.Speed, &s.Speed, &s.Damage, &s.Penetration, &s.Lifetime, &s.Range) = c.amount(0.1, 3, 60)
	}
	return s
}

func (c *caller) collider() spatial.Collider {
	col := spatial.Collider{Shape: c.shape(), Position: c.offset(0.5), Mask: c.mask(), Material: c.material(), ID: uint32(c.byte() % 4), User: uint64(c.byte() % 2)}
	switch c.byte() % 8 {
	case 1:
		col.Body = true
	case 2, 3:
		col.PartOf, col.Link = c.handle(), c.oneIn(8)
	case 4:
		col.Velocity = c.vec().Scale(10)
	case 5:
		col.Link, col.ToFloor = true, c.floor()
	case 6:
		col.Spin = c.spin()
	}
	if c.oneIn(3) {
		col.Angle, col.Top, col.Sensor = c.angle(), c.top(), c.oneIn(3)
	}
	return col
}

func (c *caller) ray() spatial.Ray {
	return spatial.Ray{
		From: c.vec(), To: c.vec(), Radius: c.amount(0, 0, 0.3), Filter: c.filter(), Ignore: c.handle(),
		Height: c.amount(0, 0, 1.5), Sensors: c.oneIn(3),
		During: spatial.Window{Since: c.amount(0, 1, 0.5), Until: c.amount(0, 0, 0, 0.25)}, Links: c.oneIn(2), NoBodies: c.oneIn(4),
	}
}

func flightCalls() []call {
	return []call{
		{"Step Discharges", 14, (*caller).step},
		{"Fire", 10, func(c *caller) error {
			s := c.shot()
			first, err := c.Fire(s)
			return c.fired(first, max(s.Pellets, 1), err)
		}},
		{"FireEach", 2, func(c *caller) error {
			dirs, dir := make([]salvo.Vec, rarely(&c.tape, int(c.byte()%40), crowd)), c.vec()
			for i := range dirs {
				dirs[i] = dir.Rotate(float32(i) * 7.5)
			}
			first, err := c.FireEach(c.shot(), dirs)
			return c.fired(first, len(dirs), err)
		}},
		{"Explode", 2, func(c *caller) error {
			id, err := c.Explode(salvo.Explosion{
				Position: c.vec(), Floor: c.floor(), Height: c.amount(0, 1.5), Radius: c.amount(1, 6), Inner: c.amount(0, 1, 2),
				Damage: c.amount(10, 0), Owner: c.handle(), User: uint64(c.byte()), Ignore: c.ignore(), Delay: c.delay(),
			})
			if err == nil {
				c.expected.explosions[id] = true
			}
			return c.noted(id, err)
		}},
		{"Lob", 1, func(c *caller) error {
			s := c.shot()
			s.Lifetime = 0.5
			return c.noted(c.Lob(s, c.amount(0.5, 8)))
		}},
		{"Remove", 2, func(c *caller) error {
			return c.Remove(components.NewID(c.Tick()-uint64(choose(&c.tape, 0, 0, 1, 2)), uint32(c.byte()%4)))
		}},
		{"Projectiles", 3, (*caller).writeAColumn},
		{"Preview", 1, func(c *caller) error {
			var path salvo.Path
			s := c.shot()
			s.Lifetime = choose[float32](&c.tape, 0.1, 0.5)
			err := c.Preview(&path, s)
			c.note(path)
			return err
		}},
	}
}

func (c *caller) writeAColumn() error {
	rows := c.Projectiles()
	if rows.Len() == 0 {
		return nil
	}
	i := rows.Len() - 1 - int(c.byte())%rows.Len()
	life := &rows.Life[i]
	field := choose(&c.tape, &rows.Position[i].X, &rows.Velocity[i].X, &rows.Velocity[i].Y, &rows.Penetration[i], &rows.Damage[i],
		&life.Wait, &life.Left, &life.Flown, &life.Range)
	if c.oneIn(4) {
		// Only a row that has needed these columns is sure to find them in a restored world.
		if p := rows.Get(i); p.Ignore != 0 || p.Height != 0 || p.Climb != 0 {
			rows.Ignore[i], field = c.mask(), choose(&c.tape, &rows.Height[i], &rows.Climb[i])
		}
	}
	if *field = c.coordinate(); c.oneIn(2) {
		*field = c.extreme()
	}
	if c.oneIn(4) {
		rows.Floor[i], rows.Owner[i], rows.User[i] = c.floor(), c.handle(), uint64(c.byte())
	}
	if heats := c.heat.Column(); heats != nil {
		heats[i].Ticks++
	}
	return nil
}

func gunCalls() []call {
	aim := func(c *caller, g salvo.Gun) error {
		return c.Aim(g, salvo.Aim{
			From: c.vec(), Dir: c.vec(), Floor: c.floor(), Muzzle: c.offset(0.25), Velocity: c.offset(1), Owner: c.handle(),
			Ignore: c.ignore(), Height: c.amount(0, 0, 1), Climb: c.amount(0, 0, -1, 3),
		})
	}
	holder := func(c *caller) salvo.Holder { return salvo.Holder(c.byte() % 2) }
	rounds := func(c *caller) int { return rarely(&c.tape, choose(&c.tape, 0, 1, 3), -1, math.MaxInt) }
	return []call{
		{"AddGun", 2, func(c *caller) error {
			g, err := c.AddGun(c.weaponName(), uint64(c.byte()))
			if err == nil {
				c.guns = append(c.guns, g)
				c.note(g, aim(c, g), c.SetTrigger(g, c.oneIn(2)))
			}
			return err
		}},
		{"RemoveGun", 1, func(c *caller) error { return c.RemoveGun(c.gun()) }},
		{"Aim", 1, func(c *caller) error { return aim(c, c.gun()) }},
		{"SetTrigger", 2, func(c *caller) error { return c.SetTrigger(c.gun(), !c.oneIn(3)) }},
		{"Reload", 1, func(c *caller) error { return c.Reload(c.gun()) }},
		{"GunState", 1, func(c *caller) error { return c.noted(c.GunState(c.gun())) }},
		{"GiveGun", 2, func(c *caller) error { return c.GiveGun(c.gun(), holder(c)) }},
		{"DropGun", 1, func(c *caller) error { return c.DropGun(c.gun()) }},
		{"DrawGun", 1, func(c *caller) error { return c.DrawGun(c.gun()) }},
		{"SetAmmo", 1, func(c *caller) error { return c.SetAmmo(c.gun(), rounds(c)) }},
		{"SetWeapon", 2, func(c *caller) error { return c.SetWeapon(c.gun(), c.weapon(c.kindName())) }},
		{"SetReserve", 2, func(c *caller) error {
			return c.SetReserve(holder(c), choose(&c.tape, "shells", "SHELLS", ""), rounds(c))
		}},
		{"Reserve RemoveHolder", 1, func(c *caller) error {
			c.note(c.Reserve(holder(c), "shells"))
			if c.oneIn(3) {
				c.RemoveHolder(holder(c))
			}
			return nil
		}},
	}
}

func setupCalls() []call {
	return []call{
		{"SetArsenal", 3, func(c *caller) error { return c.SetArsenal(c.arsenal()) }},
		{"Register", 2, func(c *caller) error {
			kind, hook := c.kind(choose(&c.tape, "mod", "mod2", "rifle")), func() func(salvo.Batch) { return choose(&c.tape, c.hook, nil) }
			factory := salvo.Factory{Spawn: hook(), Steer: hook(), Impact: hook(), SteerLate: c.oneIn(2), Contact: choose(&c.tape, c.contact, nil)}
			return c.install(func() error { return c.Register(kind, factory) })
		}},
		{"AddSystem", 1, func(c *caller) error {
			system := choose(&c.tape, nil, nil, c.hook)
			return c.install(func() error { c.AddSystem(system); return nil })
		}},
		{"SetRelay", 1, func(c *caller) error {
			from, delay := c.offset(1), c.amount(0, 0, -1, 1)
			relay := choose(&c.tape, salvo.Relay{}, salvo.Relay{Launch: func(_ salvo.ID, s salvo.Shot) salvo.Shot {
				s.From, s.Delay = s.From.Add(from), s.Delay+delay
				return s
			}})
			return c.install(func() error { c.SetRelay(relay); return nil })
		}},
		{"SetServerRelay", 1, func(c *caller) error {
			relay := choose(&c.tape, salvo.Relay{}, salvo.Relay{Exploded: func(id salvo.ID, x salvo.Explosion) { c.note(id, x) }})
			return c.install(func() error { c.SetServerRelay(relay); return nil })
		}},
		{"", 1, func(c *caller) error {
			return c.install(func() error {
				column, err := salvo.AddComponent[heat](c.World, "heat")
				if err == nil {
					c.heat = column
				}
				return err
			})
		}},
		{"AppendSnapshot", 2, func(c *caller) error {
			data, err := c.AppendSnapshot(nil)
			if err == nil {
				c.saved, c.savedExpected = data, c.expected.clone()
			}
			return err
		}},
		{"Restore", 2, func(c *caller) error {
			data := c.saved
			if c.oneIn(4) {
				data = seal(data[:len(data)*int(c.byte())/300])
			}
			err := c.Restore(data)
			if err == nil {
				c.expected = c.savedExpected.clone()
			}
			return err
		}},
		{"Reset Close", 1, func(c *caller) error {
			if c.Close(); !c.oneIn(3) {
				return nil
			}
			err := c.Reset()
			if err == nil {
				c.expected = expectNothing()
			}
			return err
		}},
		{"Config Arsenal Rate Tick Len KindName KindID", 1, func(c *caller) error {
			c.note(c.Config().Capacity, c.Arsenal().Hash(), c.Rate(), c.Tick(), c.Len(), c.KindName(salvo.KindID(c.byte()%16)))
			return c.noted(c.KindID(c.kindName()))
		}},
		{"", 1, (*caller).moveHouse},
	}
}

func editCalls() []call {
	return []call{
		{"Space Space.Add", 8, func(c *caller) error {
			h, err := c.Space().Add(c.collider())
			if err == nil {
				c.handles = append(c.handles, h)
			}
			return err
		}},
		{"Space.AddAll", 2, func(c *caller) error {
			colliders := []spatial.Collider{c.collider(), c.collider()}
			handles, err := c.Space().AddAll(slices.Repeat(colliders, rarely(&c.tape, 1, 0, 10, spatial.MaxHitboxes/2)))
			c.handles = append(c.handles, handles[:min(len(handles), 2)]...)
			return err
		}},
		{"Space.Remove", 2, func(c *caller) error { return c.Space().Remove(c.handle()) }},
		{"Space.Move", 4, func(c *caller) error { return c.Space().Move(c.handle(), c.vec()) }},
		{"Space.MoveAll", 2, func(c *caller) error {
			positions := []salvo.Vec{c.vec(), c.vec()}
			return c.Space().MoveAll([]spatial.Handle{c.handle(), c.handle()}, positions[:rarely(&c.tape, 2, 1)])
		}},
		{"Space.Turn", 3, func(c *caller) error { return c.Space().Turn(c.handle(), c.angle()) }},
		{"Space.SetSpin", 1, func(c *caller) error { return c.Space().SetSpin(c.handle(), c.spin()) }},
		{"Space.SetTop", 1, func(c *caller) error { return c.Space().SetTop(c.handle(), c.top()) }},
		{"Space.Hitboxes", 1, func(c *caller) error {
			c.note(slices.Collect(c.Space().Hitboxes(c.handle())))
			return nil
		}},
		{"Space.Teleport", 1, func(c *caller) error { return c.Space().Teleport(c.handle(), c.vec()) }},
		{"Space.Reshape", 1, func(c *caller) error { return c.Space().Reshape(c.handle(), c.shape()) }},
		{"Space.SetMask", 1, func(c *caller) error { return c.Space().SetMask(c.handle(), c.mask()) }},
		{"Space.SetFloor", 1, func(c *caller) error { return c.Space().SetFloor(c.handle(), c.floor()) }},
		{"Space.SetVelocity", 1, func(c *caller) error { return c.Space().SetVelocity(c.handle(), c.vec()) }},
		{"Space.KeepHistory", 2, func(c *caller) error {
			c.Space().KeepHistory(rarely(&c.tape, choose(&c.tape, 3, 3, 3, 1, 0), -1, math.MaxInt))
			return nil
		}},
		{"Space.Clear Space.BeginTick Space.EndTick", 1, func(c *caller) error {
			s := c.Space()
			choose(&c.tape, s.EndTick, func() { s.BeginTick(float64(c.amount(0.1))) }, s.EndTick, s.Clear)()
			return nil
		}},
		{"Space.MarshalBinary Space.AppendBinary Space.UnmarshalBinary", 1, func(c *caller) (err error) {
			if c.oneIn(2) {
				return c.Space().UnmarshalBinary(c.savedSpace[:rarely(&c.tape, len(c.savedSpace), len(c.savedSpace)/2)])
			}
			c.savedSpace, err = c.Space().MarshalBinary()
			return err
		}},
	}
}

func queryCalls() []call {
	return []call{
		{"Space.Cast Space.AppendHits Space.AppendCrossings Space.Slide Space.Visible", 2, (*caller).castARay},
		{"Space.Past Space.History", 1, func(c *caller) (err error) {
			for ago := range c.Space().Past(rarely(&c.tape, 2, -1, math.MaxInt)) {
				if c.note(ago, c.Space().History()); c.oneIn(3) {
					break
				}
				err = c.castARay()
			}
			return err
		}},
		{"Space.At View.Cast View.AppendHits View.AppendCrossings View.Slide View.Visible View.AppendFirstHits", 2, func(c *caller) error {
			v, err := c.Space().At(c.delay())
			if err != nil {
				return err
			}
			r := c.ray()
			return errors.Join(c.castIn(v, r), c.noted(v.AppendFirstHits(nil, c.caster, c.batchOf(r))))
		}},
		{"View.AppendOverlaps View.Closest View.Collider", 1, func(c *caller) error {
			v, err := c.Space().At(c.delay())
			if err != nil {
				return err
			}
			h := c.handle()
			c.note(v.AppendOverlaps(nil, c.shape(), c.filter()))
			c.note(v.Closest(h, c.vec()))
			return c.noted(v.Collider(h))
		}},
		{"Space.AppendOverlaps", 1, func(c *caller) error { return c.noted(c.Space().AppendOverlaps(nil, c.shape(), c.filter())) }},
		{"Space.Closest Space.Collider Space.Has Space.User", 1, func(c *caller) error {
			s, h := c.Space(), c.handle()
			c.note(s.Closest(h, c.vec()))
			c.note(s.Has(h), s.User(h))
			return c.noted(s.Collider(h))
		}},
		{"Space.All Space.Len Space.AppendEdits Space.NumMaterials Space.MaterialName Space.CellSize", 1, func(c *caller) error {
			s := c.Space()
			c.note(slices.Collect(s.All()), s.Len(), s.AppendEdits(nil), s.NumMaterials(), s.MaterialName(spatial.MaterialID(c.byte()%8)))
			if s.Len() > 0 && !(s.CellSize() > 0) { // which is no part of the state
				c.t.Fatalf("the cells are of size %g", s.CellSize())
			}
			return nil
		}},
	}
}

func (c *caller) castARay() error {
	s, r := c.Space(), c.ray()
	return errors.Join(c.castIn(s, r), c.noted(c.caster.AppendFirstHits(nil, s, c.batchOf(r))))
}

// A rayTarget is a space, or a view of one.
type rayTarget interface {
	Cast(spatial.Ray) (spatial.Hit, error)
	AppendHits([]spatial.Hit, spatial.Ray) ([]spatial.Hit, error)
	AppendCrossings([]spatial.Crossing, spatial.Ray) ([]spatial.Crossing, error)
	Slide(spatial.Ray) (salvo.Vec, error)
	Visible(from, to salvo.Vec, filter layers.Filter) (bool, error)
}

func (c *caller) castIn(s rayTarget, r spatial.Ray) error {
	return errors.Join(c.noted(s.Cast(r)), c.noted(s.AppendHits(nil, r)), c.noted(s.AppendCrossings(nil, r)),
		c.noted(s.Slide(r)), c.noted(s.Visible(r.From, r.To, r.Filter)))
}

func (c *caller) batchOf(r spatial.Ray) *spatial.Rays {
	return &spatial.Rays{
		From: []salvo.Vec{r.From}, To: []salvo.Vec{r.To}, Floor: []layers.Floor{c.floor()}, Radius: []float32{r.Radius},
		Height: []float32{r.Height}, Ignore: []spatial.Handle{r.Ignore}, During: []spatial.Window{r.During},
		Filters: choose(&c.tape, nil, []layers.Filter{c.filter()}), Filter: r.Filter,
		Links: r.Links, Sensors: r.Sensors, NoBodies: r.NoBodies,
	}
}
