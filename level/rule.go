package level

import (
	"fmt"
	"slices"
	"strings"
)

// A Rule picks out parts of a Tiled map. It is one of
//
//	layer:NAME           everything in the layer or group of that name or path
//	name:NAME            objects and collision shapes of that name
//	class:NAME           objects, tiles, collision shapes, layers and groups of that class, or type
//	property:NAME        whatever has or inherits the property, unless it is false, no or 0
//	property:NAME=VALUE  whatever has or inherits that value
//	shapes               tiles' collision shapes, wherever the tiles are placed
//
// Letter case does not matter.
type Rule string

// Validate reports why r is not a rule, or nil if it is one.
func (r Rule) Validate() error {
	_, err := parseRule(r)
	return err
}

type ruleKind uint8

const (
	byLayer ruleKind = iota
	byName
	byClass
	byProperty
	byValue
	byShapes
)

type rule struct {
	text        Rule
	kind        ruleKind
	name, value string
}

func parseRule(text Rule) (rule, error) {
	kind, name, hasName := strings.Cut(strings.ToLower(string(text)), ":")
	kind = strings.TrimSpace(kind)
	if kind == "shapes" && !hasName {
		return rule{text: text, kind: byShapes}, nil
	}
	i := slices.Index([]string{byLayer: "layer", byName: "name", byClass: "class", byProperty: "property"}, kind)
	if i < 0 {
		return rule{}, fmt.Errorf("rule %q is not layer:NAME, name:NAME, class:NAME, property:NAME or shapes", text)
	}
	r := rule{text: text, kind: ruleKind(i)}
	if property, value, ok := strings.Cut(name, "="); ok && r.kind == byProperty {
		r.kind, name, r.value = byValue, property, strings.TrimSpace(value)
	}
	if r.name = strings.TrimSpace(name); r.name == "" {
		return rule{}, fmt.Errorf("rule %q needs a name, as in %s:NAME", text, kind)
	}
	return r, nil
}

// parseRules returns the given rules or, if there are none, the usual ones.
func parseRules(texts []Rule) ([]rule, error) {
	if len(texts) == 0 {
		texts = []Rule{"shapes"}
		for _, word := range []Rule{"wall", "walls", "collision", "collisions", "solid"} {
			texts = append(texts, "layer:"+word, "name:"+word, "class:"+word)
		}
		texts = append(texts, "property:solid", "property:collides")
	}
	rules := make([]rule, len(texts))
	for i, text := range texts {
		var err error
		if rules[i], err = parseRule(text); err != nil {
			return nil, err
		}
	}
	return rules, nil
}

// matchesLayer reports whether the rule takes all of a layer, whatever its items are.
func (r *rule) matchesLayer(s *scope) bool {
	return r.kind == byLayer && (r.is(s.Name) || r.is(s.path)) || r.kind == byClass && r.is(s.Class)
}

// matches reports whether the rule takes an item for its own sake.
func (r *rule) matches(it *Item) bool {
	switch r.kind {
	case byName:
		return r.is(it.Name) || it.shape != nil && r.is(it.shape.Name)
	case byClass:
		return r.is(it.Class) || it.shape != nil && r.is(it.shape.Class)
	case byProperty:
		value, ok := it.lookup(r.name)
		return ok && value != "0" && !strings.EqualFold(value, "false") && !strings.EqualFold(value, "no")
	case byValue:
		value, ok := it.lookup(r.name)
		return ok && strings.EqualFold(value, r.value)
	case byShapes:
		return it.shape != nil
	default:
		return false
	}
}

func (r *rule) is(name string) bool { return strings.EqualFold(name, r.name) }
