package pool

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
)

func TestEachTaskRunsOnceAndInOrder(t *testing.T) {
	p := New(4)
	for _, workers := range []int{1, 2, 9} {
		for _, tasks := range []int{0, 1, 500} {
			taken := make([][]int, p.Workers())
			p.Run(workers, tasks, func(worker, task int) { taken[worker] = append(taken[worker], task) })
			all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(taken...))))
			if len(all) != tasks || len(slices.Concat(taken...)) != tasks || slices.ContainsFunc(taken, func(t []int) bool { return !slices.IsSorted(t) }) {
				t.Errorf("%d workers took %v of %d tasks", workers, taken, tasks)
			}
		}
		p.Close() // and the next Run starts afresh
	}
}

func TestPanicOnAHelperReachesTheCaller(t *testing.T) {
	p := New(2)
	defer p.Close()
	for range 2 {
		var both sync.WaitGroup
		both.Add(2)
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, "jammed") || !strings.Contains(got, "on worker 1") {
					t.Errorf("recovered %q", got)
				}
			}()
			p.Run(2, 2, func(worker, _ int) {
				both.Done()
				if both.Wait(); worker == 1 {
					panic("jammed")
				}
			})
		}()
	}
}

func TestRunAllocatesNothing(t *testing.T) {
	p := New(3)
	defer p.Close()
	if n := testing.AllocsPerRun(50, func() { p.Run(3, 9, func(_, _ int) {}) }); n > 0 {
		t.Errorf("%g allocations", n)
	}
}
