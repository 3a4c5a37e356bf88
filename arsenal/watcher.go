package arsenal

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/load/storage"
)

// settle is how long the files must be left alone before they are read, since
// one save is often several writes and renames.
const settle = 150 * time.Millisecond

// A Watcher loads an arsenal again, in the background, whenever one of its
// tables or drag curves is saved, added or removed. Its methods may be called
// from any goroutine.
type Watcher struct {
	path    string
	options Options
	notify  *notifier
	close   func() error

	// Only the goroutine that loads uses these.
	needed  []string // the paths that the last load depended on
	refused bool     // whether the last load failed

	mu     sync.Mutex
	newest Catalog // which only the goroutine that loads writes
	news   news
}

// news is what has happened since the last poll.
type news struct {
	changed  bool
	warnings []string
	refusal  error
}

// Watch loads the arsenal at path as [Load] does, and then watches it until
// [Watcher.Close]. It calls o.Warn only from within Watch and [Watcher.Poll].
func Watch(path string, o Options) (*Watcher, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	system, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("cannot watch %s: %w", path, err)
	}
	return watchWith(newNotifier(system, system.Events, system.Errors), path, o)
}

func watchWith(notify *notifier, path string, o Options) (*Watcher, error) {
	o.Extras = slices.Clone(o.Extras)
	w := &Watcher{path: path, options: o, notify: notify}
	w.reload()
	if _, err := w.Poll(); err != nil {
		return nil, errors.Join(err, notify.close())
	}
	stop := make(chan struct{})
	var loading sync.WaitGroup
	loading.Go(func() { w.run(stop) })
	w.close = sync.OnceValue(func() error {
		close(stop)
		loading.Wait() // first, since a load calls on the notifier
		return notify.close()
	})
	return w, nil
}

// Arsenal returns a copy of the newest good arsenal.
func (w *Watcher) Arsenal() salvo.Arsenal { return w.Catalog().Arsenal }

// Catalog returns a copy of the newest good arsenal, with the extra columns of the same save.
func (w *Watcher) Catalog() Catalog {
	w.mu.Lock()
	defer w.mu.Unlock()
	c := w.newest
	c.Arsenal = salvo.Arsenal{}.With(c.Arsenal)
	return c
}

// Poll reports whether [Watcher.Catalog] has something new since the last call
// and, once, why the latest save was refused. A good save and then a bad one
// give both; mending a refused save counts as new. Poll never waits for a load,
// and allocates nothing, so call it every tick.
func (w *Watcher) Poll() (changed bool, refusal error) {
	w.mu.Lock()
	n := w.news
	w.news = news{}
	w.mu.Unlock()
	if w.options.Warn != nil {
		for _, warning := range n.warnings {
			w.options.Warn(warning)
		}
	}
	return n.changed, n.refusal
}

// Close stops watching, and waits for any load under way.
func (w *Watcher) Close() error { return w.close() }

func (w *Watcher) run(stop <-chan struct{}) {
	var settled <-chan time.Time
	for {
		select {
		case <-stop:
			return
		case <-w.notify.ready:
			paths, lost := w.notify.take()
			if lost || slices.ContainsFunc(paths, w.concerns) {
				settled = time.After(settle)
			}
		case <-settled:
			w.reload()
		}
	}
}

// concerns reports whether a change at path could change the arsenal. It
// ignores letter case, as some file systems do.
func (w *Watcher) concerns(path string) bool {
	if tableOf(path) != "" {
		return true // it may be a new table
	}
	const separator = string(filepath.Separator)
	prefix := strings.ToLower(path) + separator
	return slices.ContainsFunc(w.needed, func(needed string) bool {
		return strings.HasPrefix(strings.ToLower(needed)+separator, prefix)
	})
}

func (w *Watcher) reload() {
	c, warnings, err := w.load()
	changed := err == nil && (w.refused || !c.equal(w.newest))
	w.refused = err != nil

	w.mu.Lock()
	defer w.mu.Unlock()
	if err == nil {
		w.newest = c
	}
	w.news = news{changed: changed || w.news.changed, warnings: warnings, refusal: err}
}

// load reads the arsenal with all its files already watched, so that no save
// goes unseen. Only a reading tells which files those are, so it may take two.
func (w *Watcher) load() (c Catalog, warnings []string, err error) {
	for {
		watched := w.folders()
		if err := w.watchOnly(watched); err != nil {
			return Catalog{}, nil, err
		}
		warnings = nil
		o := w.options
		o.Warn = func(warning string) { warnings = append(warnings, warning) }
		l := newLoader(storage.Disk(), o)
		c, err = l.load(w.path)
		w.needed = withLinkTargets(l.needed)
		if maps.Equal(watched, w.folders()) {
			return c, warnings, err
		}
	}
}
