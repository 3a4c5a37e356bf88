package main

import (
	"context"
	"strings"
	"testing"
	"time"
)

func TestShotGoesThroughTheGlassAndHitsTheTarget(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	var out strings.Builder
	if err := run(ctx, "", "", "", &out); err != nil {
		t.Fatal(err)
	}
	const want = "predicted 9mm fired\nown 9mm hit glass at x = 5.0\nown 9mm hit flesh at x = 14.6\n"
	if out.String() != want {
		t.Errorf("got\n%swant\n%s", &out, want)
	}
}
