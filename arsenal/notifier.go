package arsenal

import (
	"maps"
	"slices"
	"sync"

	"github.com/fsnotify/fsnotify"
)

// A watchList is the part of an [fsnotify.Watcher] that says what to watch.
type watchList interface {
	Add(folder string) error
	Remove(folder string) error
	WatchList() []string
	Close() error
}

// A notifier gathers the system's file events on goroutines that do nothing
// else. On Windows the goroutine that delivers events also answers Add, so a
// call of Add would never return if its caller were the one to take them.
type notifier struct {
	watchList
	ready    chan struct{} // signals that there is something to take
	draining sync.WaitGroup

	mu    sync.Mutex
	paths map[string]bool
	lost  bool // whether events may have been
}

func newNotifier(list watchList, events <-chan fsnotify.Event, errs <-chan error) *notifier {
	n := &notifier{watchList: list, ready: make(chan struct{}, 1), paths: map[string]bool{}}
	n.draining.Go(func() {
		for event := range events {
			n.record(func() { n.paths[event.Name] = true })
		}
	})
	n.draining.Go(func() {
		for range errs {
			n.record(func() { n.lost = true })
		}
	})
	return n
}

func (n *notifier) record(change func()) {
	n.mu.Lock()
	change()
	n.mu.Unlock()
	select {
	case n.ready <- struct{}{}:
	default: // a signal is waiting already
	}
}

// take returns the paths that have changed since the last call, and whether others may have.
func (n *notifier) take() (paths []string, lost bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	paths, lost = slices.Collect(maps.Keys(n.paths)), n.lost
	clear(n.paths)
	n.lost = false
	return paths, lost
}

func (n *notifier) close() error {
	err := n.Close()
	n.draining.Wait()
	return err
}
