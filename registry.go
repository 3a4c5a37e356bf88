package salvo

import (
	"fmt"
	"math"
	"slices"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/internal/collision"
	"github.com/salvo-sim/salvo/internal/load/spell"
	"github.com/salvo-sim/salvo/spatial"
	"github.com/salvo-sim/salvo/systems"
)

// maxVersions bounds both the kinds that a world has ever known and the
// versions of them in flight.
const maxVersions = math.MaxUint16 + 1

// A registry is a world's arsenal, made ready to fire from.
type registry struct {
	rate       float64
	given      Arsenal // by the game
	registered Arsenal // with factories
	whole      Arsenal // those two over the built-in one

	kinds     []kindEntry           // by KindID
	byName    map[string]*kindEntry // in lower case, and as the arsenal spells it
	versions  []kindVersion         // by components.Flight.Tuning
	tunings   []*systems.Tuning     // likewise
	weapons   map[string]Weapon     // in lower case
	materials map[string]Material
	surfaces  surfaces

	hasFragments bool // some version has

	lastName string // fired, to spare most shots the map
	lastKind *kindEntry
}

type kindEntry struct {
	name    string
	id      KindID
	version uint16
	offered bool // it is in the current arsenal
}

// A kindVersion is a kind as it was at some time. It lasts while a projectile has it.
type kindVersion struct {
	Kind
	tuning *systems.Tuning
}

// SetArsenal replaces the world's arsenal with the built-in one, plus the kinds
// of its factories, plus a. Projectiles in flight keep the values that they
// were fired with; guns take the new ones. If a is invalid, nothing changes.
func (w *World) SetArsenal(a Arsenal) error { return w.rearm(w.registry.registered, a) }

func (w *World) rearm(registered, given Arsenal) error {
	if w.hooks.running {
		return fmt.Errorf("set the arsenal: %w", errInHook)
	}
	next, err := w.registry.successor(registered, given, w.Projectiles().Flight)
	if err != nil {
		return err
	}
	w.registry = next
	w.guns.refit(&w.registry)
	w.hooks.link(&w.registry)
	notify(w.relay.Rearmed)
	return nil
}

// successor returns the registry of another arsenal, while the given rounds are in flight.
func (a *registry) successor(registered, given Arsenal, flights []components.Flight) (registry, error) {
	next := registry{rate: a.rate, registered: registered, given: Arsenal{}.With(given), whole: Builtin().With(registered).With(given)}
	err := next.whole.Validate()
	if err == nil {
		err = next.succeed(a, flights)
	}
	if err == nil {
		next.index()
	}
	return next, err
}

// succeed gives the kinds of a.whole their IDs and versions, keeping every ID
// of old, and those of its versions that are in flight.
func (a *registry) succeed(old *registry, flights []components.Flight) error {
	a.kinds, a.versions = slices.Clone(old.kinds), make([]kindVersion, len(old.versions))
	for _, flight := range flights {
		a.versions[flight.Tuning] = old.versions[flight.Tuning]
	}
	for i := range a.kinds {
		a.kinds[i].offered = false
	}
	free := 0
	for _, k := range a.whole.Kinds {
		entry := kindEntry{name: k.Name, id: KindID(len(a.kinds)), offered: true}
		if was := old.entry(k.Name); was != nil {
			entry.id = was.id
		} else {
			a.kinds = append(a.kinds, entry)
		}
		for free < len(a.versions) && a.versions[free].tuning != nil {
			free++
		}
		if free == len(a.versions) {
			a.versions = append(a.versions, kindVersion{})
		}
		if len(a.kinds) > int(components.NoKind) || len(a.versions) > maxVersions {
			return fmt.Errorf("a world can know at most %d kinds, and %d versions of them in flight", components.NoKind, maxVersions)
		}
		entry.version = uint16(free)
		a.versions[free], a.kinds[entry.id] = newKindVersion(k, a.rate), entry
	}
	return nil
}

