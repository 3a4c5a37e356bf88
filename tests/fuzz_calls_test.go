package tests

import (
	"errors"
	"maps"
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
	return slices.Concat(flightCalls(), gunCalls(), setupCalls(), editCalls(), queryCalls())
}

func (c *caller) handle() spatial.Handle {
	h := choose(&c.tape, c.handles...)
	return rarely(&c.tape, h, 0, h+1<<32, h&math.MaxUint32, h|1<<31, math.MaxUint64)
}

func (c *caller) gun() salvo.Gun {
	g := choose(&c.tape, c.guns...)
	return rarely(&c.tape, g, 0, g+1<<32, g|1<<31, math.MaxUint64)
}

func (c *caller) shot() salvo.Shot {
	s := salvo.Shot{Kind: c.kindName(), From: c.vec(), Dir: c.vec(), Floor: c.floor(), Muzzle: c.offset(0.25), Velocity: c.offset(1)}
	s.Delay = c.amount(0, 0, 0, 0.5, 2.25, -0.25, -float32(c.Space().History()), -float32(c.Space().History())/3)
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
	}
	return col
}

func (c *caller) ray() spatial.Ray {
	return spatial.Ray{
		From: c.vec(), To: c.vec(), Radius: c.amount(0, 0, 0.3), Filter: c.filter(), Ignore: c.handle(),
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
			Ignore: rarely(&c.tape, 0, layers.Movement, layers.Projectile), Height: c.amount(0, 0, 1), Climb: c.amount(0, 0, -1, 3),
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
			factory := salvo.Factory{Spawn: hook(), Steer: hook(), Impact: hook()}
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
			return c.install(func() error { c.SetServerRelay(salvo.Relay{}); return nil })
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
				c.saved, c.savedAloft = data, maps.Clone(c.aloft)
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
				c.aloft = maps.Clone(c.savedAloft)
			}
			return err
		}},
		{"Reset Close", 1, func(c *caller) error {
			if c.Close(); !c.oneIn(3) {
				return nil
			}
			err := c.Reset()
			if err == nil {
				clear(c.aloft)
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
	hit, err := s.Cast(r)
	batch := spatial.Rays{
		From: []salvo.Vec{r.From}, To: []salvo.Vec{r.To}, Floor: []layers.Floor{c.floor()}, Radius: []float32{r.Radius},
		Ignore: []spatial.Handle{r.Ignore}, During: []spatial.Window{r.During}, Filter: r.Filter, Links: r.Links, NoBodies: r.NoBodies,
	}
	return errors.Join(c.noted(hit, err), c.noted(s.AppendHits(nil, r)), c.noted(s.AppendCrossings(nil, r)), c.noted(s.Slide(r)),
		c.noted(s.Visible(r.From, r.To, r.Filter)), c.noted(c.caster.AppendFirstHits(nil, s, &batch)))
}
