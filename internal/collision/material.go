package collision

import (
	"fmt"
	"math"
	"strings"
)

// DefaultMaterial is the material of a collider that names none.
const DefaultMaterial = "default"

// A MaterialID stands for a material's name within one [Space].
// Zero is [DefaultMaterial].
type MaterialID uint16

// NumMaterials returns the number of materials that the space has seen. Their
// IDs are the numbers below it.
func (s *Space) NumMaterials() int { return len(s.materials.names) + 1 }

// MaterialName returns a material's name as it was first written. Names are
// compared without regard to letter case. An unknown ID has none.
func (s *Space) MaterialName(id MaterialID) string {
	switch {
	case id == 0:
		return DefaultMaterial
	case int(id) < s.NumMaterials():
		return s.materials.names[id-1]
	}
	return ""
}

const (
	maxMaterials    = math.MaxUint16
	maxMaterialName = 256 // bytes
)

type materialNames struct {
	names []string
	ids   map[string]MaterialID // by every spelling seen, and in lower case
}

func (m *materialNames) lookup(name string) (MaterialID, bool) {
	if name == "" || strings.EqualFold(name, DefaultMaterial) {
		return 0, true
	}
	if id, ok := m.ids[name]; ok {
		return id, true
	}
	id, ok := m.ids[strings.ToLower(name)]
	return id, ok
}

func (m *materialNames) intern(name string) MaterialID {
	id, ok := m.lookup(name)
	if !ok {
		if m.ids == nil {
			m.ids = map[string]MaterialID{}
		}
		m.names = append(m.names, name)
		id = MaterialID(len(m.names))
		m.ids[name], m.ids[strings.ToLower(name)] = id, id
	}
	return id
}

// admit reports an error if the colliders bring more materials than fit.
func (m *materialNames) admit(n int, collider func(int) Collider) error {
	room := maxMaterials - len(m.names)
	if n <= room {
		return nil
	}
	unseen := map[string]bool{}
	for i := range n {
		name := collider(i).Material
		if _, ok := m.lookup(name); !ok {
			unseen[strings.ToLower(name)] = true
		}
	}
	if len(unseen) > room {
		return fmt.Errorf("a space holds at most %d materials", maxMaterials)
	}
	return nil
}
