package main

import (
	"context"
	"fmt"
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/arsenal"
)

// A watcher swaps in the arsenal whenever it is saved, and holds the run to
// real time so that there is time to edit it.
type watcher struct {
	*session
	files            *arsenal.Watcher
	pace             *time.Ticker
	done             <-chan struct{}
	reloads, refused int
}

func newWatcher(ctx context.Context, s *session) (*watcher, error) {
	// The first load repeats the session's own, whose warnings have been given.
	w := &watcher{session: s, done: ctx.Done()}
	var err error
	w.files, err = arsenal.Watch(s.arsenal, arsenal.Options{Warn: func(message string) {
		if w.files != nil {
			s.Warn(message)
		}
	}})
	if err != nil {
		return nil, err
	}
	w.pace = time.NewTicker(time.Duration(float64(time.Second) / s.scene.World.Rate()))
	s.Note(fmt.Sprintf("watching %s; Ctrl-C ends the run", s.arsenal))
	return w, nil
}

func (w *watcher) observe([]salvo.Event) error {
	select {
	case <-w.pace.C:
	case <-w.done:
	}
	changed, refusal := w.files.Poll()
	if changed {
		w.tell(w.scene.SetArsenal(w.files.Arsenal()))
	}
	if refusal != nil {
		w.tell(refusal)
	}
	return nil
}

func (w *watcher) tell(refusal error) {
	world := w.scene.World
	if refusal != nil {
		w.refused++
		w.Note(fmt.Sprintf("tick %d: save refused, keeping the last good arsenal:\n%v", world.Tick(), refusal))
		return
	}
	w.reloads++
	w.Note(fmt.Sprintf("tick %d: arsenal reloaded, now %016x", world.Tick(), world.Arsenal().Hash()))
}

func (w *watcher) finish(r *report) error {
	w.pace.Stop()
	r.extra = append(r.extra, line{"Arsenal", fmt.Sprintf("saves reloaded: %d, refused: %d", w.reloads, w.refused)})
	return w.files.Close()
}
