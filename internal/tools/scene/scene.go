// Package scene is the load that the commands and benchmarks put on a world:
// a level, and shooters who walk about in it and fire. The same Config gives
// the same events with every kernel, worker count and architecture.
package scene

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"runtime/pprof"
	"strings"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/level"
)

// A Config describes a scene.
type Config struct {
	World    salvo.Config
	Level    *level.Level // nil for [Config.Building]
	Shooters int
	Weapon   string // empty to hand out every weapon of the arsenal in turn
	// Live, unless zero, has the shooters ignore their rate of fire and top
	// the world up to this many projectiles before each tick. Each kind
	// keeps its share of them, and those that leave the level are removed.
	Live int
	Seed uint64
	// Metre is the length of a metre in the level's units, by which shooters
	// are sized and paced. Zero means 1.
	Metre float32
	// Skirmish puts the shooters in two teams, has them crouch and lob grenades too, and
	// gives the generated building low cover, sensors and doors that swing.
	Skirmish bool
}

// Building returns the level that is generated for c.
func (c *Config) Building() *level.Level {
	if c.Skirmish {
		return skirmishBuilding(c.Seed)
	}
	return Building(c.Seed)
}

// A Scene is a world with its shooters, and the count of what they have done.
type Scene struct {
	World    *salvo.World
	Level    *level.Level
	Shooters []Shooter
	Tally

	// The first Remote shooters leave their guns alone, for Stepper to fire.
	// That steps the world in the scene's place, and says how many it fired.
	Remote  int
	Stepper func() (events []salvo.Event, fired int)

	cast     *cast
	load     *load // nil if the shooters work their guns
	reader   *reader
	skirmish *skirmish // nil for none
	labels   [phases]context.Context
}

// New returns a scene at tick 0.
func New(c Config) (*Scene, error) {
	if c.Live > 0 && c.Shooters == 0 {
		return nil, fmt.Errorf("%d live projectiles need at least one shooter", c.Live)
	}
	s := &Scene{Level: c.Level}
	if s.Level == nil {
		s.Level = c.Building()
	}
	if c.Skirmish {
		c.World.Arsenal = skirmishArsenal().With(c.World.Arsenal)
	}
	if c.World.Profile != nil {
		for p, name := range [phases]string{"walk", "fire", "step", "read"} {
			s.labels[p] = pprof.WithLabels(c.World.Profile, pprof.Labels("system", name))
		}
		c.World.Profile = s.labels[stepping]
	}
	c.World.Capacity = cmp.Or(c.World.Capacity, c.Live)
	var err error
	if s.World, err = salvo.New(c.World); err != nil {
		return nil, err
	}
	s.reader = newReader(s.World.Config().Workers)
	handles, err := s.World.Space().AddAll(s.Level.Colliders)
	if err != nil {
		return nil, err
	}
	if c.Skirmish {
		s.skirmish = newSkirmish(s.Level, handles, cmp.Or(c.Metre, 1))
	}
	if err := s.populate(c); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Scene) populate(c Config) error {
	g := ground{space: s.World.Space(), rng: rand.New(rand.NewPCG(c.Seed, 1)), metre: cmp.Or(c.Metre, 1)}
	places, err := g.places(s.Level, c.Shooters)
	if err != nil {
		return err
	}
	for _, place := range places {
		s.Shooters = append(s.Shooters, newShooter(&g, place, float32(s.World.Rate())))
	}
	if s.cast, err = newCast(s.World); err != nil {
		return err
	}
	var lastID uint32
	for i := range s.Level.Colliders {
		lastID = max(lastID, s.Level.Colliders[i].ID)
	}
	// Places take the floors in turn, so weapons are dealt in a shuffled order:
	// otherwise a floor might have only one of them.
	weapons, deal := s.World.Arsenal().Weapons, g.rng.Perm(len(s.Shooters))
	for i := range s.Shooters {
		sh := &s.Shooters[i]
		sh.User = uint64(i + 1)
		if c.Skirmish {
			sh.Ignore = firstTeam << (deal[i] / len(weapons) % 2) // so that each team has every weapon
		}
		if err := sh.embody(s.cast, g.metre, lastID+uint32(sh.User)); err != nil {
			return fmt.Errorf("shooter at %v: %w", sh.From, err)
		}
		if sh.Gun, err = s.World.AddGun(cmp.Or(strings.TrimSpace(c.Weapon), weapons[deal[i]%len(weapons)].Name), g.rng.Uint64()); err != nil {
			return err
		}
	}
	if err := s.cast.enter(s.Shooters); err != nil {
		return err
	}
	if c.Live > 0 {
		s.load = newLoad(s, c, g.metre)
	}
	return s.readWeapons()
}

