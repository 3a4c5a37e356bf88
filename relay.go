package salvo

import "github.com/salvo-sim/salvo/components"

// A Relay follows a world on behalf of its copies on other machines. Package
// netcode sets one; a game needs its own only to replace that package.
// Any function may be nil. They may read the world, and must not change it.
type Relay struct {
	// Launch gets each valid shot, whoever fires it, with the ID of its first
	// projectile and its Muzzle already added to From. It returns the shot to
	// fly instead, one rounded for the wire. That is ignored if it is invalid,
	// or differs in kind or pellets.
	Launch func(first ID, s Shot) Shot
	// Rearmed is called once the arsenal has changed.
	Rearmed func()
	// Replaced is called after [World.Reset] and [World.Restore].
	Replaced func()
}

// SetRelay replaces the world's relay. The zero Relay does nothing.
func (w *World) SetRelay(r Relay) { w.relay = r }

// relayShot lets the relay replace a shot that has been prepared and is next to launch.
func (w *World) relayShot(v *volley, s *Shot) {
	s.From, s.Muzzle = v.Position, Vec{}
	rounded := w.relay.Launch(components.NewID(w.tick, w.fired), *s)
	var reloaded volley
	kind, err := w.registry.recall(s.Kind)
	if err == nil && rounded.Kind == s.Kind && rounded.Pellets == s.Pellets && w.load(&reloaded, &rounded, kind) == nil {
		*v, *s = reloaded, rounded
		w.past.due = w.past.due || s.Delay < 0
	}
}

func notify(f func()) {
	if f != nil {
		f()
	}
}
