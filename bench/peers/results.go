package main

import (
	"fmt"
	"io"
	"slices"
	"text/tabwriter"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/salvo-sim/salvo/internal/tools/cli"
	"github.com/salvo-sim/salvo/internal/tools/timing"
	"github.com/salvo-sim/salvo/spatial"
)

// results holds every measurement of a race.
type results struct {
	course      *course
	contestants []*contestant // Salvo's fastest kernel first
	builds      buildTrials
	ticks       *tickTrials // nil if skipped
}

// best returns the times of whichever contestant of that family or name has
// the lowest median, or nil if none ran.
func (r *results) best(who string, contest contest) (best timing.Series) {
	for _, c := range r.contestants {
		if nanos := c.nanos[contest]; nanos != nil && (c.family == who || c.name == who) && (best == nil || nanos.Median() < best.Median()) {
			best = nanos
		}
	}
	return best
}

// verdict fails a race in which Salvo gave a wrong answer, or a peer so many
// that it cannot have done the same work. A peer's few are rays that graze a
// corner, which none of them promises to get right.
func (r *results) verdict() error {
	for _, c := range r.contestants {
		for contest, wrong := range c.wrong {
			if wrong > 0 && (c.family == "salvo" || wrong > max(c.judged[contest]/200, 1)) {
				return fmt.Errorf("%w: %s got %d of %d rays wrong", cli.ErrFailed, c.name, wrong, c.judged[contest])
			}
		}
	}
	return nil
}

// A target is a figure that Salvo aims for.
type target struct {
	what     string
	measured timing.Series
	atLeast  bool // or else at most
	limit    float64
}

func (r *results) targets() []target {
	const atLeast, atMost = true, false
	fastest, embree := r.contestants[0].nanos, r.best("embree", rifle)
	targets := []target{
		{"Rifle rays: times as fast as Embree's best", embree.Over(fastest[rifle]), atLeast, 3},
		{"Slow rays: times as fast as Embree's best", r.best("embree", slow).Over(fastest[slow]), atLeast, 4},
		{"Rifle rays, avx2: times as fast as Embree's best", embree.Over(r.best(salvoName(spatial.AVX2), rifle)), atLeast, 2},
		{"Rifle rays, portable: times as fast as cp", r.best("cp", rifle).Over(r.best(salvoName(spatial.Portable), rifle)), atLeast, 15},
		{"Loading the level: times as fast as cp", r.builds.cp.Over(r.builds.salvo), atLeast, 1},
	}
	t := r.ticks
	if t == nil {
		return targets
	}
	huge, usual, small := grouped(10*t.live), grouped(t.live), grouped(t.live/100)
	return append(targets,
		target{"A step of a whole tick, in Embree rifle rays", t.usual.nanos.Over(embree), atMost, 1},
		target{"Two workers: times as fast as one", t.usual.nanos.Over(t.twoWorkers.nanos), atLeast, 1.7},
		target{"Two workers, with snipers", t.snipers.nanos.Over(t.snipersOnTwo.nanos), atLeast, 1.7},
		target{"A step at " + huge + " live, against " + usual, t.huge.nanos.Over(t.usual.nanos), atMost, 1.3},
		target{"A step at " + small + " live, default workers against one", t.smallPool.nanos.Over(t.small.nanos), atMost, 1},
		target{fmt.Sprintf("99th percentile of %d ticks, against the median", len(t.usual.ticks)), timing.Series{t.usual.ticks.Quantile(0.99) / t.usual.ticks.Median()}, atMost, 1.5},
		target{"Bytes a stored projectile", timing.Series{t.projectileBytes}, atMost, 96},
		target{"MB that the process took for " + huge + " live", timing.Series{t.processBytes / 1e6}, atMost, 400},
	)
}

func grouped(n int) string { return message.NewPrinter(language.BritishEnglish).Sprint(n) }

func (r *results) print(w io.Writer) error {
	fmt.Fprintf(w, "%s: %s segments, %s rifle rays, %s slow rays\n", r.course.name,
		grouped(len(r.course.walls)), grouped(len(r.course.heats[rifle].rays)), grouped(len(r.course.heats[slow].rays)))
	fastest := r.contestants[0].nanos
	fmt.Fprintf(w, "%s; medians of %d rounds\n", timing.Machine(), len(fastest[rifle]))

	out := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	fmt.Fprintln(out, "\nOne thread\trifle ns\t× Salvo\t slow ns\t× Salvo\twrong")
	r.printRows(out, 1, rifle, slow)
	if h := &r.course.heats[piercing]; len(h.rays) > 0 {
		fmt.Fprintf(out, "\nAll hits, %.2f a ray\tns a ray\t× Salvo\twrong\n", float64(len(slices.Concat(h.want...)))/float64(len(h.rays)))
		r.printRows(out, 1, piercing)
	}
	if h := &r.course.heats[moving]; len(h.rays) > 0 {
		fmt.Fprintf(out, "\nMove %s circles, cast %s rays\tµs a tick\t× Salvo\twrong\n", grouped(len(h.runners)), grouped(len(h.rays)/len(h.lap)))
		r.printRows(out, float64(time.Microsecond), moving)
	}
	if b := r.builds; b.salvo != nil {
		fmt.Fprintf(out, "\nLoading the level\t     ms\nSalvo\t%7.2f\njakecoffman/cp\t%7.2f\n", b.salvo.Median(), b.cp.Median())
	}
	if r.ticks != nil {
		fmt.Fprintln(out, "\nWhole ticks\tns a step\tms a tick")
		for _, t := range r.ticks.all() {
			fmt.Fprintf(out, "%s\t%9.1f\t%9.2f\n", t.name, t.nanos.Median(), t.ticks.Median()/1e6)
		}
	}
	fmt.Fprintln(out, "\nTargets\tmeasured\trange\ttarget\tresult")
	for _, t := range r.targets() {
		fmt.Fprintln(out, t.row())
	}
	return out.Flush()
}

// printRows prints a row for each contestant that entered some contests. Times are in units of so many nanoseconds.
func (r *results) printRows(out io.Writer, unit float64, entered ...contest) {
	for _, c := range r.contestants {
		if !slices.Equal(c.contests, entered) {
			continue
		}
		fmt.Fprint(out, c.name)
		wrong, judged := 0, 0
		for _, contest := range entered {
			nanos := c.nanos[contest]
			fmt.Fprintf(out, "\t%8.1f\t%7.2f", nanos.Median()/unit, nanos.Over(r.best("salvo", contest)).Median())
			wrong += c.wrong[contest]
			judged += c.judged[contest]
		}
		fmt.Fprintf(out, "\t%d of %s\n", wrong, grouped(judged))
	}
}

func (t target) row() string {
	goal := fmt.Sprintf("≤ %v", t.limit)
	if t.atLeast {
		goal = fmt.Sprintf("≥ %v", t.limit)
	}
	if len(t.measured) == 0 {
		return fmt.Sprintf("%s\t\t\t%s\tnot run", t.what, goal)
	}
	spread, result, median := "", "missed", t.measured.Median()
	if len(t.measured) > 1 {
		spread = fmt.Sprintf("%.2f to %.2f", slices.Min(t.measured), slices.Max(t.measured))
	}
	if t.atLeast && median >= t.limit || !t.atLeast && median <= t.limit {
		result = "met"
	}
	return fmt.Sprintf("%s\t%8.2f\t%s\t%s\t%s", t.what, median, spread, goal, result)
}
