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
	path   string
	warn   func(string)
	notify *fsnotify.Watcher
	done   chan struct{}

	// Only the goroutine that loads uses these.
	needed  []string // the paths that the last load depended on
	hash    uint64   // of the last good arsenal
	refused bool     // whether the last load failed

	mu     sync.Mutex
	newest salvo.Arsenal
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
	notify, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("cannot watch %s: %w", path, err)
	}
	w := &Watcher{path: path, warn: o.Warn, notify: notify, done: make(chan struct{})}
	w.reload()
	if _, err := w.Poll(); err != nil {
		return nil, errors.Join(err, notify.Close())
	}
	go w.run()
	return w, nil
}

// Arsenal returns a copy of the newest good arsenal.
func (w *Watcher) Arsenal() salvo.Arsenal {
	w.mu.Lock()
	defer w.mu.Unlock()
	return salvo.Arsenal{}.With(w.newest)
}

// Poll reports whether [Watcher.Arsenal] has something new since the last call
// and, once, why the latest save was refused. A good save and then a bad one
// give both; mending a refused save counts as new. Poll never waits for a load,
// and allocates nothing, so call it every tick.
func (w *Watcher) Poll() (changed bool, refusal error) {
	w.mu.Lock()
	n := w.news
	w.news = news{}
	w.mu.Unlock()
	if w.warn != nil {
		for _, warning := range n.warnings {
			w.warn(warning)
		}
	}
	return n.changed, n.refusal
}

// Close stops watching, and waits for any load under way.
func (w *Watcher) Close() error {
	err := w.notify.Close()
	<-w.done
	return err
}

func (w *Watcher) run() {
	defer close(w.done)
	var settled <-chan time.Time
	for {
		select {
		case event, open := <-w.notify.Events:
			if !open {
				return
			}
			if w.concerns(event.Name) {
				settled = time.After(settle)
			}
		case _, open := <-w.notify.Errors:
			if !open {
				return
			}
			settled = time.After(settle) // events may have been lost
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
	a, warnings, err := w.load()
	changed := false
	if err == nil {
		hash := a.Hash()
		changed, w.hash = hash != w.hash || w.refused, hash
	}
	w.refused = err != nil

	w.mu.Lock()
	defer w.mu.Unlock()
	if err == nil {
		w.newest = a
	}
	w.news = news{changed: changed || w.news.changed, warnings: warnings, refusal: err}
}

// load reads the arsenal with all its files already watched, so that no save
// goes unseen. Only a reading tells which files those are, so it may take two.
func (w *Watcher) load() (a salvo.Arsenal, warnings []string, err error) {
	for {
		watched := w.folders()
		if err := w.watchOnly(watched); err != nil {
			return salvo.Arsenal{}, nil, err
		}
		warnings = nil
		l := newLoader(storage.Disk(), Options{Warn: func(warning string) { warnings = append(warnings, warning) }})
		a, err = l.load(w.path)
		w.needed = withLinkTargets(l.needed)
		if maps.Equal(watched, w.folders()) {
			return a, warnings, err
		}
	}
}
