package netcode

import (
	"slices"
	"strings"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A footprint is where a player's body was in some tick.
type footprint struct {
	position salvo.Vec
	floors   layers.Mask
}

// reaches reports whether the body could have held a gun so, now or lately: a
// client may show its own player in the present or as late as the others.
func (p *Peer) reaches(aim *salvo.Aim) bool {
	s := p.server
	muzzle, reach := aim.From.Add(aim.Muzzle), s.config.Reach
	if aim.Height > reach {
		return false
	}
	arm := spatial.Ray{To: aim.From, Height: aim.Height, Filter: layers.Shots(aim.Floor), NoBodies: true}
	arm.Filter.None = p.guns.ignore
	for _, f := range slices.Backward(p.trail) {
		if f.floors&layers.On(aim.Floor) == 0 || f.position.Sub(aim.From).Len() > reach || f.position.Sub(muzzle).Len() > reach {
			continue
		}
		arm.From = f.position
		if s.canReach(arm) {
			return true
		}
	}
	return false
}

// canReach reports whether a player can reach along a ray.
func (s *Server) canReach(arm spatial.Ray) bool {
	var err error
	s.hits, err = s.world.Space().AppendHits(s.hits[:0], arm)
	return err == nil && !slices.ContainsFunc(s.hits, s.obstructs)
}

// obstructs reports whether firing from beyond a collider would cheat it. One that
// costs nothing to enter does not, if it is free throughout or the player is in it.
func (s *Server) obstructs(hit spatial.Hit) bool {
	m, listed := s.materials[strings.ToLower(s.world.Space().MaterialName(hit.Material))]
	return !listed || m.Cost > 0 || m.Reflect || m.CostPerMetre > 0 && !hit.Inside
}

func indexMaterials(materials []salvo.Material) map[string]salvo.Material {
	index := make(map[string]salvo.Material, len(materials))
	for _, m := range materials {
		index[strings.ToLower(m.Name)] = m
	}
	return index
}
