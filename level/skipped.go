package level

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/salvo-sim/salvo/internal/load/label"
)

// A leftover gathers the items of one layer that are skipped for the same reason.
type leftover struct {
	choices
	excluder Rule
	count    int
	bare     bool // it has a drawn shape with neither name nor class, which has few uses but to collide
}

// A skipCount is what one use of a stamp adds to a leftover.
type skipCount struct {
	among *leftover
	items int
}

// skip records an item that leaves nothing in the level.
func (s *survey) skip(st *stamp, it *Item, excluder Rule) {
	l := s.leftover(excluder)
	l.add(it)
	if it.tile == nil && it.object.HasExtent() && it.Name == "" && it.Class == "" {
		l.bare = true
	}
	if i := slices.IndexFunc(st.skipped, func(c skipCount) bool { return c.among == l }); i >= 0 {
		st.skipped[i].items++
	} else {
		st.skipped = append(st.skipped, skipCount{among: l, items: 1})
	}
}

func (s *survey) leftover(excluder Rule) *leftover {
	for _, l := range s.leftovers {
		if l.excluder == excluder {
			return l
		}
	}
	l := &leftover{excluder: excluder}
	s.leftovers = append(s.leftovers, l)
	return l
}

// reportLeftovers ends a layer's record of what was skipped.
func (s *survey) reportLeftovers(in *scope) {
	for _, l := range s.leftovers {
		s.skipped = append(s.skipped, Skipped{
			Rule:       l.excluder,
			Layer:      in.path,
			Count:      l.count,
			Names:      l.names.list,
			Classes:    l.classes.list,
			Properties: l.properties.list,
		})
		if !s.byDefault || l.excluder != "" {
			continue
		}
		if hint := l.likelyRule(in); hint != "" {
			s.warn(`layer %q: the default rules leave out %d of its tiles and objects; if any should be solid, give rules such as "defaults" and %q`,
				in.path, l.count, hint)
		}
	}
	s.leftovers = nil
}

// warnIfSparse warns if the default rules took very little, and so may have matched by chance.
// A layer that is named for its walls is no chance.
func (s *survey) warnIfSparse(l *Level) {
	const skippedForEachTaken = 20 // even the border of an open field of 80 by 80 tiles is more
	if slices.ContainsFunc(l.Taken, func(t Taken) bool { return strings.HasPrefix(string(t.Rule), "layer:") }) {
		return
	}
	skipped := 0
	for _, layer := range l.Skipped {
		if layer.Rule == "" {
			skipped += layer.Count
		}
	}
	if skipped > skippedForEachTaken*len(l.Colliders) {
		s.warn(`the default rules make only %d colliders, and leave out %d tiles and objects; give rules, or the rule "defaults" if that is right`,
			len(l.Colliders), skipped)
	}
}

// soundsSolid matches the words that maps use for what stops things, in a name whose words are apart.
var soundsSolid = regexp.MustCompile(`(^|\PL)(walls?|solids?|obstacles?|barriers?|bound(s|ary|aries)|block(s|ed|ers?|ing)?|` +
	`colli[ds]\pL*|impassable|unwalkable|static|body ?type)(\PL|$)`)

// likelyRule returns a rule that would take something here that seems meant to be solid, or "".
func (l *leftover) likelyRule(in *scope) Rule {
	var layerNames, layerClasses []string
	for s := in; s != nil; s = s.group {
		layerNames = append(layerNames, s.Name)
		layerClasses = append(layerClasses, s.Class)
	}
	hint := cmp.Or(
		firstSolid("layer", layerNames),
		firstSolid("class", layerClasses),
		firstSolid("name", l.names.list),
		firstSolid("class", l.classes.list),
		firstSolid("property", l.properties.list),
	)
	if hint == "" && l.bare && strings.TrimSpace(in.Name) != "" {
		return ruleFor("layer", in.Name)
	}
	return hint
}

func firstSolid(kind string, names []string) Rule {
	for _, name := range names {
		if soundsSolid.MatchString(wordsApart(name)) {
			return ruleFor(kind, name)
		}
	}
	return ""
}

func ruleFor(kind, name string) Rule { return Rule(kind + ":" + strings.TrimSpace(name)) }

var wordBreak = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)

// wordsApart returns "NoSpawnZone" as "no spawn zone".
func wordsApart(name string) string { return label.Key(wordBreak.ReplaceAllString(name, "$1 $2")) }
