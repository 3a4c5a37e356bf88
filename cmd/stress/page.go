package main

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"errors"
	"html/template"
	"io"
	"os"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/tools/picture"
	"github.com/salvo-sim/salvo/internal/tools/samples"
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
		Systems                       []samples.Share
		Purposes                      map[string]string
		Samples                       int64
		TickChart, LiveChart, HitsMap template.URL
	}{report: r, Budget: r.budget(), Lines: r.lines(), Purposes: purposes()}

	var errs [4]error
	data.Systems, data.Samples, errs[0] = samples.BySystem(p.profiles.cpuData.Bytes())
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

// purposes says what the system of each label does.
func purposes() map[string]string {
	return map[string]string{
		"walk":    "moving the shooters' hitboxes",
		"fire":    "aiming, firing, and removing what has left the level",
		"spawn":   "writing the rows of volleys",
		"step":    "guns and hooks",
		"plan":    "time of flight, and drag",
		"move":    "movement",
		"cast":    "the batched ray cast",
		"resolve": "hits, penetration, bounces and links",
		"blast":   "what explosions reach",
		"join":    "ordering events, and retiring rows",
		"read":    "reading and hashing events",
	}
}
