package match

import "fmt"

// Figures are what a match has measured. Scripts depend on the JSON keys.
type Figures struct {
	Clients      int     `json:"clients"`
	ShotsSent    uint64  `json:"shots_sent"`     // projectiles to fly, summed over the clients
	BytesPerShot float64 `json:"bytes_per_shot"` // its first and last records
	// WireBytesPerShot is all that firing adds to whole packets, over ShotsSent:
	// every record of a round, the sounds of others, and repeats.
	WireBytesPerShot float64 `json:"wire_bytes_per_shot"`
	LaunchesSent     uint64  `json:"launches_sent"`    // as ShotsSent, but a volley is one
	BytesPerLaunch   float64 `json:"bytes_per_launch"` // with the ends of all its pellets
	BytesPerClientS  float64 `json:"bytes_per_client_s"`
	CulledShare      float64 `json:"culled_share"` // of shot and client pairs: nothing was sent, not even a sound
	SoundsSent       uint64  `json:"sounds_sent"`
	Corrections      uint64  `json:"corrections"`
	Syncs            uint64  `json:"syncs"`
	Shed             uint64  `json:"shed"`
	Malformed        uint64  `json:"malformed"`

	RoundsChecked   uint64  `json:"rounds_checked"` // at confirmed ticks
	DriftMax        float64 `json:"drift_max"`
	Ghosts          uint64  `json:"ghosts"`
	RepeatedEffects uint64  `json:"repeated_effects"`
	Missed          uint64  `json:"missed"` // rounds in a client's sight that it did not hold

	Accepted  uint64 `json:"shots_accepted"`
	Refused   uint64 `json:"shots_refused"`
	BeyondCap uint64 `json:"shots_beyond_cap"`
	Compared  uint64 `json:"shots_compared"`  // with the run that has no lag, having ended in both
	OnBodies  uint64 `json:"shots_on_bodies"` // of those, the ones that reached a body in either
	// RewindAgreement is nil if no shot could be compared.
	RewindAgreement *float64 `json:"rewind_agreement"`
}

// Figures returns the measurements so far.
func (m *Match) Figures() Figures {
	t, c := &m.truth, m.control
	f := Figures{
		Clients: len(m.players), RoundsChecked: t.checked, DriftMax: t.drift, Ghosts: t.ghosts, RepeatedEffects: t.repeated, Missed: t.missed,
		Accepted: c.accepted, BeyondCap: c.late, Compared: c.compared, OnBodies: c.onBodies,
	}
	var offered, bits, bytes uint64
	for _, p := range m.players {
		s := p.peer.Stats()
		offered, bits, bytes = offered+s.Offered, bits+s.ShotBits, bytes+s.BytesSent
		f.ShotsSent, f.SoundsSent, f.Corrections = f.ShotsSent+s.Rounds, f.SoundsSent+s.Sounds, f.Corrections+s.Corrections
		f.Syncs, f.Shed, f.Refused = f.Syncs+s.Syncs, f.Shed+s.Shed, f.Refused+s.Refused
		f.LaunchesSent += s.Shots
		f.Malformed += s.Malformed + p.client.Stats().Malformed
	}
	world := m.Scene.World
	f.BytesPerShot, f.BytesPerLaunch = ratio(bits, 8*f.ShotsSent), ratio(bits, 8*f.LaunchesSent)
	f.WireBytesPerShot = m.baseline.bytesPerShot(m.players)
	f.BytesPerClientS = ratio(bytes, uint64(len(m.players))*world.Tick()) * world.Rate()
	// A shot that is heard and later seen counts twice, so this errs on the low side.
	f.CulledShare = ratio(offered-min(offered, f.LaunchesSent+f.SoundsSent), offered)
	if c.compared > 0 {
		f.RewindAgreement = new(ratio(c.agreed, c.compared))
	}
	return f
}

func ratio(a, b uint64) float64 { return float64(a) / float64(max(b, 1)) }

// Check reports an error if a client has held or played anything that the server did not.
func (f *Figures) Check() error {
	if f.DriftMax != 0 || f.Ghosts != 0 || f.RepeatedEffects != 0 {
		return fmt.Errorf("the clients have a drift of %g, %d ghosts and %d repeated effects", f.DriftMax, f.Ghosts, f.RepeatedEffects)
	}
	return nil
}
