package tests

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/netcode"
	"github.com/salvo-sim/salvo/netcode/lag"
	"github.com/salvo-sim/salvo/spatial"
)

// A recipe sets a world up around a player at the origin, and tells the game what to play.
type recipe func(world *salvo.World, player spatial.Handle, g *game) error

const (
	roundTrip  = 150 * time.Millisecond
	gameLength = 4.5 // seconds
)

// A game plays a recipe, and logs what happens in words that no tick rate or lag should change.
type game struct {
	world  *salvo.World
	server *netcode.Server // nil if the shots are fired in the world itself
	names  map[spatial.Handle]string
	cues   map[uint64][]func() // by tick
	remote []*remotePlayer

	onEvent      func(salvo.Event) error // may be nil
	outcomesOnly bool                    // the log has no damage and no exits
	want, log    string
}

// A remotePlayer is a client that does one thing, when it sees a certain time.
type remotePlayer struct {
	*netcode.Client
	peer     *netcode.Peer
	up, down *lag.Line
	due      float64 // in ticks
	input    func()  // nil once it is done
	heard    func(seen float64)
}

func rifleShot(owner spatial.Handle, from, dir salvo.Vec) salvo.Shot {
	return salvo.Shot{Kind: "rifle", From: from, Dir: dir, Owner: owner}
}

func (g *game) run(name string, from, velocity salvo.Vec) spatial.Handle {
	body := add(g.world, spatial.Collider{Shape: spatial.Circle(salvo.Vec{}, 0.5), Position: from, Velocity: velocity, Body: true, Material: "flesh"})
	g.names[body] = name
	return body
}

func (g *game) stand(name string, x, y float32) spatial.Handle {
	return g.run(name, salvo.V(x, y), salvo.Vec{})
}

func (g *game) note(format string, args ...any) { g.log += "\n" + fmt.Sprintf(format, args...) }

func (g *game) at(seconds float64, cue func()) {
	tick := uint64(seconds * g.world.Rate())
	g.cues[tick] = append(g.cues[tick], cue)
}

// fire has a shot's owner fire it, at the time that he sees.
func (g *game) fire(seconds float64, s salvo.Shot) {
	if g.server == nil {
		g.at(seconds, func() { must(g.world.Fire(s)) })
		return
	}
	p := g.join(seconds, s.Owner)
	weapon := salvo.NewWeapon("gun", s.Kind, 60)
	weapon.Burst = 1
	check(p.peer.Arm("rifle"))
	check(p.peer.SetWeapon(0, weapon))
	check(p.peer.SetIgnore(s.Ignore))
	check(p.Aim(salvo.Aim{From: s.From, Dir: s.Dir, Muzzle: s.Muzzle, Velocity: s.Velocity, Height: s.Height, Climb: s.Climb}))
	p.input = func() { p.SetTrigger(true) }
	if s.Range != 0 { // which an aim cannot say
		g.server.SetShotRule(func(shot salvo.Shot, _ salvo.GunState) (salvo.Shot, bool) {
			shot.Range = s.Range
			return shot, true
		})
	}
}

// act has a player do something, of which the world hears a round trip later.
func (g *game) act(seconds float64, body spatial.Handle, heard func(seen float64)) {
	if g.server == nil {
		g.at(seconds+roundTrip.Seconds(), func() { heard(seconds * g.world.Rate()) })
		return
	}
	p := g.join(seconds, body)
	p.heard = heard
	p.input = func() { check(p.Send(fmt.Append(nil, p.Time()))) }
}

func (g *game) join(seconds float64, body spatial.Handle) *remotePlayer {
	own := must(salvo.New(salvo.Config{Rate: g.world.Rate(), Workers: 1, Capacity: 1}))
	link := lag.Conditions{Latency: roundTrip / 2}
	p := &remotePlayer{
		Client: must(netcode.NewClient(own, netcode.ClientConfig{})), peer: must(g.server.Accept()),
		up: must(lag.NewLine(link, 1)), down: must(lag.NewLine(link, 2)), due: seconds * g.world.Rate(),
	}
	p.peer.SetBody(body)
	g.remote = append(g.remote, p)
	return p
}

