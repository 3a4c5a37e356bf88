package oracle

import (
	"fmt"
	"maps"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/components"
)

// Explode is [salvo.World.Explode], for an explosion that the next check is to
// judge. It counts as a flight. One in the past is not judged.
func (c *Checker) Explode(x salvo.Explosion) (salvo.ID, error) {
	id, err := c.world.Explode(x)
	if err == nil && x.Delay >= 0 {
		c.explosions[id] = x
	}
	return id, err
}

func (c *Checker) checkExplosions(stories map[salvo.ID][]salvo.Event) {
	for _, id := range slices.SortedFunc(maps.Keys(c.explosions), salvo.ID.Compare) {
		x, events := c.explosions[id], stories[id]
		want := salvo.Event{
			ID: id, Type: salvo.Blast, Kind: components.NoKind, Time: x.Delay,
			Position: x.Position, Floor: x.Floor, Height: x.Height, Owner: x.Owner, User: x.User,
		}
		c.verified++
		if len(events) == 0 || events[0] != want {
			c.fail(fmt.Sprintf("explosion %+v has the events %+v", x, events))
		} else if err := c.judgeBlast(&x, r2.Vec{}, events); err != nil {
			c.fail(fmt.Sprintf("explosion %v: %v", id, err))
		}
	}
	clear(c.explosions)
}

// judgeBlast judges the events of a blast, of which the first says where and when it was.
func (c *Checker) judgeBlast(x *salvo.Explosion, outwards r2.Vec, events []salvo.Event) error {
	e := &events[0]
	b := blast{
		centre: Vec(e.Position), outwards: outwards, time: float64(e.Time), height: float64(e.Height), floor: e.Floor,
		radius: float64(x.Radius), inner: float64(x.Inner), damage: float64(x.Damage), ignore: x.Ignore, owner: c.wholeOf(x.Owner),
	}
	near := c.survey.within(nil, around(b.centre, b.radius+1))
	for i := range c.survey.scene { // a body's width is that of all its hitboxes
		part := &c.survey.scene[i]
		if part.Body && !slices.Contains(near, part) && slices.ContainsFunc(near, func(o *Collider) bool { return o.Whole == part.Whole }) {
			near = append(near, part)
		}
	}
	if err := b.judge(near, events[1:]); err != nil {
		return fmt.Errorf("the blast at %v, time %g, floor %d, height %g, of radius %g: %w", e.Position, e.Time, e.Floor, e.Height, x.Radius, err)
	}
	return nil
}
