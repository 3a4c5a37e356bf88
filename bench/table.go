package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/number"

	"github.com/salvo-sim/salvo/internal/tools/timing"
	"github.com/salvo-sim/salvo/spatial"
)

// A row is what has been measured of one workload.
type row struct {
	*workload
	one, two timing.Series // the nanoseconds of each round's median tick, by the number of workers
	relative timing.Series // every tick on one worker, against the median of its round
}

func printTable(w io.Writer, rows []row, kernel spatial.Kernel) error {
	var text strings.Builder
	fmt.Fprintf(&text, "%s, kernel %v. Medians of %d rounds, each on another generated level.\n\n", timing.Machine(), kernel, len(rows[0].one))
	text.WriteString("| Workload | In each tick | One core, ms | Range of rounds | Each, ns | 99th percentile | Two cores, ms |\n")
	text.WriteString("|---|---|---:|---:|---:|---:|---:|\n")
	for i := range rows {
		fmt.Fprintf(&text, "| %s |\n", strings.Join(rows[i].cells(), " | "))
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func (r *row) cells() []string {
	millis := func(nanos float64) string { return rounded(nanos / 1e6) }
	count, thing := r.size()
	two := ""
	if r.two != nil {
		two = millis(r.two.Median())
	}
	return []string{
		"`" + r.name + "`",
		r.about,
		millis(r.one.Median()),
		millis(slices.Min(r.one)) + " to " + millis(slices.Max(r.one)),
		rounded(r.one.Median()/float64(count)) + " a " + thing,
		fmt.Sprintf("%.2f ×", r.relative.Quantile(0.99)),
		two,
	}
}

// rounded writes a figure with three digits, or as a whole number if that has more.
func rounded(x float64) string {
	decimals := 0
	if x > 0 {
		decimals = max(2-int(math.Floor(math.Log10(x))), 0)
	}
	return message.NewPrinter(language.BritishEnglish).Sprint(number.Decimal(x, number.Scale(decimals)))
}
