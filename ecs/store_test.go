package ecs

import (
	"fmt"
	"runtime"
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

func TestColumnsAddedLateKeepTheRowsAndNoMoreMemory(t *testing.T) {
	const rows = 20_000
	addColumns := func(s *Store) {
		for i := range 16 {
			if _, err := Add[uint64](s, fmt.Sprint("column", i)); err != nil {
				t.Fatal(err)
			}
		}
		s.Widen()
	}
	addRows := func(s *Store) {
		_, columns := s.Extend(rows)
		columns.User[rows-1] = 7
	}
	held := func(first, second func(*Store)) int64 {
		before := liveHeap()
		s := NewStore()
		first(s)
		second(s)
		after := liveHeap()
		if user := s.Columns().User[rows-1]; user != 7 {
			t.Errorf("the last row's user is %d", user)
		}
		return after - before
	}
	if early, late := held(addColumns, addRows), held(addRows, addColumns); late > early+early/10 {
		t.Errorf("columns added late hold %d bytes, and those added first %d", late, early)
	}
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// With the build tag "tiny", arche's own limit comes before MaxComponents.
func TestOneComponentTooManyIsAnError(t *testing.T) {
	s := NewStore()
	added := 0
	for ; added <= MaxComponents; added++ {
		if _, err := Add[byte](s, fmt.Sprint("column", added)); err != nil {
			break
		}
	}
	s.Widen()
	if want := min(MaxComponents, arche.MaskTotalBits-s.builtIn); added != want {
		t.Errorf("%d were added, not %d", added, want)
	}
}