func newKindVersion(k Kind, rate float64) kindVersion {
	spec := systems.Spec{
		Radius: k.Radius, Drag: k.Drag, BC: k.BC, Acceleration: k.Acceleration, RestSpeed: k.RestSpeed,
		Falloff: k.Falloff, FalloffStart: k.FalloffStart, FalloffEnd: k.FalloffEnd,
		DamageLoss: k.DamageLoss, SpeedLoss: k.SpeedLoss, Restitution: k.Restitution, RicochetAngle: k.RicochetAngle,
		Gravity: k.Gravity, Rehit: k.Rehit, Penetration: k.Penetration,
		NoWalls: k.Hits.classes()&collision.Wall == 0, NoBodies: k.Hits.classes()&collision.Body == 0,
		Fused: k.Fuse > 0, Sticky: k.Sticky, Fragments: k.Fragments > 0,
		BlastRadius: k.BlastRadius, BlastInner: k.BlastInner, BlastDamage: k.BlastDamage,
	}
	for _, p := range k.DragCurve {
		spec.Mach, spec.Cd = append(spec.Mach, p.Mach), append(spec.Cd, p.Cd)
	}
	return kindVersion{Kind: k, tuning: systems.NewTuning(spec, 1/rate)}
}

// index fills in what is derived from the other fields.
func (a *registry) index() {
	a.byName, a.weapons, a.materials = map[string]*kindEntry{}, map[string]Weapon{}, map[string]Material{}
	for i := range a.kinds {
		k := &a.kinds[i]
		a.byName[k.name], a.byName[foldName(k.name)] = k, k
	}
	for _, weapon := range a.whole.Weapons {
		a.weapons[foldName(weapon.Name)] = weapon
	}
	for _, m := range a.whole.Materials {
		a.materials[foldName(m.Name)] = m
	}
	a.tunings = make([]*systems.Tuning, len(a.versions))
	for i, v := range a.versions {
		a.tunings[i] = v.tuning
		a.hasFragments = a.hasFragments || v.Fragments > 0
	}
}

func (a *registry) entry(name string) *kindEntry {
	if k := a.byName[name]; k != nil {
		return k
	}
	return a.byName[foldName(name)]
}

// offer returns a kind that can be fired.
func (a *registry) offer(name string) (*kindEntry, error) {
	if k := a.entry(name); k != nil && k.offered {
		return k, nil
	}
	return nil, unknown("kind", name, a.whole.Kinds)
}

// recall is like offer, but remembers its answer.
func (a *registry) recall(name string) (k *kindEntry, err error) {
	if name == a.lastName && a.lastKind != nil {
		return a.lastKind, nil
	}
	k, err = a.offer(name)
	a.lastName, a.lastKind = name, k
	return k, err
}

func unknown[E arsenalEntry](what, name string, entries []E) error {
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = e.entryName()
	}
	nearest, _ := spell.Nearest(name, names)
	return fmt.Errorf("unknown %s %q: the nearest is %q", what, name, nearest)
}

// Arsenal returns a copy of the whole arsenal that the world fires from.
func (w *World) Arsenal() Arsenal { return w.registry.whole.With(Arsenal{}) }

// KindID returns the ID of a kind that is, or ever was, in the world's arsenal.
func (w *World) KindID(name string) (KindID, error) {
	if k := w.registry.entry(name); k != nil {
		return k.id, nil
	}
	return 0, unknown("kind", name, w.registry.whole.Kinds)
}

// KindName returns the name that an ID stands for, or "" if none.
func (w *World) KindName(id KindID) string {
	if int(id) >= len(w.registry.kinds) {
		return ""
	}
	return w.registry.kinds[id].name
}

// surfaces is the arsenal's materials in the order of a space's.
type surfaces struct {
	names []string
	list  []systems.Surface
}

// update returns s, or a new one if the space's materials have changed.
// One that the arsenal does not list gets the defaults.
func (s surfaces) update(space *spatial.Space, materials map[string]Material) surfaces {
	current := len(s.names) == space.NumMaterials()
	for id := 0; current && id < len(s.names); id++ {
		current = s.names[id] == space.MaterialName(spatial.MaterialID(id))
	}
	if current {
		return s
	}
	s = surfaces{}
	for id := range space.NumMaterials() {
		name := space.MaterialName(spatial.MaterialID(id))
		m, ok := materials[foldName(name)]
		if !ok {
			m = NewMaterial(name)
		}
		s.names = append(s.names, name)
		s.list = append(s.list, systems.Surface{
			Cost: m.Cost, CostPerMetre: m.CostPerMetre, Bounce: m.Bounce, Reflect: m.Reflect,
			Drag: m.Drag, DamageScale: m.DamageScale,
		})
	}
	return s
}
