package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"text/tabwriter"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/salvo-sim/salvo/internal/tools/match"
)

// A report is the outcome of a run. Scripts depend on its JSON keys.
type report struct {
	Level     string  `json:"level"`
	Colliders int     `json:"colliders"`
	Shooters  int     `json:"shooters"`
	Weapon    string  `json:"weapon"`
	Rate      float64 `json:"rate"`

	Ticks       int      `json:"ticks"`
	Interrupted bool     `json:"interrupted"`
	Shots       uint64   `json:"shots"`
	Hits        uint64   `json:"hits"`
	HitsByFloor []uint64 `json:"hits_by_floor"`
	PeakLive    int      `json:"peak_live"`
	Steps       uint64   `json:"steps"`

	TickP50       float64 `json:"tick_ms_p50"`
	TickP99       float64 `json:"tick_ms_p99"`
	TickMax       float64 `json:"tick_ms_max"`
	NsPerStep     float64 `json:"ns_per_step"`
	WarmUp        int     `json:"warm_up_ticks"`
	Allocs        uint64  `json:"allocs"`
	AllocsPerTick float64 `json:"allocs_per_tick"`

	SerialShare *float64 `json:"serial_share,omitempty"` // it takes two cores to tell

	Kernel  string `json:"kernel"`
	Workers int    `json:"workers"`
	Hash    string `json:"hash"`

	Verified   *int `json:"verified,omitempty"`
	Mismatches *int `json:"mismatches,omitempty"`

	Net *match.Figures `json:"net,omitempty"`

	extra []line // what observers add to the text
}

// A line is one fact of the readable report.
type line struct{ Label, Text string }

func (s *session) report() *report {
	tally, config, m := &s.scene.Tally, s.scene.World.Config(), &s.meter
	r := &report{
		Level: s.stage.Name(), Colliders: len(s.scene.Level.Colliders),
		Shooters: len(s.scene.Shooters), Weapon: cmp.Or(s.options.scene.Weapon, "mixed"), Rate: config.Rate,
		Ticks: len(m.millis), Interrupted: len(m.millis) < s.ticks, WarmUp: m.warmUp,
		Shots: tally.Shots, Hits: tally.Hits(), PeakLive: tally.PeakLive, Steps: tally.Steps,
		Kernel: config.Kernel.String(), Workers: config.Workers, Hash: fmt.Sprintf("%016x", s.scene.Hash()),
	}
	floors := 1
	for floor, hits := range tally.HitsByFloor {
		if hits > 0 {
			floors = floor + 1
		}
	}
	r.HitsByFloor = tally.HitsByFloor[:floors]
	if sorted := slices.Sorted(slices.Values(m.millis)); len(sorted) > 0 {
		r.TickP50 = stat.Quantile(0.50, stat.Empirical, sorted, nil)
		r.TickP99 = stat.Quantile(0.99, stat.Empirical, sorted, nil)
		r.TickMax = floats.Max(sorted)
	}
	if r.Steps > 0 {
		r.NsPerStep = floats.Sum(m.millis) * 1e6 / float64(r.Steps)
	}
	if cores := min(r.Workers, runtime.GOMAXPROCS(0), runtime.NumCPU()); cores > 1 && m.cpu > 0 {
		r.SerialShare = new(serialShare(floats.Sum(m.millis), m.cpu.Seconds()*1000, cores))
	}
	if steady := m.steadyTicks(); steady > 0 {
		r.Allocs, r.AllocsPerTick = m.allocs, float64(m.allocs)/float64(steady)
	}
	return r
}

// budget returns the milliseconds that a tick may take in real time.
func (r *report) budget() float64 { return 1000 / r.Rate }

// lines returns the report for people to read.
func (r *report) lines() []line {
	p := message.NewPrinter(language.BritishEnglish)
	run := p.Sprintf("%d ticks at %v Hz (%.1f s of play)", r.Ticks, r.Rate, float64(r.Ticks)/r.Rate)
	if r.Interrupted {
		run += ", interrupted"
	}
	allocs := p.Sprintf("%.3g a tick: %d in the %d ticks after warm-up", r.AllocsPerTick, r.Allocs, r.Ticks-r.WarmUp)
	if r.Ticks <= r.WarmUp {
		allocs = "not counted: the run ended during warm-up"
	}
	serial := "not measured: that takes two workers, two CPUs and Unix"
	if r.SerialShare != nil {
		serial = p.Sprintf("%.1f%% of the work", 100**r.SerialShare)
	}
	tick := func(ms float64) string { return p.Sprintf("%.3f ms, %.1f%% of the budget", ms, 100*ms/r.budget()) }
	return append([]line{
		{"Level", p.Sprintf("%s, %d colliders", r.Level, r.Colliders)},
		{"Shooters", p.Sprintf("%d, weapon: %s", r.Shooters, r.Weapon)},
		{"Run", run},
		{"Rounds", p.Sprintf("%d fired, at most %d in flight", r.Shots, r.PeakLive)},
		{"Hits", p.Sprint(r.Hits)},
		{"Tick budget", p.Sprintf("%.3f ms", r.budget())},
		{"Median tick", tick(r.TickP50)},
		{"99th percentile", tick(r.TickP99)},
		{"Slowest tick", tick(r.TickMax)},
		{"Step", p.Sprintf("%.1f ns, over %d projectile-ticks", r.NsPerStep, r.Steps)},
		{"Allocations", allocs},
		{"Kernel", r.Kernel},
		{"Workers", p.Sprint(r.Workers)},
		{"On one goroutine", serial},
		{"Hash", r.Hash},
	}, r.extra...)
}

func (r *report) print(w io.Writer, asJSON bool) error {
	if asJSON {
		return json.NewEncoder(w).Encode(r)
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, l := range r.lines() {
		fmt.Fprintf(table, "%s\t%s\n", l.Label, l.Text)
	}
	fmt.Fprintln(table, "\nHits by floor")
	const widest = 40
	p, most := message.NewPrinter(language.BritishEnglish), max(slices.Max(r.HitsByFloor), 1)
	for floor, hits := range r.HitsByFloor {
		p.Fprintf(table, "%4d %*d %s\n", floor, len(p.Sprint(most))+1, hits, strings.Repeat("█", int(hits*widest/most)))
	}
	return table.Flush()
}
