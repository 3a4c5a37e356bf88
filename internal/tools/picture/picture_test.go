package picture

import (
	"bytes"
	"image"
	"image/png"
	"io"
	"slices"
	"testing"

	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/level"
	"github.com/salvo-sim/salvo/spatial"
)

// patch draws a picture, and returns the box around the pixels of one hue
// below its legend.
func patch(t *testing.T, write func(io.Writer) error, h hue) (box image.Rectangle) {
	t.Helper()
	var data bytes.Buffer
	if err := write(&data); err != nil {
		t.Fatal(err)
	}
	img, err := png.Decode(&data)
	if err != nil {
		t.Fatal(err)
	}
	wantR, wantG, wantB, _ := h.RGBA()
	for y := 76; y < img.Bounds().Max.Y; y++ {
		for x := range img.Bounds().Max.X {
			if r, g, b, _ := img.At(x, y).RGBA(); r == wantR && g == wantG && b == wantB {
				box = box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return box
}

func twoFloors() *level.Level {
	return &level.Level{Colliders: []spatial.Collider{
		{Shape: spatial.Circle(spatial.V(5, 8), 2), Mask: layers.On(0) | layers.Solid, Material: "Wood"},
		{Shape: spatial.Segment(spatial.V(0, 0), spatial.V(40, 0)), Mask: layers.On(0, 3) | layers.Solid, Material: "glass"},
		{Shape: spatial.Segment(spatial.V(0, 0), spatial.V(0, 40)), Mask: layers.On(3) | layers.Solid},
	}}
}

const middle = int(pageWidth) // in pixels

func TestACircleIsRoundOnItsFloorAndTheRightWayUp(t *testing.T) {
	m := &Map{Level: twoFloors()}
	for _, tiled := range []bool{false, true} {
		if tiled {
			m.Level.Origins = make([]level.Origin, 2)
		}
		circle, wall := patch(t, m.WritePNG, brown), patch(t, m.WritePNG, sky)
		if circle.Dx() < 50 || max(circle.Dx()-circle.Dy(), circle.Dy()-circle.Dx()) > 2 || circle.Max.X > middle {
			t.Errorf("the circle is at %v", circle)
		}
		if below := circle.Max.Y > wall.Max.Y || circle.Min.Y > wall.Min.Y; below != tiled {
			t.Errorf("Tiled %t: the circle is at %v, and the wall at %v", tiled, circle, wall)
		}
	}
}

func TestAMissDoesNotShrinkTheLevel(t *testing.T) {
	m := &Map{Level: twoFloors(), Paths: []Path{{Points: []Point{
		{At: spatial.V(0, 8), Mark: Fired}, {At: spatial.V(3000, 8), Mark: Ended},
	}}}}
	if circle := patch(t, m.WritePNG, brown); circle.Dx() < 50 {
		t.Errorf("the circle is at %v", circle)
	}
}

func TestMarksAndHitsAreOnTheirFloor(t *testing.T) {
	m := &Map{Level: twoFloors(), Paths: []Path{{Points: []Point{
		{At: spatial.V(0, 4), Mark: Fired}, {At: spatial.V(9, 2), Floor: 3, Mark: ChangedFloor}, {At: spatial.V(18, 0), Floor: 3, Mark: Stopped},
	}}}}
	if stop, link := patch(t, m.WritePNG, red), patch(t, m.WritePNG, violet); stop.Min.X < middle || link.Min.X > middle || link.Max.X < middle {
		t.Errorf("the stop is at %v, and the change of floor at %v", stop, link)
	}
	m.Paths, m.Heat = nil, NewHeat(m.Level)
	m.Heat.Add(3, spatial.V(20, 0))
	m.Heat.Add(0, spatial.V(1000, 0))
	if hit := patch(t, m.WritePNG, yellow); hit.Min.X < middle {
		t.Errorf("the hit is at %v", hit)
	}
}

func TestALongChartKeepsItsSpike(t *testing.T) {
	c := &Chart{Values: slices.Repeat([]float64{1}, 100_000)}
	c.Values[54_321] = 50
	if line := patch(t, c.WritePNG, blue); line.Dy() < 150 {
		t.Errorf("the line is at %v", line)
	}
}

func TestNothingCanBeDrawn(t *testing.T) {
	for _, write := range []func(io.Writer) error{(&Map{Level: new(level.Level)}).WritePNG, (&Chart{Values: []float64{0}}).WritePNG} {
		if blank := patch(t, write, white); blank.Empty() {
			t.Error("no page")
		}
	}
}
