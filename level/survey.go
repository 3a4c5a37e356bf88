package level

import (
	"fmt"
	"iter"

	"github.com/salvo-sim/salvo/internal/load/tiled"
	"github.com/salvo-sim/salvo/layers"
)

// A survey is the first pass over a map. It judges every item and counts the
// outcome, so that a map too large is refused before its colliders exist.
type survey struct {
	judge
	m    *tiled.Map
	warn func(format string, args ...any)

	plans   []plan
	total   tally
	items   int
	solid   bool // whether anything is
	choices choices

	byDefault bool        // the default rules alone say what is taken
	leftovers []*leftover // of this layer
	skipped   []Skipped   // of those before it

	extentless int                     // solid items of this layer that have no shape
	stale      map[*tiled.Tileset]bool // tilesets found to lack a tile
}

// A plan holds the stamps of one layer's tiles and objects.
type plan struct {
	layer   *tiled.Layer
	path    string
	tiles   map[tiled.Cell]*stamp
	objects []*stamp
}

// A stamp is what an object or a tile leaves in the level, in pixels from its anchor.
type stamp struct {
	tally
	object *tiled.Object // nil in a tile layer
	offset tiled.Point
	pieces []piece

	skipped []skipCount // of its items that leave nothing

	spawn       tiled.Point
	spawnFloors layers.Mask
}

// A piece is one collider, or one for each segment of a polyline.
type piece struct {
	tiled.Figure
	Verdict
	reason      Rule
	name, class string
}

