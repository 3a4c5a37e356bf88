package salvo

import "github.com/salvo-sim/salvo/components"

// A Relay follows a world on behalf of its copies on other machines, or of a
// recording. Any function may be nil. They may read the world, and must not change it.
type Relay struct {
	// Launch gets each valid shot, whoever fires it, with the ID of its first
	// projectile and its Muzzle already added to From. It returns the shot to
	// fly instead, one rounded for the wire. That is ignored if it is invalid,
	// or differs in kind or pellets.
	Launch func(first ID, s Shot) Shot
	// Exploded gets each explosion that has no projectile, with the ID of its events.
	Exploded func(id ID, x Explosion)
	// Rearmed is called once the arsenal has changed.
	Rearmed func()
	// Replaced is called after [World.Reset], [World.Restore] and [World.Rollback].
	Replaced func()
}

// SetRelay replaces the game's relay. The zero Relay does nothing.
func (w *World) SetRelay(r Relay) { w.relay = joinRelays(r, w.relay.server) }

// SetServerRelay replaces the relay that runs after the game's, and so has the
// last word on each shot. Package netcode sets it; a game does so only to
// replace that package, or to take the world back from its server.
func (w *World) SetServerRelay(r Relay) { w.relay = joinRelays(w.relay.game, r) }

// relays are a world's two.
type relays struct {
	// Relay notifies both. Its Launch is nil if neither has one, and is never called.
	Relay
	game, server Relay
}

func joinRelays(game, server Relay) relays {
	both := Relay{
		Launch:   game.Launch,
		Rearmed:  func() { notify(game.Rearmed); notify(server.Rearmed) },
		Replaced: func() { notify(game.Replaced); notify(server.Replaced) },
	}
	if both.Launch == nil {
		both.Launch = server.Launch
	}
	return relays{both, game, server}
}

// relayShot lets the relays replace a shot that has been prepared and is next to launch.
func (w *World) relayShot(v *volley, s *Shot) {
	for _, r := range [...]*Relay{&w.relay.game, &w.relay.server} {
		if r.Launch != nil {
			w.offerShot(r, v, s)
		}
	}
}

func (w *World) offerShot(r *Relay, v *volley, s *Shot) {
	s.From, s.Muzzle = v.Position, Vec{}
	rounded := r.Launch(components.NewID(w.tick, w.fired), *s)
	var reloaded volley
	kind, err := w.registry.recall(s.Kind)
	if err == nil && rounded.Kind == s.Kind && rounded.Pellets == s.Pellets && w.load(&reloaded, &rounded, kind) == nil {
		*v, *s = reloaded, rounded
		w.expect(v)
	}
}

// relayExplosion tells the relays of an explosion that has been accepted.
func (w *World) relayExplosion(id ID, x *Explosion) {
	for _, r := range [...]*Relay{&w.relay.game, &w.relay.server} {
		if r.Exploded != nil {
			r.Exploded(id, *x)
		}
	}
}

func notify(f func()) {
	if f != nil {
		f()
	}
}
