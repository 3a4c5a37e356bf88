package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/load/table"
	"github.com/salvo-sim/salvo/internal/tools/script"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/level"
	"github.com/salvo-sim/salvo/spatial"
)

// A firingRange is a world that plays a table of shots.
type firingRange struct {
	world   *salvo.World
	ids     map[spatial.Handle]uint32
	layers  layers.Names
	still   bool // nothing in the level moves
	tick    uint64
	pending []scheduled // in order of tick
	unfired int
	tracing tracing // nil unless there is to be a picture
}

// A scheduled shot has its row, from 1, as its User.
type scheduled struct {
	salvo.Shot
	tick uint64
}

func newRange(config salvo.Config, l *level.Level) (*firingRange, error) {
	world, err := salvo.New(config)
	if err != nil {
		return nil, err
	}
	handles, err := world.Space().AddAll(l.Colliders)
	r := &firingRange{world: world, ids: map[spatial.Handle]uint32{}, layers: l.Layers, still: true}
	for i, h := range handles {
		r.ids[h] = l.Colliders[i].ID
		r.still = r.still && l.Colliders[i].Velocity == salvo.Vec{} && l.Colliders[i].Spin == 0
	}
	return r, err
}

// maxWait is the latest tick of a shot if anything moves, when no tick can be skipped.
const maxWait = 1 << 22

// schedule checks every shot, so that a bad one is refused before any output.
func (r *firingRange) schedule(file string, rows []script.Shot, limit uint64) error {
	owners := map[uint32]spatial.Handle{}
	for h := range r.world.Space().All() {
		owners[r.ids[h]] = cmp.Or(owners[r.ids[h]], h)
	}
	var problems []error
	for i, row := range rows {
		if len(problems) >= table.MaxProblems {
			break
		}
		shot := salvo.Shot{Kind: row.Kind, From: row.From, Dir: row.Dir, Floor: row.Floor, Height: row.Height, Climb: row.Climb, User: uint64(i + 1)}
		ignore, err := r.ignored(row.Ignore)
		if err != nil {
			problems = append(problems, fmt.Errorf("%s: line %d, column ignore: %w", file, row.Line, err))
		}
		shot.Ignore = ignore
		if _, err := r.world.KindID(row.Kind); err != nil {
			problems = append(problems, fmt.Errorf("%s: line %d, column kind: %w", file, row.Line, err))
		}
		if !r.still && min(row.Tick, limit) > maxWait {
			problems = append(problems, fmt.Errorf("%s: line %d, column tick: %d is past %d, the last in a level with moving colliders", file, row.Line, row.Tick, maxWait))
		}
		if row.HasOwner {
			if shot.Owner = owners[row.Owner]; shot.Owner == 0 {
				problems = append(problems, fmt.Errorf("%s: line %d, column owner: the level has no collider %d", file, row.Line, row.Owner))
			}
		}
		r.pending = append(r.pending, scheduled{shot, row.Tick})
	}
	slices.SortStableFunc(r.pending, func(a, b scheduled) int { return cmp.Compare(a.tick, b.tick) })
	return errors.Join(problems...)
}

// ignored returns the mask of a shot's list of layers.
func (r *firingRange) ignored(list string) (layers.Mask, error) {
	if list == "" {
		return 0, nil
	}
	mask, err := r.layers.Lookup(list)
	if mask&layers.Projectile != 0 {
		return 0, errors.New("a shot cannot ignore the layer projectile: for one that meets nothing, set its kind's hits to none")
	}
	return mask, err
}

// step runs the next tick in which anything can happen. At the limit it ends
// every flight instead.
func (r *firingRange) step(limit uint64) ([]record, error) {
	if r.still && r.world.Len() == 0 {
		r.tick = r.pending[0].tick
	}
	if r.tick >= limit {
		r.unfired, r.pending = len(r.pending), nil
		for _, id := range r.world.Projectiles().ID {
			if err := r.world.Remove(id); err != nil {
				return nil, err
			}
		}
	}
	for ; len(r.pending) > 0 && r.pending[0].tick == r.tick; r.pending = r.pending[1:] {
		shot := r.pending[0].Shot
		if _, err := r.world.Fire(shot); err != nil {
			return nil, fmt.Errorf("shot %d: %w", shot.User, err)
		}
	}
	events := r.world.Step()
	if r.tracing != nil {
		r.tracing.follow(r.world, events)
	}
	records := r.records(events)
	r.tick++
	return records, nil
}
