package salvo

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/salvo-sim/salvo/components"
	"github.com/salvo-sim/salvo/ecs"
	"github.com/salvo-sim/salvo/internal/codec"
	"github.com/salvo-sim/salvo/systems"
)

// A snapshot is a world's state, in the form in which it is coded and checked.
type snapshot struct {
	tick       uint64
	fired      uint32
	spawned    int
	late       bool // a shot has been fired in the past since the last step
	registry   registry
	factories  []string // the names of their kinds
	rows       []components.Projectile
	touches    []systems.Touch
	explosions []systems.Explosion
	added      []ecs.Saved
	guns       guns
	space      []byte
}

// AppendSnapshot appends the whole state of the world to dst: its colliders and
// their history, projectiles, guns, arsenal and added components. Worlds in the
// same state give the same bytes, and every later release reads them.
func (w *World) AppendSnapshot(dst []byte) ([]byte, error) {
	if w.hooks.running {
		return dst, fmt.Errorf("snapshot: %w", errInHook)
	}
	space, err := w.space.MarshalBinary()
	if err != nil {
		return dst, err
	}
	w.previews.mu.Lock() // a preview may be bringing the surfaces up to date
	registry := w.registry
	w.previews.mu.Unlock()
	s := snapshot{
		tick: w.tick, fired: w.fired, spawned: w.hooks.spawned, late: w.past.due, registry: registry,
		rows: make([]components.Projectile, w.store.Len()), touches: w.touches, explosions: w.explosions,
		added: w.store.Save(), guns: w.guns, space: space,
	}
	for _, k := range w.hooks.kinds {
		s.factories = append(s.factories, k.name)
	}
	columns := w.Projectiles()
	for row := range s.rows {
		s.rows[row] = columns.Get(row)
	}
	c := codec.NewWriter(dst)
	s.code(c)
	return binary.LittleEndian.AppendUint32(c.Data(), crc32.ChecksumIEEE(c.Data()[len(dst):])), nil
}

// Restore puts the world back in the state of a snapshot, from which it goes on
// bit for bit. The IDs and handles of that time become valid again.
//
// Code is not saved: the world must have the same rate, and the game must have
// added at least the same components and factories. On an error nothing changes.
func (w *World) Restore(data []byte) error {
	s, err := w.readSnapshot(data)
	if err == nil {
		err = w.space.UnmarshalBinary(s.space) // last, since it takes effect
	}
	if err != nil {
		return fmt.Errorf("restore: %w", err)
	}
	w.tick, w.fired, w.touches, w.guns, w.live = s.tick, s.fired, s.touches, s.guns, 0
	w.registry = s.registry
	w.hooks.spawned = s.spawned
	w.hooks.link(&w.registry)
	w.past.due = s.late
	w.dropRows()
	w.explosions = s.explosions
	for row := range s.rows {
		w.wide = w.wide || w.registry.needsWideRow(&s.rows[row])
	}
	_, columns := w.extend(len(s.rows))
	for row := range s.rows {
		if columns.Set(row, &s.rows[row]); s.rows[row].Flight.Status&components.Gone == 0 {
			w.live++
		}
	}
	w.store.Load(s.added)
	notify(w.relay.Replaced)
	return nil
}

func (w *World) readSnapshot(data []byte) (*snapshot, error) {
	if w.hooks.running {
		return nil, errInHook
	}
	header := codec.NewReader(data[:min(len(data), len(snapshotMagic)+1)])
	header.Header(snapshotMagic, 1, snapshotVersion)
	if err := header.Finish(); err != nil {
		return nil, fmt.Errorf("not a snapshot that this release reads: %w", err)
	}
	body := data[:len(data)-crc32.Size]
	if crc32.ChecksumIEEE(body) != binary.LittleEndian.Uint32(data[len(body):]) {
		return nil, fmt.Errorf("the checksum of its %d bytes is wrong: the snapshot is cut short or damaged", len(data))
	}
	s := &snapshot{registry: registry{registered: w.registry.registered}}
	c := codec.NewReader(body)
	s.code(c)
	if err := c.Finish(); err != nil {
		return nil, err
	}
	if s.registry.rate != w.config.Rate {
		return nil, fmt.Errorf("the snapshot has %g ticks a second and the world %g", s.registry.rate, w.config.Rate)
	}
	if err := s.registry.revive(); err != nil {
		return nil, err
	}
	if err := errors.Join(s.checkRows(w.config.Capacity), s.checkExplosions(), s.guns.check(), w.store.Check(s.added, len(s.rows))); err != nil {
		return nil, err
	}
	return s, s.matchFactories(&w.hooks)
}

