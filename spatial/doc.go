// Package spatial holds colliders and answers questions about them.
//
// A [Space] is usable on its own. Every edit is seen by the next query. Queries
// only read, so any number may run at once between edits. The one exception is
// a loop over [Space.Past], which counts as an edit.
//
// A body is a player or the like, made of one or more colliders called its
// hitboxes. Any other obstacle is a wall. Moves and turns are swept: a projectile
// meets the collider wherever it is on its way during the tick.
//
//	Make shapes          [Segment], [Box], [Circle], [Capsule], [Polygon]
//	Add and remove       [Space.Add], [Space.AddAll], [Space.Remove]
//	Move a whole body    [Space.Move], [Space.MoveAll], [Space.Turn], [Space.Teleport], [Space.SetFloor]
//	Change one hitbox    [Space.Reshape], [Space.SetMask], [Space.SetTop], [Space.Hitboxes]
//	Cast one ray         [Space.Cast], [Space.AppendHits], [Space.AppendCrossings]
//	Cast thousands       [Caster]
//	Check a sight line   [Space.Visible]
//	Find what is there   [Space.AppendOverlaps], [Space.Closest]
//	Move a player        [Space.Slide]
//	Look into the past   [Space.KeepHistory], [Space.At]
//
// Whether a ray meets a segment or a polygon is decided exactly, so nothing
// slips between shapes that share a vertex, nor between two rays that share
// an end. The space keeps its colliders in a grid, but no answer depends on that.
package spatial
