// Package picture draws levels, flights and charts as PNG images.
package picture

import (
	"image/color"
	"io"
	"math"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

// A hue is a colour, as 0xRRGGBB.
type hue uint32

const (
	ink    hue = 0x1f2933
	slate  hue = 0x52606d
	mist   hue = 0xb4bdc7
	paper  hue = 0xf5f7fa
	white  hue = 0xffffff
	blue   hue = 0x1c6dd0
	sky    hue = 0x4cb5e8
	teal   hue = 0x0f9488
	green  hue = 0x3f9b3a
	yellow hue = 0xf6c344
	orange hue = 0xe8820c
	brown  hue = 0xa8662a
	red    hue = 0xd12f2f
	pink   hue = 0xd6569b
	violet hue = 0x8250df
	plum   hue = 0x4a0d4f
)

// RGBA lets a hue be drawn with.
func (h hue) RGBA() (r, g, b, a uint32) { return h.alpha(255).RGBA() }

func (h hue) alpha(a uint8) color.NRGBA {
	return color.NRGBA{R: uint8(h >> 16), G: uint8(h >> 8), B: uint8(h), A: a}
}

func (h hue) line(width vg.Length) draw.LineStyle { return draw.LineStyle{Color: h, Width: width} }

func (h hue) dashes(width vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: h, Width: width, Dashes: []vg.Length{3, 2}}
}

func (h hue) dots(width vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: h, Width: width, Dashes: []vg.Length{1, 2}}
}

func (h hue) text(size vg.Length) text.Style {
	return text.Style{
		Color: h, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size},
		YAlign: draw.YCenter, Handler: plot.DefaultTextHandler,
	}
}

// newPlot returns a plot with quiet axes.
func newPlot(title string) *plot.Plot {
	p := plot.New()
	p.Title.Text, p.Title.Padding = title, 5
	p.Title.TextStyle.Font, p.Title.TextStyle.Color = ink.text(11).Font, ink
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.LineStyle, axis.Tick.LineStyle, axis.Tick.Length, axis.Padding = mist.line(0.5), mist.line(0.5), 4, 0
		axis.Tick.Marker = plot.TickerFunc(roundTicks)
		axis.Tick.Label.Font, axis.Tick.Label.Color = slate.text(8).Font, slate
		axis.Label.TextStyle.Font, axis.Label.TextStyle.Color = slate.text(9).Font, slate
	}
	return p
}

// roundTicks marks an axis at multiples of 1, 2 or 5 times a power of ten.
func roundTicks(lo, hi float64) (ticks []plot.Tick) {
	const most = 8
	power := math.Floor(math.Log10((hi - lo) / most))
	step := math.Pow(10, power)
	for _, factor := range []float64{2, 2.5, 2} {
		if (hi-lo)/step > most {
			step *= factor
		}
	}
	for i := math.Ceil(lo / step); i*step <= hi && len(ticks) <= most; i++ {
		value := float64(int64(i)) * step // by way of an integer, so never -0
		ticks = append(ticks, plot.Tick{Value: value, Label: strconv.FormatFloat(value, 'f', -1, 32)})
	}
	return ticks
}

// pageWidth is the width of every image, which has two pixels to the point.
const pageWidth vg.Length = 900

func writePNG(w io.Writer, height vg.Length, paint func(draw.Canvas)) error {
	image := vgimg.NewWith(vgimg.UseWH(pageWidth, height), vgimg.UseDPI(144))
	paint(draw.New(image))
	_, err := vgimg.PngCanvas{Canvas: image}.WriteTo(w)
	return err
}
