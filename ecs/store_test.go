package ecs

import (
	"testing"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"
)

// That a table's components lie end to end is not part of arche's documented API.
func TestColumnsAreArchesPagesInOrder(t *testing.T) {
	s := NewStore()
	s.Extend(100)
	if _, err := Add[[3]byte](s, "odd"); err != nil {
		t.Fatal(err)
	}
	s.Extend(5000)
	pages := 0
	for query := s.world.Query(arche.All()); query.Next(); pages++ {
		for _, c := range s.columns {
			if query.Get(c.id) != unsafe.Add(c.base, uintptr(pages*pageRows)*c.size) {
				t.Errorf("page %d of %s is not where its column has it", pages, c.name)
			}
		}
	}
	if pages*pageRows != s.capacity || s.capacity < s.Len() {
		t.Errorf("%d pages for a capacity of %d and %d rows", pages, s.capacity, s.Len())
	}
}
