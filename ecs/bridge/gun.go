package bridge

import (
	"slices"

	"github.com/salvo-sim/salvo"
)

// A Gun is the component that makes an entity with a [Pose] fire.
// The bridge removes a gun from the Salvo world once no entity has it, unless its
// [salvo.Holder] has stowed it. To switch guns, call [salvo.World.DrawGun] and change ID.
type Gun struct {
	ID salvo.Gun // from [salvo.World.AddGun]; zero for none

	// The bridge takes the aim's From and Floor from the pose, and its Owner from
	// the body if there is one. With no Dir, the gun points along the pose's Angle.
	Aim     salvo.Aim
	Trigger bool // is pulled
}

func (b *Bridge) syncGuns() {
	b.carried = b.carried[:0]
	query := b.entities.Query(b.armed)
	for query.Next() {
		gun := (*Gun)(query.Get(b.gunID))
		if gun.ID == 0 {
			continue
		}
		b.carried = append(b.carried, gun.ID)
		aim := gun.aimFrom((*Pose)(query.Get(b.poseID)))
		if owner := b.Body(query.Entity()); owner != 0 {
			aim.Owner = owner
		}
		err := b.world.Aim(gun.ID, aim)
		if err != nil {
			b.fail(query.Entity(), err)
		}
		// A gun that could not be aimed holds its fire. Only a stale one fails here, as it did above.
		_ = b.world.SetTrigger(gun.ID, gun.Trigger && err == nil)
	}
	b.removeDroppedGuns()
}

func (g *Gun) aimFrom(pose *Pose) salvo.Aim {
	aim := g.Aim
	aim.From, aim.Floor = pose.Position, pose.Floor
	if aim.Dir == (salvo.Vec{}) {
		aim.Dir = salvo.V(1, 0).Rotate(pose.Angle)
	}
	return aim
}

func (b *Bridge) removeDroppedGuns() {
	slices.Sort(b.carried)
	if !slices.Equal(b.carried, b.guns) {
		for _, id := range b.guns {
			if _, carried := slices.BinarySearch(b.carried, id); !carried && !b.stowed(id) {
				_ = b.world.RemoveGun(id) // the game may have done so
			}
		}
	}
	b.guns, b.carried = b.carried, b.guns
}

func (b *Bridge) stowed(id salvo.Gun) bool {
	state, err := b.world.GunState(id)
	return err == nil && state.Stowed
}
