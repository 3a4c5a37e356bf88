package ecs

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/salvo-sim/salvo/components"
)

// The limits on added components.
const (
	MaxComponents     = 128
	MaxComponentBytes = 4096
	maxNameBytes      = 256
)

// A Component is a column that was added to a store.
type Component[T any] struct {
	store  *Store
	column int // among those added
}

// Add adds a column of T, which is zero in existing rows. T must hold no
// pointers, strings, slices or maps: rows are moved and saved as plain bytes.
func Add[T any](s *Store, name string) (Component[T], error) {
	typ := reflect.TypeFor[T]()
	var err error
	switch {
	case name == "" || len(name) > maxNameBytes:
		err = fmt.Errorf("its name must have 1 to %d bytes", maxNameBytes)
	case s.added(name) != nil || slices.ContainsFunc(s.columns[:s.required], func(c column) bool { return c.name == name }):
		err = fmt.Errorf("there is a column of that name already")
	case len(s.columns)-s.builtIn == MaxComponents:
		err = fmt.Errorf("at most %d can be added", MaxComponents)
	case len(s.columns)-s.builtIn+reflect.TypeFor[components.Columns]().NumField() >= arche.MaskTotalBits:
		err = fmt.Errorf("arche was built for only %d components", arche.MaskTotalBits)
	case typ.Size() == 0 || typ.Size() > MaxComponentBytes:
		err = fmt.Errorf("%v takes %d bytes, not 1 to %d", typ, typ.Size(), MaxComponentBytes)
	default:
		_, err = layoutOf(typ)
	}
	if err != nil {
		return Component[T]{}, fmt.Errorf("add component %q: %w", name, err)
	}
	s.define(name, typ)
	s.rebuild()
	return Component[T]{s, len(s.columns) - 1 - s.builtIn}, nil
}

// Column returns the component's value in every row, without copying. It is
// valid until rows are next added or dropped.
func (c Component[T]) Column() []T {
	if c.store == nil {
		return nil
	}
	return unsafe.Slice((*T)(c.store.columns[c.store.builtIn+c.column].base), c.store.rows)
}

// A layout has a letter for each byte of a type, that says what kind of value
// it belongs to. Padding is a dot.
type layout string

func layoutOf(typ reflect.Type) (layout, error) {
	letters := []byte(strings.Repeat(".", int(typ.Size())))
	err := describe(letters, typ)
	return layout(letters), err
}

func describe(letters []byte, typ reflect.Type) error {
	var letter string
	switch kind := typ.Kind(); {
	case kind == reflect.Struct:
		for field := range typ.Fields() {
			if err := describe(letters[field.Offset:], field.Type); err != nil {
				return fmt.Errorf("field %s: %w", field.Name, err)
			}
		}
	case kind == reflect.Array:
		for i := 0; i < typ.Len() && typ.Size() > 0; i++ {
			if err := describe(letters[uintptr(i)*typ.Elem().Size():], typ.Elem()); err != nil {
				return err
			}
		}
	case kind == reflect.Bool:
		letter = "b"
	case kind >= reflect.Int && kind <= reflect.Uintptr:
		letter = "i"
	case kind >= reflect.Float32 && kind <= reflect.Complex128:
		letter = "f"
	default:
		return fmt.Errorf("%v holds a pointer", typ)
	}
	if letter != "" {
		copy(letters, strings.ToUpper(letter)+strings.Repeat(letter, int(typ.Size())-1))
	}
	return nil
}
