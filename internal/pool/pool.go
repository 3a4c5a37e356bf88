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
	wake    chan int // a worker's number, for whichever goroutine is free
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

// Run calls task for each number below tasks, on workers numbered below the given
// count, and returns when all are done. Each worker takes its tasks in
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
	for helper := range helpers {
		c.wake <- helper + 1
	}
	c.work(0)
	c.busy.Wait()
	c.task = nil
	if failure := c.failure.Swap(nil); failure != nil {
		panic(*failure)
	}
}

func (p *Pool) start() {
	c := &crew{wake: make(chan int, p.workers)}
	for range p.workers - 1 {
		c.alive.Go(func() {
			for worker := range c.wake {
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
