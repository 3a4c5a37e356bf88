package netcode

import (
	"errors"
	"strings"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/netcode/internal/bitpack"
	"github.com/salvo-sim/salvo/spatial"
)

func TestHelloAgreesOnAVersionOrIsRefusedByName(t *testing.T) {
	r := newRig(t, wallAt(1, "wood"), wallAt(2, "wood"))
	reordered := []spatial.Collider{r.level[1], r.level[0]}
	other := []spatial.Collider{r.level[0], wallAt(2, "glass")}
	for _, c := range []struct {
		oldest, newest bitpack.Version
		rate           float64
		level          []spatial.Collider
		agreed         bitpack.Version
		want           error
	}{
		{1, 2, 60, reordered, 2, nil},
		{1, 1, 60, r.level, 1, nil},
		{2, 9, 60, r.level, 2, nil},
		{3, 9, 60, r.level, 0, ErrProtocol},
		{1, 2, 30, r.level, 0, ErrTickRate},
		{1, 1, 30, r.level, 0, ErrTickRate},
		{1, 2, 60, other, 0, ErrLevel},
		{1, 1, 60, other, 0, ErrLevel},
	} {
		client := must(NewClient((&rig{level: c.level}).load(salvo.Config{Rate: c.rate}), ClientConfig{}))
		client.terms.oldest, client.terms.newest = c.oldest, c.newest
		peer := must(r.server.Accept())
		client.Flush(func(packet []byte) { check(peer.Receive(packet)) })
		r.server.Step()
		peer.Flush(func(packet []byte) { check(client.Receive(packet)) })
		if !errors.Is(peer.Err(), c.want) || !errors.Is(client.Err(), c.want) {
			t.Errorf("the server says %v and the client %v; want %v", peer.Err(), client.Err(), c.want)
		}
		equal(t, "the client's version", client.channel.Version, c.agreed)
	}
}

// The hook stands in for a rule that release 1 did not have.
func TestNewerEventReachesVersion2AndDismissesVersion1(t *testing.T) {
	r := newRig(t, wallAt(5, "glass"))
	check(r.world.Register(salvo.NewKind("novel", 500), salvo.Factory{Impact: func(b salvo.Batch) { b.Events[0].Type = lastEventType }}))
	current, old := r.join(salvo.V(0, 5), rough), r.join(salvo.V(0, 6), rough).speakVersion1()
	r.run(60)
	must(r.world.Fire(salvo.Shot{Kind: "rifle", Dir: east}))
	r.run(60)
	if len(old.heard(Hit)) == 0 {
		t.Error("version 1 did not play what it knows")
	}
	old.mayFail = true
	must(r.world.Fire(salvo.Shot{Kind: "novel", Dir: east}))
	r.run(90)
	equal(t, "newer events played", len(current.heard(EventType(lastEventType))), 1)
	wantDismissed(t, old, "version 2 is needed for the newer types of event")
	equal(t, "the server's error is ErrProtocol", errors.Is(old.peer.Err(), ErrProtocol), true)
}

func wantDismissed(t *testing.T, p *player, cause string) {
	t.Helper()
	for _, err := range []error{p.peer.Err(), p.Err()} {
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want an error with %q", err, cause)
		}
	}
}

func TestClientIsToldThatItsFirstFrameIsTooLarge(t *testing.T) {
	r := newRig(t)
	corners := make([]salvo.Vec, spatial.MaxPolygonPoints)
	for i := range corners {
		corners[i] = salvo.V(100, 0).Rotate(360 * float32(i) / float32(len(corners)))
	}
	for i := range maxFirstFrame/(8*len(corners)) + 1 {
		must(r.world.Space().Add(spatial.Collider{Shape: spatial.Polygon(corners...), Position: salvo.V(float32(200*i), 500)}))
	}
	r.join(salvo.Vec{}, rough).mayFail = true
	r.join(salvo.Vec{}, rough).speakVersion1().mayFail = true
	r.run(90)
	for _, p := range r.players {
		wantDismissed(t, p, "a client can be sent")
	}
}
