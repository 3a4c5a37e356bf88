package layers_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/salvo-sim/salvo/layers"
)

func TestFilter(t *testing.T) {
	wall := layers.On(1, 2) | layers.Projectile
	for filter, want := range map[layers.Filter]bool{
		{}:                                     true,
		layers.Shots(2):                        true,
		layers.Shots(3):                        false,
		{All: layers.On(1) | layers.Solid}:     false,
		{Any: layers.On(0, 2)}:                 true,
		{Any: layers.On(0) | layers.Movement}:  false,
		{None: layers.Movement}:                true,
		{All: wall, None: layers.On(2, 3)}:     false,
		{All: layers.On(1), Any: layers.Solid}: true,
	} {
		if filter.Match(wall) != want {
			t.Errorf("%+x matches %x: want %t", filter, wall, want)
		}
	}
}

func TestFloorsStayOutOfTheLayers(t *testing.T) {
	mask := layers.On(31, 0, 32, 255)
	if got := slices.Collect((mask | layers.AllLayers).Floors()); mask&layers.AllLayers != 0 || !slices.Equal(got, []layers.Floor{0, 31}) {
		t.Errorf("mask %x has floors %v, want 0 and 31", mask, got)
	}
	if layers.Floor(31).Validate() != nil || layers.Floor(32).Validate() == nil {
		t.Error("the last floor is not 31")
	}
}

func TestNames(t *testing.T) {
	var names layers.Names
	mask, err := names.Define(" Glass |MOVEMENT")
	if err != nil || mask != layers.Movement|layers.Movement<<1 || names.Format(mask) != "movement|glass" {
		t.Fatalf("mask %x, named %q: %v", mask, names.Format(mask), err)
	}
	if again, err := names.Lookup("glass, movement;"); again != mask {
		t.Errorf("with commas, mask %x: %v", again, err)
	}
	for i := range layers.Floors - 4 {
		if _, err := names.Define(fmt.Sprint("layer", i)); err != nil {
			t.Fatal(err)
		}
	}
	for list, c := range map[string]struct {
		call  func(string) (layers.Mask, error)
		cause string
	}{
		"glass|smoke": {names.Lookup, `unknown layer "smoke"`},
		"smoke|":      {names.Define, "empty name"},
		"smoke|fire":  {names.Define, `no room for layer "fire"`},
	} {
		before := names
		if _, err := c.call(list); err == nil || !strings.Contains(err.Error(), c.cause) || names != before {
			t.Errorf("%q: %v, want %q and no change", list, err, c.cause)
		}
	}
	if last, err := names.Define("smoke"); last != 1<<63 {
		t.Errorf("the last layer is %x: %v", last, err)
	}
}
