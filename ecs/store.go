// Package ecs stores projectiles as struct-of-arrays columns whose rows stay
// dense and in order: [Store.Keep] closes the gaps once a tick.
//
// A game needs none of it: salvo.World holds a [Store], and salvo.AddComponent
// adds to that. A row out of range is the caller's mistake, and may panic.
//
// What api/v1.txt lists of this package keeps working. The rest is exported for
// Salvo's other packages, and may change in any release.
package ecs

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/salvo-sim/salvo/components"
)

// Removing an arche entity costs as much as several rays, and keeping one as
// much memory as a third of a projectile. So an entity here is a page of rows,
// made once and pooled, and each of its components an array. All pages are in
// one table, where a component's arrays lie end to end and form a column.
const pageRows = 64

// A Store holds rows of the built-in components and of any that are added.
// Make one with [NewStore].
type Store struct {
	world    arche.World
	columns  []column
	builtIn  int                // how many of columns, from the first, are those of components.Columns
	required int                // and how many of those it has always
	whole    components.Columns // every row, in use or not
	rows     int
	capacity int
}

type column struct {
	name string
	typ  reflect.Type
	size uintptr
	page reflect.Type // of its component
	id   arche.ID
	base unsafe.Pointer // row 0
}

// NewStore returns an empty store.
func NewStore() *Store {
	s := &Store{capacity: pageRows}
	for field := range reflect.TypeFor[components.Columns]().Fields() {
		if field.Name == firstOptional {
			break
		}
		s.define(field.Name, field.Type.Elem())
	}
	s.builtIn, s.required = len(s.columns), len(s.columns)
	s.rebuild()
	return s
}

// firstOptional is the first of the fields of components.Columns that may be nil.
const firstOptional = "Ignore"

// Widen adds the built-in columns that may be nil, unless the store has them.
// They are zero in existing rows.
func (s *Store) Widen() {
	if s.whole.Height != nil {
		return
	}
	fields := reflect.TypeFor[components.Columns]()
	for ; s.builtIn < fields.NumField(); s.builtIn++ {
		field := fields.Field(s.builtIn)
		s.define(field.Name, field.Type.Elem())
		last := len(s.columns) - 1
		s.columns = slices.Insert(s.columns[:last], s.builtIn, s.columns[last])
	}
	s.rebuild()
}

// define appends a column, which has no memory until [Store.rebuild]. Its page's
// type is wrapped in a struct of its own, because arche tells components apart by type.
func (s *Store) define(name string, typ reflect.Type) {
	page := reflect.StructOf([]reflect.StructField{{Name: fmt.Sprint("Column", len(s.columns)), Type: reflect.ArrayOf(pageRows, typ)}})
	s.columns = append(s.columns, column{name: name, typ: typ, size: typ.Size(), page: page})
}

// rebuild moves the rows to a new arche world that has every column. Adding a
// component to the old one would leave its former table allocated for good.
func (s *Store) rebuild() {
	old := slices.Clone(s.columns)
	s.world = arche.NewWorld(1)
	for i := range s.columns {
		s.columns[i].id = arche.TypeID(&s.world, s.columns[i].page)
	}
	s.addPages(s.capacity / pageRows)
	for i := range old {
		if old[i].base != nil {
			copy(s.columns[i].bytes(0, s.rows), old[i].bytes(0, s.rows))
		}
	}
}

func (s *Store) grow(rows int) {
	before := s.capacity
	for s.capacity < rows {
		s.capacity *= 2 // as arche's table does, so that none of it is wasted
	}
	s.addPages((s.capacity - before) / pageRows)
}

func (s *Store) addPages(n int) {
	ids := make([]arche.ID, len(s.columns))
	for i, c := range s.columns {
		ids[i] = c.id
	}
	s.world.Batch().New(n, ids...)
	s.locate()
}

// locate finds the columns again after arche has moved them.
func (s *Store) locate() {
	query := s.world.Query(arche.All())
	query.Next()
	for i := range s.columns {
		s.columns[i].base = query.Get(s.columns[i].id)
	}
	query.Close()
	whole := reflect.ValueOf(&s.whole).Elem()
	for i, c := range s.columns[:s.builtIn] {
		whole.Field(i).Set(reflect.SliceAt(c.typ, c.base, s.capacity))
	}
}

// Len returns the number of rows.
func (s *Store) Len() int { return s.rows }

// Columns returns the built-in columns, without copying them. They are valid
// until rows are next added or dropped.
func (s *Store) Columns() components.Columns { return s.whole.Slice(0, s.rows) }

// Extend adds n rows, and returns the first of them and columns that hold them
// all. The caller must write every built-in component; added ones are zero.
func (s *Store) Extend(n int) (first int, columns *components.Columns) {
	if s.rows+n > s.capacity || len(s.columns) > s.builtIn {
		s.prepare(n)
	}
	s.rows += n
	return s.rows - n, &s.whole
}

func (s *Store) prepare(n int) {
	if s.rows+n > s.capacity {
		s.grow(s.rows + n)
	}
	for i := s.builtIn; i < len(s.columns); i++ {
		clear(s.columns[i].bytes(s.rows, s.rows+n))
	}
}

// Truncate drops all but the first n rows.
func (s *Store) Truncate(n int) { s.rows = min(s.rows, n) }

func (c *column) bytes(lo, hi int) []byte {
	return unsafe.Slice((*byte)(c.base), uintptr(hi)*c.size)[uintptr(lo)*c.size:]
}
