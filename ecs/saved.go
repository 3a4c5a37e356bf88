package ecs

import (
	"fmt"
	"slices"
)

// A Saved is a copy of an added column.
//
// Deprecated: It is a detail of salvo.World. Use salvo.World.AppendSnapshot.
type Saved struct {
	Name   string
	Layout string // changes if the component's fields do
	Data   []byte // little-endian, with zeros for padding
}

// Save returns a copy of each added column.
//
// Deprecated: It is a detail of salvo.World. Use salvo.World.AppendSnapshot.
func (s *Store) Save() []Saved {
	var saved []Saved
	for _, c := range s.columns[s.builtIn:] {
		letters, _ := layoutOf(c.typ) // Add has checked it
		data := slices.Clone(c.bytes(0, s.rows))
		for offset, letter := range []byte(letters) {
			for i := offset; letter == '.' && i < len(data); i += len(letters) {
				data[i] = 0
			}
		}
		saved = append(saved, Saved{c.name, string(letters), data})
	}
	return saved
}

// Check reports why saved columns of the given length cannot be loaded, if so.
//
// Deprecated: It is a detail of salvo.World. Use salvo.World.Restore.
func (s *Store) Check(saved []Saved, rows int) error {
	for _, from := range saved {
		c := s.added(from.Name)
		if c == nil {
			return fmt.Errorf("component %q has not been added", from.Name)
		}
		if letters, _ := layoutOf(c.typ); string(letters) != from.Layout {
			return fmt.Errorf("component %q was saved with other fields than %v has", from.Name, c.typ)
		}
		if len(from.Data) != rows*int(c.size) {
			return fmt.Errorf("component %q has %d bytes, not %d rows of %d", from.Name, len(from.Data), rows, c.size)
		}
		for i, b := range from.Data {
			if b > 1 && from.Layout[i%len(from.Layout)] == 'B' {
				return fmt.Errorf("component %q has a bool of %d", from.Name, b)
			}
		}
	}
	return nil
}

// Load overwrites added columns with saved ones that have passed [Store.Check].
//
// Deprecated: It is a detail of salvo.World. Use salvo.World.Restore.
func (s *Store) Load(saved []Saved) {
	for _, from := range saved {
		copy(s.added(from.Name).bytes(0, s.rows), from.Data)
	}
}

func (s *Store) added(name string) *column {
	for i := s.builtIn; i < len(s.columns); i++ {
		if s.columns[i].name == name {
			return &s.columns[i]
		}
	}
	return nil
}