// matchFactories refuses a snapshot that needs a factory that the world lacks,
// and adds the kinds of those that have been registered since.
func (s *snapshot) matchFactories(h *hooks) error {
	for _, name := range s.factories {
		if !h.has(name) {
			return fmt.Errorf("kind %q had a factory, and has none in this world", name)
		}
	}
	if !slices.ContainsFunc(h.kinds, func(k kindHooks) bool { _, err := s.registry.offer(k.name); return err != nil }) {
		return nil
	}
	flights := make([]components.Flight, len(s.rows))
	for row := range s.rows {
		flights[row] = s.rows[row].Flight
	}
	var err error
	s.registry, err = s.registry.successor(s.registry.registered, s.registry.given, flights)
	return err
}

// revive checks a registry that has been read, and fills in what was not stored.
func (a *registry) revive() error {
	if err := a.whole.Validate(); err != nil {
		return err
	}
	for i, v := range a.versions {
		if v.Name == "" {
			continue
		}
		if err := v.validate(); err != nil {
			return fmt.Errorf("version %d of the kinds: %w", i, err)
		}
		a.versions[i] = newKindVersion(v.Kind, a.rate)
	}
	for i := range a.kinds {
		k := &a.kinds[i]
		if k.id = KindID(i); k.offered && !a.has(k.version) {
			return fmt.Errorf("kind %q has no values", k.name)
		}
	}
	a.index()
	return nil
}

func (a *registry) has(version uint16) bool {
	return int(version) < len(a.versions) && a.versions[version].tuning != nil
}

func (s *snapshot) checkRows(capacity int) error {
	next, live := components.NewID(s.tick, s.fired), 0
	for row := range s.rows {
		p := &s.rows[row]
		switch {
		case p.ID.Compare(next) >= 0 || row > 0 && p.ID.Compare(s.rows[row-1].ID) <= 0:
			return fmt.Errorf("projectile %v is out of order", p.ID)
		case int(p.Kind) >= len(s.registry.kinds) || !s.registry.has(p.Flight.Tuning):
			return fmt.Errorf("projectile %v is of no known kind", p.ID)
		case !(p.Flight.Carry.Len() <= 1):
			return fmt.Errorf("projectile %v has a carry of %v", p.ID, p.Flight.Carry)
		case p.Flight.Status&components.Ended != 0 && p.ID.Tick() != s.tick: // a late shot may have, before a hook's panic
			return fmt.Errorf("projectile %v has already ended", p.ID)
		case p.Flight.Status&components.Gone == 0:
			live++
		}
	}
	switch {
	case live > capacity:
		return fmt.Errorf("%w of %d, and the snapshot has %d projectiles", ErrFull, capacity, live)
	case s.spawned > len(s.rows):
		return fmt.Errorf("%d of %d projectiles have spawned", s.spawned, len(s.rows))
	case !slices.IsSortedFunc(s.touches, func(a, b systems.Touch) int { return a.ID.Compare(b.ID) }):
		return errors.New("the projectiles' touches are out of order")
	}
	return nil
}

func (s *snapshot) checkExplosions() error {
	for i := range s.explosions {
		if err := validateExplosion(&s.explosions[i]); err != nil {
			return fmt.Errorf("explosion %v: %w", s.explosions[i].Event.ID, err)
		}
	}
	return nil
}
