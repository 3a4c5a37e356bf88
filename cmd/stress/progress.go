package main

import (
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/salvo-sim/salvo"
)

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// progress draws a bar once a run has lasted long enough to need one.
type progress struct {
	session *session
	due     time.Time
	bar     *progressbar.ProgressBar
}

func newProgress(s *session) *progress {
	return &progress{session: s, due: time.Now().Add(time.Second)}
}

func (p *progress) observe([]salvo.Event) error {
	if time.Now().Before(p.due) {
		return nil
	}
	p.due = time.Now().Add(time.Second / 10)
	if p.bar == nil {
		p.bar = progressbar.NewOptions(p.session.ticks,
			progressbar.OptionSetWriter(p.session.Stderr),
			progressbar.OptionSetDescription("ticks"),
			progressbar.OptionShowCount(),
			progressbar.OptionClearOnFinish())
	}
	return p.bar.Set(len(p.session.meter.millis))
}

func (p *progress) finish(*report) error {
	if p.bar == nil {
		return nil
	}
	return p.bar.Clear()
}
