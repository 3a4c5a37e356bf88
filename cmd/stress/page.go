package main

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/base64"
	"errors"
	"html/template"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/google/pprof/profile"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/picture"
)

//go:embed page.html
var pageTemplate string

// A page writes the report as one HTML file, with its pictures inside.
type page struct {
	*session
	file *os.File
	heat *picture.Heat
}

func newPage(s *session) (*page, error) {
	file, err := os.Create(s.page)
	return &page{s, file, picture.NewHeat(s.scene.Level)}, err
}

func (p *page) observe(events []salvo.Event) error {
	for i := range events {
		if e := &events[i]; e.Type == salvo.Hit {
			p.heat.Add(e.Floor, e.Position)
		}
	}
	return nil
}

func (p *page) finish(r *report) error {
	if r.Ticks == 0 {
		return p.file.Close()
	}
	return errors.Join(p.write(r), p.file.Close())
}

func (p *page) write(r *report) error {
	live := make([]float64, len(p.meter.live))
	for i, n := range p.meter.live {
		live[i] = float64(n)
	}
	data := struct {
		*report
		Budget                        float64
		Lines                         []line
		Systems                       []share
		Samples                       int64
		TickChart, LiveChart, HitsMap template.URL
	}{report: r, Budget: r.budget(), Lines: r.lines()}

	var errs [4]error
	data.Systems, data.Samples, errs[0] = timeBySystem(p.profiles.cpuData.Bytes())
	data.TickChart, errs[1] = embedded((&picture.Chart{Unit: "milliseconds", Values: p.meter.millis, Limit: r.budget(), LimitName: "budget"}).WritePNG)
	data.LiveChart, errs[2] = embedded((&picture.Chart{Unit: "rounds", Values: live}).WritePNG)
	data.HitsMap, errs[3] = embedded((&picture.Map{Level: p.scene.Level, Heat: p.heat}).WritePNG)
	t, err := template.New("page").Parse(pageTemplate)
	if err := errors.Join(errors.Join(errs[:]...), err); err != nil {
		return err
	}
	return t.Execute(p.file, data)
}

// embedded returns a picture as a URL that holds it.
func embedded(writePNG func(io.Writer) error) (template.URL, error) {
	var png bytes.Buffer
	err := writePNG(&png)
	return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(png.Bytes())), err
}

// A share is the part of the ticks' CPU time that one system took.
type share struct {
	System, Does string
	Percent      float64
}

// timeBySystem sums the samples of a CPU profile by their label, the largest
// first. Those without one are from outside the ticks.
func timeBySystem(cpuProfile []byte) (shares []share, samples int64, err error) {
	parsed, err := profile.ParseData(cpuProfile)
	if err != nil {
		return nil, 0, err
	}
	counts := map[string]int64{}
	for _, s := range parsed.Sample {
		for _, system := range s.Label["system"] {
			counts[system] += s.Value[0]
			samples += s.Value[0]
		}
	}
	does := map[string]string{
		"walk": "moving the shooters' hitboxes", "fire": "aiming and spawning", "read": "reading and hashing events",
		"step": "guns, and retiring rows", "plan": "time of flight, and drag", "move": "movement",
		"cast": "the batched ray cast", "resolve": "plain misses and stops", "join": "merging the workers' output",
		"trace": "penetration, bounces, links and blasts",
	}
	for _, system := range slices.Sorted(maps.Keys(counts)) {
		shares = append(shares, share{system, does[system], 100 * float64(counts[system]) / float64(samples)})
	}
	slices.SortStableFunc(shares, func(a, b share) int { return cmp.Compare(b.Percent, a.Percent) })
	return shares, samples, nil
}
