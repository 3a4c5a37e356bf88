package level

import (
	"fmt"
	"slices"
	"strings"

	"github.com/salvo-sim/salvo/internal/load/label"
)

// A Rule picks out parts of a Tiled map. It is one of
//
//	layer:NAME           everything in the layer or group of that name or path
//	name:NAME            objects and collision shapes of that name
//	class:NAME           objects, tiles, collision shapes, layers and groups of that class, or type
//	property:NAME        whatever has or inherits the property, unless it is false, no or 0
//	property:NAME=VALUE  whatever has or inherits that value
//	shapes               tiles' collision shapes, wherever the tiles are placed
//	defaults             whatever is taken when there is no rule: see [Options.Solid]
//
// In a NAME or a VALUE, * stands for any text, as in "layer:Walls*". Letter
// case, space at the ends and the composition of accents do not matter.
//
// A rule that starts with ! excludes what it matches, whatever other rules take it.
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
	byDefaults // stands for other rules, and matches nothing itself
)

type rule struct {
	text        Rule
	kind        ruleKind
	excludes    bool
	name, value pattern
	properties  []string // those of the map that name matches
}

func parseRule(text Rule) (rule, error) {
	body, excludes := strings.CutPrefix(label.Key(string(text)), "!")
	kind, name, hasName := strings.Cut(body, ":")
	kind = strings.TrimSpace(kind)
	if kind == "shapes" && !hasName {
		return rule{text: text, kind: byShapes, excludes: excludes}, nil
	}
	if kind == "defaults" && !hasName && !excludes {
		return rule{text: text, kind: byDefaults}, nil
	}
	i := slices.Index([]string{byLayer: "layer", byName: "name", byClass: "class", byProperty: "property"}, kind)
	if i < 0 {
		return rule{}, fmt.Errorf("rule %q is not layer:NAME, name:NAME, class:NAME, property:NAME or shapes, one of those after a !, or defaults", text)
	}
	r := rule{text: text, kind: ruleKind(i), excludes: excludes}
	if property, value, ok := strings.Cut(name, "="); ok && r.kind == byProperty {
		r.kind, name = byValue, property
		r.value = parsePattern(value)
	}
	if strings.TrimSpace(name) == "" {
		return rule{}, fmt.Errorf("rule %q needs a name, as in %s:NAME", text, kind)
	}
	r.name = parsePattern(name)
	return r, nil
}

// onlyExcludes reports whether the rules leave it to the default ones to take anything.
func onlyExcludes(texts []Rule) bool {
	return !slices.ContainsFunc(texts, func(text Rule) bool { return !strings.HasPrefix(strings.TrimSpace(string(text)), "!") })
}

func defaultRules() []Rule {
	texts := []Rule{"shapes"}
	for _, word := range []Rule{"wall", "walls", "collision", "collisions", "solid"} {
		texts = append(texts, "layer:"+word, "name:"+word, "class:"+word)
	}
	return append(texts, "property:solid", "property:collides")
}

// parseRules returns the given rules and then, if they call for them, the default ones.
func parseRules(texts []Rule) ([]rule, error) {
	namesDefaults := func(text Rule) bool { return label.Key(string(text)) == "defaults" }
	if onlyExcludes(texts) || slices.ContainsFunc(texts, namesDefaults) {
		texts = slices.Concat(texts, defaultRules())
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

// findProperties settles which of a map's properties the rule looks up on each item.
func (r *rule) findProperties(keys map[string]bool) error {
	if r.kind != byProperty && r.kind != byValue {
		return nil
	}
	for key := range keys {
		if r.name.matches(key) {
			r.properties = append(r.properties, key)
		}
	}
	if len(r.properties) > maxRuleProperties {
		return fmt.Errorf("rule %s matches the names of more than %d properties", r.text, maxRuleProperties)
	}
	return nil
}

// matchesLayer reports whether the rule matches all of a layer, whatever its items are.
func (r *rule) matchesLayer(s *scope) bool {
	switch r.kind {
	case byLayer:
		return r.name.matches(label.Key(s.Name)) || r.name.matches(s.pathKey) || r.name.matches(label.Key(s.path))
	case byClass:
		return r.name.matches(label.Key(s.Class))
	default:
		return false
	}
}

// matches reports whether the rule matches an item for its own sake.
func (r *rule) matches(it *Item, keys *nameKeys) bool {
	switch r.kind {
	case byName:
		return r.name.matches(keys.name) || r.name.matches(keys.shapeName)
	case byClass:
		return r.name.matches(keys.class) || r.name.matches(keys.shapeClass)
	case byProperty, byValue:
		return slices.ContainsFunc(r.properties, func(key string) bool {
			value, ok := it.lookup(key)
			return ok && r.accepts(value)
		})
	case byShapes:
		return it.shape != nil
	default:
		return false
	}
}

// accepts reports whether a property's value is what the rule asks for.
func (r *rule) accepts(value string) bool {
	if r.kind == byProperty {
		return isTrue(value)
	}
	return len(value) <= maxList && r.value.matches(label.Key(value))
}

func isTrue(value string) bool {
	return value != "0" && !strings.EqualFold(value, "false") && !strings.EqualFold(value, "no")
}
