package picture

import (
	"io"
	"slices"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Chart is a quantity over the ticks of a run.
type Chart struct {
	Unit   string
	Values []float64 // one for each tick
	// Limit, unless zero, is drawn as a line. The chart does not stretch to
	// one so far off that it would flatten the values.
	Limit     float64
	LimitName string
}

// WritePNG draws the chart.
func (c *Chart) WritePNG(w io.Writer) error {
	p := newPlot("")
	p.X.Label.Text, p.Y.Label.Text = "tick", c.Unit
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = nil, mist.alpha(110)
	p.Add(grid)

	// A long run shows the highest value of each stretch, so that no spike is lost.
	stretch, highest := len(c.Values)/1500+1, 0.0
	var points plotter.XYs
	for values := range slices.Chunk(c.Values, stretch) {
		points = append(points, plotter.XY{X: float64(len(points) * stretch), Y: slices.Max(values)})
		highest = max(highest, slices.Max(values))
	}
	line, err := plotter.NewLine(points)
	if err != nil {
		return err
	}
	if line.LineStyle, line.FillColor = blue.line(1), blue.alpha(40); len(points) > 1 {
		p.Add(line)
	}
	if c.Limit > 0 && c.Limit < 20*highest {
		limit := plotter.NewFunction(func(float64) float64 { return c.Limit })
		limit.LineStyle, highest = red.dashes(1), max(highest, c.Limit)
		p.Add(limit)
		p.Legend.Add(c.LimitName, limit)
		p.Legend.Top, p.Legend.TextStyle.Font, p.Legend.TextStyle.Color = true, slate.text(9).Font, slate
	}
	p.X.Min, p.X.Max = 0, float64(max(len(c.Values)-1, 1))
	p.Y.Min, p.Y.Max = 0, 1.15*highest
	if highest == 0 {
		p.Y.Max = 1
	}
	const pad vg.Length = 6
	return writePNG(w, 200, func(canvas draw.Canvas) { p.Draw(draw.Crop(canvas, pad, -margin, pad, -pad)) })
}