// play runs a client for a tick, in frames so short that it acts within 3 ms of its time.
func (p *remotePlayer) play(rate float64) {
	p.peer.Flush(p.down.Send)
	frames := int(400 / rate)
	elapsed := time.Duration(float64(time.Second) / rate / float64(frames))
	for range frames {
		p.down.Advance(elapsed, func(packet []byte) { check(p.Receive(packet)) })
		if p.input != nil && p.Time() >= p.due {
			p.input()
			p.input = nil
		}
		p.Advance(elapsed)
		p.Flush(p.up.Send)
		p.up.Advance(elapsed, func(packet []byte) { check(p.peer.Receive(packet)) })
	}
	check(p.Err())
}

func (g *game) step() []salvo.Event {
	if g.server == nil {
		return g.world.Step()
	}
	events := g.server.Step()
	for _, n := range g.server.Notices() {
		if n.Type == netcode.NoticeShot && (n.Refusal != 0 || float64(-n.Shot.Delay) < roundTrip.Seconds()*g.world.Rate()) {
			g.note("a shot is %v, and %g ticks late", n.Refusal, -n.Shot.Delay)
		}
		for _, p := range g.remote {
			if n.Type == netcode.NoticeMessage && n.Peer == p.peer {
				p.heard(must(strconv.ParseFloat(string(n.Message), 64)))
			}
		}
	}
	for _, p := range g.remote {
		p.play(g.world.Rate())
	}
	return events
}

func (g *game) describe(e salvo.Event) string {
	words := []string{e.Type.String()}
	if e.Collider != 0 {
		words = append(words, cmp.Or(g.names[e.Collider], g.world.Space().MaterialName(e.Material)))
	}
	if e.Type == salvo.Hit {
		words = append(words, e.Outcome.String())
	}
	if !g.outcomesOnly && e.Collider != 0 && (e.Type == salvo.Hit || e.Type == salvo.Blast) {
		words = append(words, fmt.Sprintf("%.0f", e.Damage))
	}
	return strings.Join(words, " ")
}

func (g *game) tick() {
	for _, cue := range g.cues[g.world.Tick()] {
		cue()
	}
	events := g.step()
	salvo.SortByTime(events)
	for _, e := range events {
		if e.Type != salvo.End && (e.Type != salvo.Exit || !g.outcomesOnly) {
			g.note("%s", g.describe(e))
		}
		if g.onEvent != nil {
			check(g.onEvent(e))
		}
	}
}

func playRecipe(t *testing.T, r recipe, config salvo.Config, online bool) {
	g := &game{world: newWorld(t, config), names: map[spatial.Handle]string{}, cues: map[uint64][]func(){}}
	g.world.Space().KeepHistory(int(config.Rate))
	if online {
		g.server = must(netcode.NewServer(g.world, netcode.ServerConfig{}))
	}
	check(r(g.world, g.stand("player", 0, 0), g))
	for range int(gameLength * config.Rate) {
		g.tick()
	}
	if g.log != g.want {
		t.Errorf("got%s\nwant%s", g.log, g.want)
	}
}

func TestRecipesAreThoseOfThePage(t *testing.T) {
	checkRecipesAreThoseOfThePage(t, "recipes_test.go", recipeSections("recipes.md"), recipes())
}

func TestRecipes(t *testing.T) {
	for heading, text := range recipeSections("recipes.md") {
		for _, rate := range []float64{20, 60, 128} {
			for where, online := range map[string]bool{"local": false, "online": true} {
				t.Run(fmt.Sprintf("%s/%gHz/%s", heading, rate, where), func(t *testing.T) {
					playRecipe(t, recipes()[heading], salvo.Config{Rate: rate, Arsenal: tablesIn(t, text), Workers: 1, Capacity: 256}, online)
				})
			}
		}
	}
}
