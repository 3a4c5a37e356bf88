// Package pool runs numbered tasks on persistent goroutines, without allocating.
package pool

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// A Pool has a fixed number of workers. The caller of [Pool.Run] is worker 0;
// the others start when first needed, and stop at [Pool.Close] or when the
// pool becomes garbage.
type Pool struct {
	workers int
	crew    *crew
	cleanup runtime.Cleanup
}

// A crew is all that the goroutines can reach, so they do not keep the Pool alive.
type crew struct {
	wake    chan struct{}
	busy    sync.WaitGroup
	alive   sync.WaitGroup
	task    func(worker, task int)
	tasks   int64
	next    atomic.Int64
	failure atomic.Pointer[string]
}

// New returns a pool of at least one worker.
func New(workers int) *Pool { return &Pool{workers: max(workers, 1)} }

// Workers returns the number of workers.
func (p *Pool) Workers() int { return p.workers }

// Run calls task for each number below tasks, on at most the given number of
// workers, and returns when all are done. Each worker takes its tasks in
// rising order. A panic in any of them reaches the caller.
func (p *Pool) Run(workers, tasks int, task func(worker, task int)) {
	helpers := min(workers, p.workers, tasks) - 1
	if helpers <= 0 {
		for i := range tasks {
			task(0, i)
		}
		return
	}
	if p.crew == nil {
		p.start()
	}
	c := p.crew
	c.task, c.tasks = task, int64(tasks)
	c.next.Store(0)
	c.busy.Add(helpers + 1)
	for range helpers {
		c.wake <- struct{}{}
	}
	c.work(0)
	c.busy.Wait()
	c.task = nil
	if failure := c.failure.Swap(nil); failure != nil {
		panic(*failure)
	}
}

func (p *Pool) start() {
	c := &crew{wake: make(chan struct{}, p.workers)}
	for worker := 1; worker < p.workers; worker++ {
		c.alive.Go(func() {
			for range c.wake {
				c.work(worker)
			}
		})
	}
	p.crew, p.cleanup = c, runtime.AddCleanup(p, func(c *crew) { close(c.wake) }, c)
}

func (c *crew) work(worker int) {
	defer func() {
		if r := recover(); r != nil {
			failure := fmt.Sprintf("%v\n\non worker %d:\n%s", r, worker, debug.Stack())
			c.failure.CompareAndSwap(nil, &failure)
		}
		c.busy.Done()
	}()
	for i := c.next.Add(1) - 1; i < c.tasks; i = c.next.Add(1) - 1 {
		c.task(worker, int(i))
	}
}

// Close stops the goroutines and waits for them. A later Run starts new ones.
func (p *Pool) Close() {
	if p.crew != nil {
		p.cleanup.Stop()
		close(p.crew.wake)
		p.crew.alive.Wait()
		p.crew = nil
	}
}