// convert turns a map into a level.
func convert(name string, m *tiled.Map, rules []rule, o Options) (*Level, error) {
	for i := range rules {
		if err := rules[i].findProperties(m.PropertyNames); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	s := survey{
		judge: judge{
			rules:  rules,
			used:   make([]bool, len(rules)),
			decide: o.Decide,
			names:  o.Layers,
			masks:  map[property]layers.Mask{},
		},
		m:         m,
		warn:      func(format string, args ...any) { o.Warn(name + ": " + fmt.Sprintf(format, args...)) },
		byDefault: onlyExcludes(o.Solid) && o.Decide == nil,
		stale:     map[*tiled.Tileset]bool{},
	}
	for _, key := range []string{"floor", "to_floor", "layers", "material"} {
		if m.NumberedEnums[key] {
			s.warn("property %s is an enum that is saved as a number, whose names only the project file has: save it as a string", key)
		}
	}
	if err := s.group(m.Layers, &scope{matched: make([]bool, len(rules))}); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if !s.solid {
		return nil, fmt.Errorf("%s: %w", name, s.choices.nothingSolid(o.Solid))
	}
	for i, r := range o.Solid {
		if !s.used[i] && rules[i].kind != byDefaults {
			s.warn("rule %s matches nothing", r)
		}
	}
	l, err := s.build(o.Scale)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if s.byDefault {
		s.warnIfSparse(l)
	}
	return l, nil
}

func (s *survey) group(group []tiled.Layer, outer *scope) error {
	for i := range group {
		l := &group[i]
		inner := outer.enter(l, s.rules)
		s.choices.layers.add(l.Name)
		s.choices.classes.add(l.Class)
		if err := s.layer(l, inner); err != nil {
			return err
		}
		if err := s.group(l.Layers, inner); err != nil {
			return err
		}
	}
	return nil
}

func (s *survey) layer(l *tiled.Layer, in *scope) (err error) {
	p := plan{layer: l, path: in.path, tiles: map[tiled.Cell]*stamp{}}
	for at, cell := range cells(l) {
		if st := p.tiles[cell]; st != nil {
			err = s.count(st)
		} else {
			p.tiles[cell], err = s.stamp(in.item(nil, new(s.m.Tile(cell))))
		}
		if err != nil {
			return p.errorAt(nil, at, err)
		}
	}
	s.extentless = 0
	p.objects = make([]*stamp, len(l.Objects))
	for i := range l.Objects {
		o := &l.Objects[i]
		if p.objects[i], err = s.stamp(in.item(o, o.Tile)); err != nil {
			return p.errorAt(o, square{}, err)
		}
	}
	if s.extentless > 0 {
		s.warn("layer %q: points and text cannot be solid: %d left out", in.path, s.extentless)
	}
	for _, doubt := range s.doubts {
		s.warn("layer %q: %s", in.path, doubt)
	}
	s.doubts = nil
	s.reportLeftovers(in)
	s.plans = append(s.plans, p)
	return nil
}

// count adds one use of a stamp to the total.
func (s *survey) count(st *stamp) error {
	for _, skipped := range st.skipped {
		skipped.among.count += skipped.items
	}
	s.total = s.total.plus(st.tally)
	return s.total.validate()
}

// stamp judges an object or a tile, and counts its first use.
func (s *survey) stamp(whole Item) (*stamp, error) {
	st := &stamp{object: whole.object, offset: whole.scope.offset}
	var frame tiled.Frame
	judged := 1
	if t := whole.tile; t != nil {
		frame = s.m.Frame(t, whole.object)
		st.offset = st.offset.Add(frame.Offset())
		judged = max(1, len(t.Shapes))
		if t.Missing && !s.stale[t.Tileset] {
			s.stale[t.Tileset] = true
			s.warn("layer %q: tileset %q has no tile %d", whole.Layer, t.Tileset.Name, t.ID)
		}
	}
	if s.items += judged; s.items > maxItems {
		return nil, fmt.Errorf("the map has more than %d objects, kinds of tile and collision shapes", maxItems)
	}
	for it := range whole.parts() {
		s.choices.add(&it)
		v, reason, err := s.verdict(&it)
		if err != nil {
			return nil, err
		}
		if v.Spawn && st.spawns == 0 {
			st.markSpawn(whole.figure(frame), v.Mask)
		}
		if v.collides() {
			s.addPiece(st, piece{it.figure(frame), v, reason, it.Name, it.Class})
		} else if !v.Spawn {
			s.skip(st, &it, reason)
		}
		if err := s.total.plus(st.tally).validate(); err != nil {
			return nil, err
		}
	}
	return st, s.count(st)
}

func (st *stamp) markSpawn(f tiled.Figure, floors layers.Mask) {
	st.spawn, st.spawnFloors = f.Centre(), floors
	st.points += len(f.Points)
	st.spawns = countFloors(floors)
}

func (s *survey) addPiece(st *stamp, p piece) {
	if p.Kind == tiled.Marker {
		if !p.Spawn {
			s.extentless++
		}
		return
	}
	st.pieces = append(st.pieces, p)
	st.tally = st.plus(tallyOf(p.colliders(), len(p.Points), p.Mask))
	s.solid = s.solid || p.Solid && !p.Link
}

func (p *piece) colliders() int {
	if p.Kind == tiled.Polyline {
		return len(p.Points) - 1
	}
	return 1
}

// A square is a place in a tile layer.
type square struct{ column, row int }

// cells yields the cells of a layer that hold a tile.
func cells(l *tiled.Layer) iter.Seq2[square, tiled.Cell] {
	return func(yield func(square, tiled.Cell) bool) {
		for _, c := range l.Chunks {
			for i, cell := range c.Cells {
				if !cell.Empty() && !yield(square{c.Column + i%c.Width, c.Row + i/c.Width}, cell) {
					return
				}
			}
		}
	}
}

// errorAt names the object or, if that is nil, the square where err arose.
func (p *plan) errorAt(o *tiled.Object, at square, err error) error {
	switch {
	case o == nil:
		return fmt.Errorf("layer %q, column %d, row %d: %w", p.path, at.column, at.row, err)
	case o.ID == 0: // maps had no ids before Tiled 0.11
		return fmt.Errorf("layer %q, object at (%g, %g): %w", p.path, o.Position.X, o.Position.Y, err)
	}
	return fmt.Errorf("layer %q, object %d: %w", p.path, o.ID, err)
}
