package main

import (
	"bytes"
	"errors"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/salvo-sim/salvo/internal/testkit/shared"
	"github.com/salvo-sim/salvo/internal/tools/cli"
	"github.com/salvo-sim/salvo/internal/tools/script"
	"github.com/salvo-sim/salvo/internal/tools/timing"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/level"
	"github.com/salvo-sim/salvo/spatial"
)

func TestEveryPeerRunsOrIsSkippedByName(t *testing.T) {
	var out, errs strings.Builder
	if status := run(strings.Fields("-rounds 1 -rays 400 -bodies 300 -live 1000 -turn 0"), &out, &errs); status != 0 {
		t.Fatalf("status %d: %s", status, &errs)
	}
	if !strings.Contains(out.String(), "\nSalvo, AppendHits") || !strings.Contains(out.String(), "\njakecoffman/cp, spatial hash") {
		t.Errorf("piercing or moving bodies were left out:\n%s", &out)
	}
	for family, row := range map[string]string{
		"embree": "\nEmbree,", "box2d": "\nBox2D", "godot": "\nGodot", "cp": "\njakecoffman/cp", "plain": "\nplain", "salvo": "\nSalvo, portable", "ticks": "\nTwo workers",
	} {
		if strings.Contains(out.String(), row) == strings.Contains(errs.String(), "skipping "+family) {
			t.Errorf("%s:\n%s%s", family, &errs, &out)
		}
	}
}

func TestAWrongContestantFailsTheRace(t *testing.T) {
	walls := []wall{{spatial.V(5, -1), spatial.V(5, 1), layers.On(0) | layers.Solid}}
	rays := []script.Ray{{To: spatial.V(10, 0)}, {To: spatial.V(10, 1)}}
	course := &course{heats: [contests]heat{firstHits(walls, rays)}}
	for answer, wrong := range map[float32]bool{0.5: false, 0.5003: true, miss: true} {
		c := &contestant{contests: firstHitContests(), cast: oneAtATime(func(*script.Ray) float32 { return answer })}
		err := errors.Join(c.run(course, rifle, 0), (&results{contestants: []*contestant{c}}).verdict())
		if errors.Is(err, cli.ErrFailed) != wrong {
			t.Errorf("the answer %v gives %v", answer, err)
		}
	}
}

func TestPiercingIsJudgedOnEveryHitInOrder(t *testing.T) {
	mask := layers.On(0) | layers.Solid
	walls := []wall{{spatial.V(8, -1), spatial.V(8, 1), mask}, {spatial.V(2, -1), spatial.V(2, 1), mask}}
	through, grazing, endingOnAWall := script.Ray{To: spatial.V(10, 0)}, script.Ray{To: spatial.V(4, 2)}, script.Ray{To: spatial.V(8, 0)}
	h := allHits(walls, []script.Ray{grazing, through, endingOnAWall})
	if len(h.rays) != 1 || h.wrong(answers{{0.2, 0.8}}) != 0 {
		t.Fatalf("the heat is %+v", h)
	}
	for _, got := range [][]float32{nil, {0.2}, {0.8, 0.2}, {0.2, 0.2, 0.8}, {0.2, 0.801}} {
		if h.wrong(answers{got}) != 1 {
			t.Errorf("%v passes", got)
		}
	}
}

func TestBodiesThatAreNotMovedFailTheRace(t *testing.T) {
	h := amongRunners(300, 5, 1)
	still, err := newSpace(h.runners)
	if err != nil {
		t.Fatal(err)
	}
	got, _, err := inOneBatch(new(spatial.Caster), still)(&h, 0)
	if wrong := h.wrong(got); err != nil || wrong < len(h.rays)/2 {
		t.Errorf("%d of %d answers are wrong (%v)", wrong, len(h.rays), err)
	}
}

func TestTheJudgeAgreesWithTheTowersExactAnswers(t *testing.T) {
	file := shared.Path(t, "scenes/tower/rays-rifle.csv")
	l, levelErr := level.Load(shared.Path(t, "scenes/tower/level.csv"), level.Options{})
	text, readErr := os.ReadFile(file)
	rays, err := script.ReadRays(file, bytes.NewReader(text), nil)
	if err := errors.Join(levelErr, readErr, err); err != nil {
		t.Fatal(err)
	}
	exact := heat{rays: rays}
	for _, row := range strings.Fields(string(text))[1:] {
		want, err := strconv.ParseFloat(row[strings.LastIndex(row, ",")+1:], 32)
		if err != nil {
			want = miss
		}
		exact.want = append(exact.want, firsts([]float32{float32(want)})...)
	}
	if n := exact.wrong(firstHits(outlines(l.Colliders), rays).want); n > 0 || len(exact.want) != 50_000 {
		t.Errorf("%d of %d answers differ", n, len(exact.want))
	}
}

func TestTargetRows(t *testing.T) {
	for want, target := range map[string]target{
		"met":     {measured: timing.Series{1, 3, 4}, atLeast: true, limit: 3},
		"missed":  {measured: timing.Series{1, 3, 4}, limit: 2},
		"not run": {measured: timing.Series{1}.Over(nil)},
	} {
		if row := target.row(); !strings.HasSuffix(row, "\t"+want) {
			t.Errorf("%+v gives %q", target, row)
		}
	}
}