// Close stops the goroutines of the scene and its world.
func (s *Scene) Close() {
	s.World.Close()
	s.reader.pool.Close()
}

// SetArsenal replaces the world's arsenal, between ticks.
func (s *Scene) SetArsenal(a salvo.Arsenal) error {
	if s.skirmish != nil {
		a = skirmishArsenal().With(a)
	}
	if err := s.World.SetArsenal(a); err != nil {
		return err
	}
	return s.readWeapons()
}

// readWeapons notes what each gun is now. A shooter whose kind of projectile
// has left the arsenal is left with none.
func (s *Scene) readWeapons() error {
	kinds := s.World.Arsenal().Kinds
	for i := range s.Shooters {
		sh := &s.Shooters[i]
		state, err := s.World.GunState(sh.Gun)
		if err != nil {
			return err
		}
		sh.Weapon, sh.kind = state.Weapon, ""
		for _, k := range kinds {
			if strings.EqualFold(k.Name, sh.Weapon.Projectile) {
				sh.kind, sh.lobs = k.Name, k.Gravity > 0
			}
		}
	}
	if s.load != nil {
		return s.load.enlist(s.World, s.Shooters)
	}
	return nil
}

// Tick runs one whole tick: [Scene.Walk], [Scene.Fire] and [Scene.Step].
func (s *Scene) Tick() ([]salvo.Event, error) {
	if err := s.Walk(); err != nil {
		return nil, err
	}
	if err := s.Fire(); err != nil {
		return nil, err
	}
	return s.Step(), nil
}

// Walk moves and turns the shooters.
func (s *Scene) Walk() error {
	s.enter(walking)
	if s.skirmish != nil {
		if err := s.skirmish.play(s.World, s.Shooters); err != nil {
			return err
		}
	}
	return s.cast.walk(s.Shooters, float32(s.World.Rate()))
}

// Fire has the shooters work their guns, or top the world up.
func (s *Scene) Fire() error {
	s.enter(firing)
	if s.load != nil {
		fired, err := s.load.topUp(s.World)
		s.Shots += uint64(fired)
		return err
	}
	for i := s.Remote; i < len(s.Shooters); i++ {
		if err := s.Shooters[i].shoot(s.World); err != nil {
			return err
		}
	}
	return nil
}

// Step steps the world, and counts and hashes the events that it returns.
func (s *Scene) Step() []salvo.Event {
	s.enter(stepping)
	flown := s.World.Len()
	var events []salvo.Event
	if s.Stepper == nil {
		events = s.World.Step()
	} else {
		var fired int
		events, fired = s.Stepper()
		flown, s.Shots = flown+fired, s.Shots+uint64(fired)
	}

	s.enter(reading)
	discharges := s.World.Discharges()
	for i := range discharges {
		pellets := max(discharges[i].Pellets, 1)
		flown += pellets
		s.Shots += uint64(pellets)
	}
	s.Live, s.PeakLive = flown, max(s.PeakLive, flown)
	s.Steps += uint64(flown)
	s.reader.read(&s.Tally, events)
	return events
}

type phase int

const (
	walking phase = iota
	firing
	stepping
	reading
	phases
)

func (s *Scene) enter(p phase) {
	if s.labels[p] != nil {
		pprof.SetGoroutineLabels(s.labels[p])
	}
}
